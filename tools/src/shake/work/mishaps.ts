// What goes wrong in a program that runs for weeks. Each must be a clear error, which leaves nothing behind.
import * as tf from '@isotensor/core';
import { compile } from '@isotensor/graph';
import { decodeNpy, encodeNpy, loadModel } from '@isotensor/models';

function compiledOnce(body: (x: tf.Tensor) => unknown, x: tf.Tensor): void {
  const fast = compile(body);
  try {
    fast(x);
  } finally {
    fast.dispose();
  }
}

function giveUp(_: tf.Tensor): never {
  throw new Error('the program gives up');
}

/** Each gets a matrix of at least two columns, and runs in a `tidyAsync`. */
export const MISHAPS: readonly [RegExp, (x: tf.Tensor, scope: tf.AsyncScope) => unknown][] = [
  [/matMul/, (x) => x.neg().matMul(tf.ones([1, 2]))],
  [/gather/, (x) => x.gather([x.shape[0]])],
  [/fill/, () => tf.fill([2 ** 20, 2 ** 14], 1)],
  [/disposed/, (x) => (x.dispose(), x.neg())],
  [/gives up/, (x) => tf.grad((x) => giveUp(x.neg()))(x)],
  [
    /gives up/,
    (x) => tf.grad(tf.customGrad((x) => ({ value: tf.neg(x as tf.Tensor), gradFunc: giveUp })))(x),
  ],
  [/gives up/, (x) => compiledOnce((x) => giveUp(x.neg()), x)],
  [/cannot be read inside compile/, (x) => compiledOnce((x) => x.neg().dataSync(), x)],
  [/gives up/, async (x, scope) => (await scope.wait(x.neg().data()), giveUp(x.neg()))],
  [/decodeNpy/, async (x, scope) => decodeNpy((await scope.wait(encodeNpy(x))).subarray(0, -1))],
  [/loadModel/, () => loadModel({ 'model.json': '{"modelTopology": {"node": [{"name": "y", "op": "Neg"}]' })],
  [/abort/i, () => loadModel({ 'model.json': '{}' }, { signal: AbortSignal.abort() })],
];
