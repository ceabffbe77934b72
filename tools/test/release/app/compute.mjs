import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { compile } from '@isotensor/graph';

/** Gives 256, from a product that is large enough for the CPU's threads. */
export function compute() {
  const square = compile((x) => x.matMul(x).mean());
  return square(tf.ones([256, 256])).arraySync();
}
