import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';

beforeEach(() => tf.engine().startScope());
afterEach(() => tf.engine().endScope());

const values = (x) => [...x.dataSync()].map((value) => value + 0);
const along = (f, direction) => (x) => tf.sum(tf.mul(tf.grad(f)(x), direction));

test('ties share the gradient of max and min evenly', () => {
  const x = tf.tensor([
    [7, 1, 7, 1],
    [2, 2, 2, 2],
  ]);
  expect(values(tf.grad((y) => tf.max(y, 1))(x))).toEqual([0.5, 0, 0.5, 0, 0.25, 0.25, 0.25, 0.25]);
  expect(values(tf.grad(tf.min)(x))).toEqual([0, 0.5, 0, 0.5, 0, 0, 0, 0]);
});

test('prod has its second derivatives where two factors are zero', () => {
  const x = tf.tensor([
    [0, 3],
    [5, 0],
  ]);
  expect(values(tf.grad(tf.prod)(x))).toEqual([0, 0, 0, 0]);
  expect(
    values(
      tf.grad(
        along(tf.prod, [
          [1, 0],
          [0, 0],
        ]),
      )(x),
    ),
  ).toEqual([0, 0, 0, 15]);
});

test('cumprod has its first and second derivatives at zeros', () => {
  // The sum of the running products is a + ab + abc + abcd.
  const x = tf.tensor([2, 0, 3, 0]);
  expect(values(tf.grad(tf.cumprod)(x))).toEqual([1, 8, 0, 0]);
  expect(values(tf.grad(along(tf.cumprod, [0, 1, 0, 0]))(x))).toEqual([4, 0, 2, 6]);
});

test('the gradient of logSumExp sums to 1 for huge values', () => {
  expect(values(tf.grad(tf.logSumExp)(tf.tensor([1e30, 1e30, 0])))).toEqual([0.5, 0.5, 0]);
});

test('the mean of int32 does not wrap', () => {
  expect(values(tf.mean(tf.fill([4], 2 ** 30, 'int32')))).toEqual([2 ** 30]);
});

test('cross-entropies and their gradients are finite where a logit rules a class out', () => {
  const logits = tf.tensor([-Infinity, 0, 0]);
  const { value, grad } = tf.valueAndGrad((x) => tf.losses.softmaxCrossEntropy([0, 1, 0], x))(logits);
  expect(values(value)[0]).toBeCloseTo(Math.LN2, 6);
  expect(values(grad)).toEqual([0, -0.5, 0.5].map((slope) => expect.closeTo(slope, 6)));
  expect(values(tf.losses.sigmoidCrossEntropy([0, 1], [-Infinity, Infinity]))).toEqual([0]);
});

test('the mean over an empty axis has an empty gradient', () => {
  expect(tf.grad((x) => tf.mean(x, 1))(tf.zeros([2, 0])).shape).toEqual([2, 0]);
});

test('layerNorm over an empty axis gives its scale a gradient of zero', () => {
  const normalize = (scale) => tf.layerNorm(tf.zeros([0, 2]), scale, undefined, 0);
  expect(values(tf.grad(normalize)(tf.ones([1, 2])))).toEqual([0, 0]);
});
