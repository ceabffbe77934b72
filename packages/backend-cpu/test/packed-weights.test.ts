import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';

test('one buffer serves as a weight in several shapes and transposed, again and again', () => {
  const weights = tf.tensor([1, 2, 3, 4, 5, 6]);
  const product = (shape, transpose) =>
    tf
      .matMul(tf.ones([1, shape[transpose ? 1 : 0]]), tf.reshape(weights, shape), false, transpose)
      .arraySync()[0];
  for (let round = 0; round < 2; round++) {
    expect(product([2, 3], false)).toEqual([5, 7, 9]);
    expect(product([2, 3], true)).toEqual([6, 15]);
    expect(product([3, 2], false)).toEqual([9, 12]);
  }
});

test('a variable that is assigned is packed anew, and its old panels are freed', () => {
  const [x, weights] = [tf.ones([1, 256]), tf.variable(tf.zeros([256, 256]))];
  const heapBytes = [];
  for (let step = 1; step <= 200; step++) {
    tf.tidy(() => {
      weights.assign(tf.fill([256, 256], step));
      expect(tf.matMul(x, weights).dataSync()[255]).toBe(256 * step);
    });
    heapBytes.push(tf.memory().heapBytes);
  }
  expect(heapBytes.at(-1)).toBe(heapBytes[2]);
});
