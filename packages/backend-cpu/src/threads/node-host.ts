import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import type * as WorkerThreads from 'node:worker_threads';
import type { Thread, ThreadHost } from './protocol';

/**
 * It brings Node's streams along, which take some milliseconds that a single thread need not spend. Any path finds a
 * built-in module, and an app that is bundled as an ES module has no `__filename`.
 */
const workerThreads = (): typeof WorkerThreads => createRequire(process.execPath)('node:worker_threads');

/**
 * Watches a thread through a channel on which nothing is ever sent. Node closes the thread's end when it has stopped
 * for good, whatever the cause. Asking for a message passes that on to this end, which then cannot be transferred.
 */
function watchedThrough(lifeline: WorkerThreads.MessagePort): Thread {
  const { receiveMessageOnPort } = workerThreads();
  let port = lifeline;
  return {
    hasEnded() {
      try {
        receiveMessageOnPort(port);
        port = structuredClone(port, { transfer: [port as never] });
        return false;
      } catch (error) {
        if ((error as Error).name === 'DataCloneError') return true;
        throw error;
      }
    },
  };
}

export const nodeHost: ThreadHost = {
  get cores() {
    return availableParallelism();
  },
  spawn(source, setup, onEnd) {
    const { MessageChannel, Worker } = workerThreads();
    const { port1: near, port2: far } = new MessageChannel();
    const worker = new Worker(`(${source})(require('node:worker_threads').workerData.setup)`, {
      eval: true,
      workerData: { setup, far },
      transferList: [far],
      // The parent's loaders and preloads would only slow the start, and the default code range is 128 MiB.
      execArgv: [],
      env: {},
      resourceLimits: { codeRangeSizeMb: 16 },
    });
    let hasFailed = false;
    worker.on('error', (error) => {
      hasFailed = true;
      console.warn(`A worker of the CPU backend stopped: ${error.message}`);
    });
    worker.on('exit', () => onEnd(hasFailed)).unref();
    return watchedThrough(near);
  },
};
