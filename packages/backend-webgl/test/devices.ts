// The backend on devices that this machine does not have, or in the forms that only large tensors get.
import * as tf from '@isotensor/core';
import '@isotensor/backend-webgl';
import { registerKernels } from '@isotensor/kernels';
import { traitsOf } from '../src/gl/traits';
import { InteropBackend } from '../src/interop/backend';
import { settings } from '../src/start';

/** A backend on a context of its own, some of whose traits are as given. */
export function registerDevice(name, changes) {
  tf.registerBackend(
    name,
    () => {
      const gl = settings.open();
      return new InteropBackend(gl, false, { ...traitsOf(gl), ...changes });
    },
    0,
  );
  registerKernels(name);
}

/** It takes the paths of a real GPU, and computes a texel at a time whatever the size. */
export const LIKE_HARDWARE = { isSoftware: false, fetchesSlowly: false, fewElements: 0 };

/** Numbers from -8 to 8, whose sums and products are exact in any order. */
export function whole(shape, seed = 1, dtype = 'float32') {
  const length = tf.util.sizeFromShape(shape);
  const values = Array.from({ length }, (_, i) => ((Math.imul(i + seed, 0x9e3779b1) >>> 12) % 17) - 8);
  return tf.tensor(values, shape, dtype);
}

export async function errorOf(work) {
  try {
    await work();
  } catch (error) {
    return error.message;
  }
}
