// `npm run bench:layers`: tfjs-layers trains on the drop-in and on TensorFlow.js's CPU backend, in turns.
import { fileURLToPath } from 'node:url';
import { EngineProcess, SERVE, serveEngine } from '../bench/engine-process';
import type { Engine } from '../bench/engines/engine';
import { type Outcome, race } from '../bench/race';
import { describeMachine } from '../bench/setting';
import { Stopwatch } from '../bench/stopwatch';
import { networks } from '../bench/workloads/networks';
import { runCommand } from '../command';
import { fitJob, type TfWithLayers } from './fit';

const ROUNDS = 7;

const LIBRARIES: Record<string, () => Promise<object>> = {
  'TensorFlow.js cpu': async () => {
    await import('@tensorflow/tfjs-backend-cpu');
    return { ...(await import('@tensorflow/tfjs-core')), ...(await import('@tensorflow/tfjs-layers')) };
  },
  Isotensor: () => import('@isotensor/tfjs'),
};

function engineOn(load: () => Promise<object>): { start(threads: number): Promise<Engine> } {
  return {
    async start(threads) {
      process.env.ISOTENSOR_THREADS = String(threads);
      const tf = (await load()) as TfWithLayers;
      tf.enableProdMode();
      await tf.setBackend('cpu');
      return {
        threads,
        prepare: () => Promise.reject(new Error('this engine only fits networks')),
        fit: (network) => fitJob(tf, network),
      };
    },
  };
}

function millisecondsOf(outcome: Outcome): number {
  if (outcome.status !== 'timed') throw new Error(outcome.reason);
  return outcome.milliseconds;
}

await runCommand(async ([argument]) => {
  const names = Object.keys(LIBRARIES);
  if (argument === SERVE) {
    const engines = Object.fromEntries(names.map((name) => [name, engineOn(LIBRARIES[name])]));
    return serveEngine(new Stopwatch(engines, networks));
  }
  if (argument !== undefined) throw new Error('Usage: npm run bench:layers');

  const contestants = names.map((name) => new EngineProcess(name, fileURLToPath(import.meta.url), name, 1));
  console.log(`${describeMachine()}. One thread; the median of ${ROUNDS} rounds, in ms a batch.\n`);
  console.log(`| network | ${names.join(' | ')} | times as fast |\n| --- | --: | --: | --: |`);
  try {
    for (const network of Object.keys(networks)) {
      const outcomes = await race(network, contestants, ROUNDS);
      const [theirs, ours] = names.map((name) => millisecondsOf(outcomes[name]));
      console.log(`| ${network} | ${[theirs, ours, theirs / ours].map((x) => x.toFixed(1)).join(' | ')} |`);
    }
  } finally {
    for (const contestant of contestants) contestant.stop();
  }
});
