import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { expectThrowsCleanly, expectValues, silenceWarnings } from './support';

const kernelName = 'MyKernel';
tf.registerKernel({
  kernelName,
  backendName: 'cpu',
  kernelFunc: ({ inputs }) => tf.stack([inputs.x, inputs.x]),
});
const call = (x, inputsToSave?) => tf.engine().runKernel(kernelName, { x }, { k: 3 }, inputsToSave);
const bySum = (dy) => ({ x: () => dy.sum(0) });

afterEach(() => {
  if (tf.getGradient(kernelName)) tf.unregisterGradient(kernelName);
  jest.restoreAllMocks();
});

test('a gradient can be found and unregistered', () => {
  tf.registerGradient({ kernelName, gradFunc: bySum });
  expect(tf.getGradient(kernelName).gradFunc).toBe(bySum);
  tf.unregisterGradient(kernelName);
  expect(tf.getGradient(kernelName)).toBeUndefined();
  expect(() => tf.unregisterGradient(kernelName)).toThrow(/MyKernel/);
});

test('gradFunc gets dy in the shape of the output, the saved tensors and the attributes', () => {
  const x = tf.tensor([1, 2, 3]);
  tf.registerGradient({
    kernelName,
    gradFunc(dy, saved, attrs) {
      expect(dy.shape).toEqual([2, 3]);
      expect(saved).toHaveLength(1);
      expect(saved[0].dataId).toBe(x.dataId);
      return { x: () => dy.sum(0).mul(saved[0]).mul(attrs.k) };
    },
  });
  expectValues(tf.grad((input) => call(input, [input]))(x), [6, 12, 18]);
});

test('a registration can name the inputs and outputs to save', () => {
  const gradFunc = jest.fn(bySum);
  tf.registerGradient({ kernelName, gradFunc, inputsToSave: ['x'], outputsToSave: [true] });
  tf.grad(call)([1, 2, 3]);
  expect(gradFunc.mock.lastCall[1].map(({ shape }) => shape)).toEqual([[3], [2, 3]]);
});

test('saveAllInputs saves the inputs in the order of the call', () => {
  const gradFunc = jest.fn(bySum);
  tf.registerGradient({ kernelName, gradFunc, saveAllInputs: true });
  tf.grad((x) => tf.engine().runKernel(kernelName, { x, extra: tf.ones([4]) }))([1, 2, 3]);
  expect(gradFunc.mock.lastCall[1].map(({ shape }) => shape)).toEqual([[3], [4]]);
});

test('a kernel without a gradient throws, although it is made of ops that have one', () => {
  expectThrowsCleanly(() => tf.grad(call)([1]), /gradient function not found for MyKernel/);
});

test('a kernel without a gradient does no harm off the path', () => {
  expectValues(tf.grad((x) => x.mul(call(tf.scalar(2)).sum()))(1), [4]);
  expectValues(tf.grad((x) => [call(x), x.mul(3)][1])(1), [3]);
});

test('a second registration replaces the first, with a warning', () => {
  const warn = silenceWarnings();
  tf.registerGradient({ kernelName, gradFunc: () => ({}) });
  expect(warn).not.toHaveBeenCalled();
  tf.registerGradient({ kernelName, gradFunc: bySum });
  expect(warn.mock.calls).toEqual([["Overriding the gradient for 'MyKernel'"]]);
  expectValues(tf.grad(call)([1]), [2]);
});

test('a built-in gradient can be replaced', () => {
  silenceWarnings();
  const original = tf.getGradient('Neg');
  tf.registerGradient({ kernelName: 'Neg', gradFunc: (dy) => ({ x: () => dy.mul(5) }) });
  expectValues(tf.grad(tf.neg)(1), [5]);
  tf.registerGradient(original);
  expectValues(tf.grad(tf.neg)(1), [-1]);
});

test.each([
  ['leaves out an input', () => ({}), /no function for its input 'x'/],
  ['gives the wrong shape', (dy) => ({ x: () => dy.neg() }), /must be float32 \[1\], but is float32 \[2,1\]/],
  ['gives no tensor', () => ({ x: () => 1 }), /must be float32 \[1\], but is 1/],
  ['throws', (dy) => ({ x: () => dy.neg().reshape([7]) }), /do not fit/],
])('a gradient that %s is refused, and leaks nothing', (_, gradFunc, message) => {
  tf.registerGradient({ kernelName, gradFunc, inputsToSave: ['x'] });
  expectThrowsCleanly(() => tf.grad((x) => call(x.square()).exp())([1]), message);
});
