import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { expectThrowsCleanly, expectValues } from './support';

const ints = (values) => tf.tensor(values, undefined, 'int32');
const valuesOf = (tensor) => [...tensor.dataSync()];
const INT_MAX = 2 ** 31 - 1;

describe.each([NaN, -0.5, 2 ** 32])('the plain index %d does not pass for 0', (index) => {
  test.each([
    ['gather', () => tf.gather([1, 2], [index])],
    ['gatherND', () => tf.gatherND([1, 2], [[index]])],
    ['scatterND', () => tf.scatterND(Float32Array.of(index), [1], [2])],
    ['oneHot', () => tf.oneHot([index], 2)],
    ['bincount', () => tf.bincount([index], [], 2)],
    ['raggedGather', () => tf.raggedGather([[0, 1]], [5], [index], 1)],
    ['sparseSegmentSum', () => tf.sparse.sparseSegmentSum([1], [index], [0])],
    ['cropAndResize', () => tf.image.cropAndResize([[[[1]]]], [[0, 0, 1, 1]], [index], [1, 1])],
  ])('in %s', (name, call) =>
    expectThrowsCleanly(call, new RegExp(`^${name}: .* whole numbers within int32`)),
  );
});

test.each([
  ['fill', () => tf.fill([1e9], 'a')],
  ['tile', () => tf.tile(['a'], [1e9])],
  ['split', () => tf.split([], 1e9)],
  ['unstack', () => tf.tidy(() => tf.unstack(tf.zeros([1e9, 0])))],
  ['rand', () => tf.rand([2e9], Math.random)],
  ['hannWindow', () => tf.signal.hannWindow(2e9)],
  ['rfft', () => tf.rfft([1], 1e9)],
  ['cropAndResize', () => tf.image.cropAndResize([[[[1]]]], [[0, 0, 1, 1]], [0], [2e9, 1])],
])('%s refuses a result that would exhaust the host', (name, call) => {
  expectThrowsCleanly(call, new RegExp(`^${name}: the result would have`));
});

test.each([
  [/^range: .* within int32/, () => tf.range(INT_MAX, INT_MAX + 2, 1, 'int32')],
  [/^randomUniform: .* beyond float32/, () => tf.randomUniform([1], -3e38, 3e38)],
  [/^fused.matMul: expected an object/, () => tf.fused.matMul(null)],
  [/^fused.conv2d: expected an object/, () => tf.fused.conv2d()],
  [/^transpose: conjugate must be true or false/, () => tf.transpose([[1]], [0, 1], 'no')],
  [/^linalg.qr: fullMatrices must be true or false/, () => tf.linalg.qr([[1]], 'no')],
  [/^frame: padEnd must be true or false/, () => tf.signal.frame([1], 1, 1, 'no')],
])('a bad argument is refused with %s', (message, call) => expectThrowsCleanly(call, message));

test('a range of int32 may end on the greatest one', () => {
  expect(valuesOf(tf.range(INT_MAX - 1, INT_MAX + 1, 1, 'int32'))).toEqual([INT_MAX - 1, INT_MAX]);
});

test('int32 is compared exactly with plain whole numbers', () => {
  const x = ints([2 ** 24, 2 ** 24 + 1, 2 ** 24 + 2]);
  expect(valuesOf(tf.equal(x, 2 ** 24 + 1))).toEqual([0, 1, 0]);
  expect(valuesOf(tf.less([2 ** 24], x))).toEqual([0, 1, 1]);
  expect(valuesOf(tf.searchSorted(x, [2 ** 24 + 1]))).toEqual([1]);
  expect(valuesOf(tf.less(ints([1, 2]), 1.5))).toEqual([1, 0]);
});

test('the mean of a segment of int32 is exact, and rounds towards zero', () => {
  const means = tf.sparse.sparseSegmentMean(ints([2 ** 24 + 1, -3, -4]), [0, 0, 1, 2], [0, 0, 2, 2]);
  expect(valuesOf(means)).toEqual([2 ** 24 + 1, 0, -3]);
});

test('plain updates and defaults take a complex dtype', () => {
  const z = tf.complex([1, 2], [3, 4]);
  expect(valuesOf(tf.tensorScatterUpdate(z, [[0]], [5]))).toEqual([5, 0, 2, 4]);
  expect(valuesOf(tf.sparseToDense([0, 2], z, [3], 7))).toEqual([1, 3, 7, 0, 2, 4]);
});

test('linspace spans the whole float range', () => {
  expect(valuesOf(tf.linspace(-(2 ** 127), 2 ** 127, 2))).toEqual([-(2 ** 127), 2 ** 127]);
});

test.each([2 ** 120, 2 ** 70, 1, 2 ** -70, 2 ** -120])('a norm has no square to lose at %d', (unit) => {
  const x = tf.tensor([3 * unit, 4 * unit]);
  expect(valuesOf(tf.norm(x))).toEqual([5 * unit]);
  expectValues(tf.grad(tf.norm)(x), [0.6, 0.8]);
});

test('long dot products are as accurate as sums', () => {
  const [a, b] = [tf.fill([1e6], 0.1), tf.ones([1e6])];
  expectValues(tf.dot(a, b), [1e5], 0.5);
  expectValues(tf.einsum('i,i', a, b), [1e5], 0.5);
});

test('a masked row of logSumExp has a gradient of zeros', () => {
  const rows = tf.tensor([-Infinity, -Infinity, -Infinity, 1], [2, 2]);
  expectValues(tf.grad((x) => tf.logSumExp(x, 1))(rows), [0, 0, 0, 1]);
});

test('the slope of huberLoss stays delta for the largest errors', () => {
  const loss = (x) => tf.losses.huberLoss([0, 0], x, null, 2, tf.Reduction.SUM);
  expectValues(tf.grad(loss)([3e38, -Infinity]), [2, -2]);
});

test('complex powers keep their derivatives at 0', () => {
  const power = (exponent) => (x) => tf.real(tf.pow(tf.complex(x, [0]), exponent));
  expectValues(tf.grad(power(1))([0]), [1]);
  expectValues(tf.grad(tf.grad(power(2)))([0]), [2]);
});

test('the beta of randomGamma is a rate', () => {
  expectValues(tf.mean(tf.randomGamma([10000], 2, 4, 'float32', 1)), [0.5], 0.02);
});

test.each([
  [3, 2, 'same'],
  [4, 3, 'valid'],
  [2, 5, 'same'],
  [3, 2, 4],
])('the input gradient of a tall image (%d taps, stride %d, pad %s) has no seams', (taps, stride, pad) => {
  tf.tidy(() => {
    // With whole numbers the sums are exact, in any order.
    const whole = (shape, seed) => tf.floor(tf.randomUniform(shape, -3, 4, 'float32', seed));
    const [x, filter] = [whole([2, 4801, 61, 16], 1), whole([taps, 3, 16, 1], 2)];
    const convolve = (images) => tf.conv2d(images, filter, stride, pad);
    const dy = whole(convolve(x).shape, 3);
    // The depthwise gradient is a kernel of its own, which is not cut into bands.
    const byChannel = (images) => tf.sum(tf.depthwiseConv2d(images, filter, stride, pad), 3, true);
    const difference = tf.sub(tf.grad(convolve)(x, dy), tf.grad(byChannel)(x, dy));
    expect(valuesOf(tf.max(tf.abs(difference)))).toEqual([0]);
  });
});

test('an absurd size is refused even beside a zero', () => {
  expect(() => tf.zeros([0, 1e300, 1e300])).toThrow(/^zeros: shape .* is too large/);
});
