// Tables of complex numbers on the unit circle. They are worked out in float64, and so are correctly rounded.
import type { Tensor } from '@isotensor/core';
import { fromValues } from '@isotensor/core/backend';
import { type Float, type Int, int, select } from '../../language';

const MAX_CACHED_NUMBERS = 2 ** 23;
const cache = new Map<string, Float32Array>();
let cachedNumbers = 0;

/** Makes the cosine of a right angle 0, and not the rounding error of π. */
const snapped = (value: number): number => value + 16 - 16;

/** Two planes: the cosines and the sines of `length` angles, which `turns` gives in whole turns. */
function table(key: string, length: number, turns: (i: number) => number): Tensor {
  let values = cache.get(key);
  if (!values) {
    values = new Float32Array(2 * length);
    for (let i = 0; i < length; i++) {
      const angle = 2 * Math.PI * turns(i);
      values[i] = snapped(Math.cos(angle));
      values[length + i] = snapped(Math.sin(angle));
    }
    if ((cachedNumbers += values.length) > MAX_CACHED_NUMBERS) {
      cache.clear();
      cachedNumbers = 0;
    } else cache.set(key, values);
  }
  return fromValues(values, [2, length], 'float32');
}

/** `exp(sign · 2πi · k / length)` for each `k`. */
export function twiddles(length: number, sign: number): Tensor {
  return table(`twiddles ${sign * length}`, length, (k) => (sign * k) / length);
}

/** `exp(sign · πi · k² / length)` for each `k`. */
export function chirp(length: number, sign: number): Tensor {
  // Each square comes from the last, less whole turns, since k² itself would lose its low digits.
  let square = 0;
  return table(`chirp ${sign * length}`, length, (k) => {
    if (k > 0) square = (square + 2 * k - 1) % (2 * length);
    return (sign * square) / (2 * length);
  });
}

/** One plane of the product of two complex numbers, which are read by plane. */
export function productPlane(plane: Int, a: (plane: Int) => Float, b: (plane: Int) => Float): Float {
  const crossed = a(int(1).sub(plane)).mul(b(int(1)));
  return crossed.mulAdd(select(plane.eq(0), -1, 1), a(plane).mul(b(int(0))));
}
