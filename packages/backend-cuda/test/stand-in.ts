// Starts the backend afresh, each time on a new machine that the stand-in plays.
import { createRequire } from 'node:module';
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import '@isotensor/backend-cuda';
import { canRun } from '../../../tools/test/software-gpus';
import { chosen } from '../src/options';

export const describeOnStandIn = canRun('cuda') ? describe : describe.skip;

export const factory = tf.findBackendFactory('cuda');

export function stop() {
  try {
    tf.removeBackend('cuda');
  } finally {
    tf.registerBackend('cuda', factory, 4);
  }
}

/** A machine on which nothing has started yet. `reports` holds all that it objects to. */
export function newMachine(settings = {}) {
  stop();
  for (const option of Object.keys(chosen)) chosen[option] = undefined;
  const reports = [];
  const { replace } = createRequire(__filename)(process.env.ISOTENSOR_CUDA_DRIVER);
  const report = (message) => reports.push(message);
  return Object.assign(
    replace({ memoryBytes: 2 ** 27, hasBlas: false, ptxFolder: undefined, report, ...settings }),
    { reports },
  );
}

export function start(settings = {}) {
  const machine = newMachine(settings);
  tf.setBackend('cuda');
  expect(tf.getBackend()).toBe('cuda');
  return machine;
}

export const NOTHING = {
  contexts: 0,
  bytes: 0,
  allocations: 0,
  hostBlocks: 0,
  streams: 0,
  events: 0,
  modules: 0,
  graphs: 0,
};

/** Whole numbers, whose products and sums are exact in any order, in TF32 too. */
export function wholeNumbers(...shape) {
  const size = tf.util.sizeFromShape(shape);
  return tf.tensor(
    Float32Array.from({ length: size }, (_, i) => (Math.imul(i + size, 2654435761) >>> 28) - 7),
    shape,
  );
}
