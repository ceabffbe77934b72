// The Node builds of tfjs-layers and tfjs-converter carry a copy of TensorFlow.js's engine and ops. It uses
// whatever it finds under two global names in place of its own, so ours is put there first.
import { Tensor } from '@isotensor/core';
import { getGradient, type GradConfig, registerGradient } from '../kernels/gradient-registry';
import { isBuiltIn, type KernelConfig, registerKernel } from '../kernels/kernel-registry';
import { ENGINE } from './engine';

const OURS = Symbol.for('isotensor.tfjs-core.globals');

interface Globals {
  _tfengine?: object;
  _tfGlobals?: Map<string, unknown>;
  [OURS]?: object;
}

/** A registry of the copy's, which also hands on what is put into it. */
class Forwarding<T> extends Map<string, T> {
  constructor(private readonly forward: (config: T) => void) {
    super();
  }

  override set(key: string, config: T): this {
    this.forward(config);
    return super.set(key, config);
  }
}

function addOwnGradient(config: GradConfig): void {
  if (!isBuiltIn(config.kernelName) && !getGradient(config.kernelName)) registerGradient(config);
}

export function serveCarriedEngines(): void {
  const globals = globalThis as Globals;
  if (globals._tfengine === ENGINE) return;
  if (globals._tfengine && globals._tfengine !== globals[OURS]) {
    // It looks its engine up at every read of a tensor, so taking its place would break it.
    console.warn(
      "TensorFlow.js's own core was loaded before Isotensor's drop-in, and their tensors do not mix. " +
        "Add an override for '@tensorflow/tfjs-core' to package.json.",
    );
    return;
  }
  globals._tfengine = globals[OURS] = ENGINE;
  globals._tfGlobals = new Map<string, unknown>([
    ['Tensor', Tensor],
    ['gradRegistry', new Forwarding(addOwnGradient)],
    ['kernelRegistry', new Forwarding<KernelConfig>(registerKernel)],
  ]);
}
