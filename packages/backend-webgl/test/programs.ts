// Programs that reach each path of the schedules and of the texel forms. Their arithmetic is exact.
import * as tf from '@isotensor/core';
import { whole } from './devices';

const product =
  (a, b, ...transposes) =>
  () =>
    tf.matMul(whole(a), whole(b, 2), ...transposes);

const convolution = (op, x, filter, options) => () => {
  const channels = op === 'conv2d' ? filter[3] : filter[2] * filter[3];
  const operands = { x: whole(x), filter: whole(filter, 2), bias: whole([channels], 3) };
  return tf.fused[op]({ ...operands, strides: 1, pad: 'same', activation: 'relu', ...options });
};

export const PROGRAMS = {
  'a product of whole texels': product([20, 16], [16, 12]),
  'a product with ragged rows, columns and depth': product([13, 7], [7, 5]),
  'a product of transposes': product([9, 6], [10, 9], true, true),
  'a product with one row': product([1, 300], [300, 21]),
  'a product of stacks that broadcast': product([2, 1, 5, 6], [1, 3, 6, 8]),
  'a product deeper than any loop may be': product([3, 280_000], [280_000, 2]),
  'a product of int32 that wraps': () =>
    tf.matMul(whole([5, 9], 1, 'int32').mul(tf.scalar(99_999_989, 'int32')), whole([9, 4], 2, 'int32')),
  'a convolution of three channels': convolution('conv2d', [2, 9, 7, 3], [3, 3, 3, 8], { strides: 2 }),
  'a dilated convolution': convolution('conv2d', [1, 7, 6, 8], [2, 3, 8, 4], { dilations: [3, 2] }),
  'a convolution with slopes': () =>
    convolution('conv2d', [1, 5, 5, 4], [1, 1, 4, 6], {
      activation: 'prelu',
      preluActivationWeights: whole([6]),
    })(),
  'a depthwise convolution': convolution('depthwiseConv2d', [2, 6, 11, 8], [3, 3, 8, 1]),
  'a strided depthwise convolution': convolution('depthwiseConv2d', [1, 9, 16, 4], [2, 5, 4, 1], {
    strides: 2,
  }),
  'an FFT, whose pass has dozens of loads and choices': () =>
    tf.real(tf.fft(tf.complex(tf.oneHot(0, 13).toFloat(), tf.zeros([13])))),
  'a pool with padding': () => tf.maxPool(whole([1, 17, 17, 16]), 3, 2, 'same'),
  'a pool over a whole large image': () => tf.avgPool(whole([1, 256, 512, 1]), [256, 512], 1, 'valid'),
  'the gradient of a pool over a whole large image': () =>
    tf.grad((x) => tf.maxPool(x, 300, 1, 'valid'))(tf.range(0, 90_000).reshape([1, 300, 300, 1])),
  'a padding that cuts through texels': () =>
    tf.pad(
      whole([40, 29]),
      [
        [1, 2],
        [2, 5],
      ],
      7,
    ),
  'a slice that starts inside of a texel': () => tf.slice(whole([40, 50]), [1, 3], [36, 32]),
  'a concat of a hundred': () =>
    tf.concat(
      Array.from({ length: 100 }, (_, i) => whole([4, 4], i)),
      1,
    ),
  'sums along each axis': () => tf.concat([0, 1, 2].map((axis) => whole([36, 40, 68]).sum(axis).flatten())),
  'a sum and a maximum of ragged rows': () =>
    tf.concat([whole([7, 1001]).sum(1), whole([7, 1001]).sub(9).max(1)]),
};

/** Where a backend's result first differs from the CPU's, if it does. */
export async function differenceOn(backend, name) {
  const results = [];
  for (const each of [backend, 'cpu']) {
    await tf.setBackend(each);
    const result = tf.tidy(PROGRAMS[name]);
    results.push(await result.data());
    result.dispose();
  }
  const [found, expected] = results;
  const index = expected.findIndex((value, i) => value !== found[i]);
  return index < 0 ? null : { index, found: found[index], expected: expected[index] };
}
