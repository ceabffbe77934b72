// Each schedule against the portable solution of its problem.
import * as tf from '@isotensor/core';
import { configureCpu } from '@isotensor/backend-cpu';
import { checkAgreement, problems } from '../../kernels/test/schedules/problems';
import { tiersHere } from './tiers';

function portably(compute) {
  const backend = tf.backend();
  const { schedules } = backend;
  backend.schedules = undefined;
  try {
    return compute();
  } finally {
    backend.schedules = schedules;
  }
}

let turn = 0;

function onSomeThreads(compute) {
  configureCpu({ threads: 1 + (turn++ % 3) });
  return compute();
}

describe.each(tiersHere())('on %s', (tier) => {
  test.each(Object.keys(problems))('%s agrees with the portable solution', (name) => {
    configureCpu({ tier });
    checkAgreement(problems[name], [onSomeThreads, portably], { numRuns: process.env.FULL_SIZE ? 16 : 6 });
  });
});

test('a long run of updates to one element loses no accuracy, and may be infinite', () => {
  const sums = tf.scatterND(tf.zeros([1e6, 1], 'int32'), tf.tile([[0.1, Infinity]], [1e6, 1]), [1, 2]);
  expect(sums.arraySync()).toEqual([[Math.fround(1e6 * Math.fround(0.1)), Infinity]]);
});

test('a long running sum loses no accuracy', () => {
  const sums = tf.cumsum(tf.fill([3e6], 0.1)).dataSync();
  const worst = sums.reduce((most, sum, i) => Math.max(most, Math.abs(sum / (0.1 * (i + 1)) - 1)), 0);
  expect(worst).toBeLessThan(4 * 2 ** -23);
});
