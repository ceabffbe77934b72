// The CPU backend, and the example in plain JavaScript, which shares none of its compiler.
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import '../../../../tools/examples/js-backend/index.mjs';

/** The values of the tensor that `compute` makes on a backend. */
export function valuesOn(backend, compute) {
  tf.setBackend(backend);
  return tf.tidy(() => Array.from(compute().dataSync()));
}

/** Where two lists first differ, if they do. -0 is not 0, and NaN is NaN. */
export function firstDifference(found, expected) {
  const index = expected.findIndex((value, i) => !Object.is(value, found[i]));
  return index < 0 ? undefined : { index, found: found[index], expected: expected[index] };
}
