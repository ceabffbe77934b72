import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';

const z = (re, im) => tf.complex(re, im);

describe('operands of different dtypes', () => {
  test('matMul widens them', () => {
    const ints = tf.tensor([[1, 2]], undefined, 'int32');
    expect(tf.matMul(ints, [[0.5], [0.25]]).arraySync()).toEqual([[1]]);
    const counted = tf.matMul([[true, true]], [[true], [true]]);
    expect([counted.dtype, counted.arraySync()]).toEqual(['int32', [[2]]]);
    expect([...tf.matMul(ints, z([[1], [2]], [[3], [4]])).dataSync()]).toEqual([5, 11]);
  });

  test('a real operand of a complex product gets a real gradient', () => {
    const imagOfProduct = (a) => tf.imag(tf.matMul(a, z([[1], [2]], [[3], [4]])));
    expect(
      tf
        .grad(imagOfProduct)(tf.ones([1, 2]))
        .arraySync(),
    ).toEqual([[3, 4]]);
  });

  test('einsum widens them before it sums', () => {
    const large = tf.tensor([2 ** 30, 2 ** 30], undefined, 'int32');
    expect(tf.einsum('i,->', large, tf.scalar(0.5)).arraySync()).toBe(2 ** 30);
  });
});

test('conv1d pads only its width, given three pairs or the four of an image', () => {
  const convolved = (pad) => [...tf.conv1d([[1], [2]], [[[1]], [[10]]], 1, pad).dataSync()];
  const none = [0, 0];
  expect(convolved(1)).toEqual([10, 21, 2]);
  expect(convolved([none, [1, 0], none])).toEqual([10, 21]);
  expect(convolved([none, none, [0, 1], none])).toEqual([21, 2]);
});

test('the kernel Conv2D takes strides beside dilations, which models use', () => {
  const [x, filter] = [tf.reshape(tf.range(0, 7), [1, 1, 7, 1]), tf.ones([1, 2, 1, 1])];
  const convolve = (input) =>
    tf
      .engine()
      .runKernel('Conv2D', { x: input, filter }, { strides: 2, dilations: 3, pad: 'valid' }) as tf.Tensor;
  expect([...convolve(x).dataSync()]).toEqual([3, 7]);
  expect([...tf.grad(convolve)(x).dataSync()]).toEqual([1, 0, 1, 1, 0, 1, 0]);
});

test('a query that sees no key keeps NaN out of the gradients', () => {
  const mask = [[false], [true]];
  const attend = (q, k, v) => tf.scaledDotProductAttention(q, k, v, { mask });
  const gradients = tf.grads(attend)([tf.ones([2, 1]), tf.ones([2, 1]), tf.tensor([[1], [3]])]);
  expect(gradients.map((g) => [...g.dataSync()].map((value) => value + 0))).toEqual([
    [0, 0],
    [-0.5, 0.5],
    [0.5, 0.5],
  ]);
});
