import { availableParallelism } from 'node:os';
import type { ThreadHost } from './protocol';
import { Worker } from 'node:worker_threads';

export const nodeHost: ThreadHost = {
  get cores() {
    return availableParallelism();
  },
  spawn(source, setup) {
    const worker = new Worker(`(${source})(require('node:worker_threads').workerData)`, {
      eval: true,
      workerData: setup,
      // The parent's loaders and preloads would only slow the start, and the default code range is 128 MiB.
      execArgv: [],
      env: {},
      resourceLimits: { codeRangeSizeMb: 16 },
    });
    worker.on('error', (error) => console.warn(`A worker of the CPU backend stopped: ${error.message}`));
    worker.unref();
  },
};
