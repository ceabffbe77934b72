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

  const wholeNumbers = (shape, seed) => tf.randomUniformInt(shape, -4, 5, seed).toFloat();

  test.each([3, 8, 18, 24, 40, 70])(
    'a depthwise filter over %i channels never meets the padding',
    (channels) => {
      configureCpu({ tier });
      for (const [width, taps, strides, pad] of [
        [4, 3, 1, 'same'],
        [9, 3, 2, 'same'],
        [10, 5, 1, 'same'],
        [3, 3, 1, 2],
        [5, 3, 1, 4],
      ]) {
        const x = wholeNumbers([1, 3, width, channels], 1).abs().add(1);
        const first = tf.fill([taps, 1, channels, 1], Infinity);
        const filter = tf.concat([first, wholeNumbers([taps, taps - 1, channels, 1], 2)], 1);
        const compute = () => tf.depthwiseConv2d(x, filter, strides, pad).arraySync();
        expect(compute()).toEqual(portably(compute));
      }
    },
  );

  test.each([1, 2])(
    'a depthwise filter at stride %i is right on an image that is fetched ahead',
    (strides) => {
      configureCpu({ tier });
      const [x, filter] = [wholeNumbers([1, 131, 127, 48], 3), wholeNumbers([3, 3, 48, 1], 4)];
      const compute = () => tf.depthwiseConv2d(x, filter, strides, 'same');
      expect(tf.equal(compute(), portably(compute)).all().arraySync()).toBe(1);
    },
  );

  test('a deep product has its bias once, and its bounds at the end', () => {
    configureCpu({ tier });
    const [a, b, bias] = [[7, 2051], [2051, 19], [19]].map(wholeNumbers);
    for (const activation of ['linear', 'relu', 'relu6']) {
      const compute = () => tf.fused.matMul({ a, b, bias, activation }).add(0).arraySync();
      expect(compute()).toEqual(portably(compute));
    }
  });

  test.each(['float32', 'int32'])(
    'topk of long %s rows misses nothing in the blocks that it skips',
    (dtype) => {
      configureCpu({ tier });
      const length = 9001;
      const values = Array.from(tf.randomUniformInt([3 * length], 0, 5000, 5).dataSync());
      for (const at of [length - 1, length, 2 * length - 130, 3 * length - 2]) values[at] = 6000;
      if (dtype === 'float32') values[4000] = values[3 * length - 1] = NaN;
      const x = tf.tensor(values, [3, length], dtype);
      expect(tf.topk(x, 9).indices.arraySync()).toEqual(tf.argSort(x, -1, true).slice(0, [3, 9]).arraySync());
    },
  );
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
