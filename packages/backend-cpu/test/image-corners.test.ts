// What the conformance suite's random images and boxes do not reach.
import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';

const values = (f) => tf.tidy(() => Array.from(f().dataSync()));
const line = (numbers) => tf.tensor4d(numbers, [1, 1, numbers.length, 1]);

test('a resize keeps a flat image exactly flat', () => {
  const resized = values(() => tf.image.resizeBilinear(tf.fill([7, 5, 3], 255), [23, 31], false, true));
  expect(new Set(resized)).toEqual(new Set([255]));
});

test('the gradient of a resize finds its pixels where their products pass int32', () => {
  const [from, to] = [50_000, 70_001];
  const counts = new Array(from).fill(0);
  for (let i = 0; i < to; i++) counts[Math.floor((i * from) / to)]++;
  const gradient = tf.grad((x: tf.Tensor3D) => tf.image.resizeNearestNeighbor(x, [1, to]));
  expect(values(() => gradient(tf.zeros([1, from, 1])))).toEqual(counts);
});

test('a box over the whole image never reaches past its last pixel', () => {
  for (let width = 1; width <= 60; width++) {
    const crop = () => tf.image.cropAndResize(tf.ones([1, 1, 38, 1]), [[0, 0, 1, 1]], [0], [1, width]);
    expect(values(crop)).toEqual(new Array(width).fill(1));
  }
});

test('a fill of NaN spoils neither the last pixel nor its gradient', () => {
  const crop = (x) => tf.image.cropAndResize(x, [[0, 0, 1, 1]], [0], [1, 3], 'bilinear', NaN);
  const both = () => {
    const { value, grad } = tf.valueAndGrad(crop)(line([1, 3]));
    return tf.concat([value.flatten(), grad.flatten()]);
  };
  expect(values(both)).toEqual([1, 2, 3, 1.5, 1.5]);
});

test('a transform can learn from the identity', () => {
  const second = (matrix) =>
    tf.image
      .transform(line([1, 2, 5]), matrix, 'bilinear')
      .flatten()
      .slice(1, 1);
  expect(values(() => tf.grad(second)([[1, 0, 0, 0, 1, 0, 0, 0]]))[2]).toBe(3);
});

test('positions that are not finite read the fill', () => {
  for (const shift of [NaN, Infinity, -Infinity, 1e30]) {
    const warp = () =>
      tf.image.transform(line([1]), [[1, 0, shift, 0, 1, 0, 0, 0]], 'bilinear', 'constant', 7);
    expect(values(warp)).toEqual([7]);
  }
});

test('a score of 0.1 does not pass a threshold of 0.1', () => {
  expect(values(() => tf.image.nonMaxSuppression([[0, 0, 1, 1]], [0.1], Infinity, 0.5, 0.1))).toEqual([]);
});

test('asynchronous suppression outlives its inputs, and leaks nothing', async () => {
  const before = tf.memory().numTensors;
  const scores = tf.tensor1d([1, 2]);
  const pending = tf.image.nonMaxSuppressionAsync(
    [
      [0, 0, 1, 1],
      [2, 2, 3, 3],
    ],
    scores,
    5,
  );
  scores.dispose();
  const chosen = await pending;
  expect(chosen.arraySync()).toEqual([1, 0]);
  chosen.dispose();
  await expect(tf.image.nonMaxSuppressionAsync([[0, 0, 1]], [1], 5)).rejects.toThrow(
    /^nonMaxSuppressionAsync: boxes/,
  );
  expect(tf.memory().numTensors).toBe(before);
});
