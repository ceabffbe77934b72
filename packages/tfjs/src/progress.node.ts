// tfjs-node reports each epoch of `fit`, and tfjs says nothing. We stand in for both, so we report only in a
// project that has tfjs-node, and only to a person.
import { CustomCallback, registerCallbackConstructor } from '@tensorflow/tfjs-layers';
import { isInstalled } from './installed.node';

/** The `verbose` of a `fit` that was given none. */
const DEFAULT_VERBOSITY = 1;

class EpochReporter extends CustomCallback {
  constructor() {
    let startedAt = 0;
    super({
      onEpochBegin: () => {
        startedAt = performance.now();
      },
      onEpochEnd: (epoch, logs = {}) => {
        const figures = Object.entries(logs).map(([name, value]) => `${name}=${value.toPrecision(3)}`);
        const took = Math.round(performance.now() - startedAt);
        process.stderr.write(
          `Epoch ${epoch + 1} / ${this.params.epochs}: ${took} ms, ${figures.join(' ')}\n`,
        );
      },
    });
  }
}

if (process.stderr.isTTY && ['@tensorflow/tfjs-node', '@tensorflow/tfjs-node-gpu'].some(isInstalled))
  registerCallbackConstructor(DEFAULT_VERBOSITY, EpochReporter);
