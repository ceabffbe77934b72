// Products that no kernel computes: complex ones, and those that gradients need. None of them divides, so
// zeros are no special case, in derivatives of any order.
import type { Tensor } from '../../tensor/tensor';
import { fill, ones } from '../creation/fill';
import { add, mul } from '../elementwise';
import { concat } from '../movement';
import { sliceAlong } from '../movement/slice';
import { prod } from './reduce';
import { cumprod } from './scan';

/** Moves the elements up an axis, or down it for a negative distance. `value` fills the gap. */
function shifted(x: Tensor, axis: number, distance: number, value: number): Tensor {
  const gap = Math.min(Math.abs(distance), x.shape[axis]);
  const kept = sliceAlong(x, axis, distance < 0 ? gap : 0, x.shape[axis] - gap);
  const filler = fill(x.shape.with(axis, gap), value, x.dtype);
  return concat(distance < 0 ? [kept, filler] : [filler, kept], axis);
}

/** The product along one axis, which is kept. */
export function complexProduct(z: Tensor, axis: number): Tensor {
  const length = z.shape[axis];
  if (length < 2) return length === 1 ? z : ones(z.shape.with(axis, 1), z.dtype);
  const half = length >> 1;
  const pairs = mul(sliceAlong(z, axis, 0, half), sliceAlong(z, axis, half, half));
  return complexProduct(length % 2 ? concat([pairs, sliceAlong(z, axis, length - 1, 1)], axis) : pairs, axis);
}

export function complexCumprod(z: Tensor, axis: number, exclusive: boolean, reverse: boolean): Tensor {
  const ahead = reverse ? -1 : 1;
  let products = shifted(z, axis, exclusive ? ahead : 0, 1);
  for (let span = 1; span < z.shape[axis]; span *= 2) {
    products = mul(products, shifted(products, axis, ahead * span, 1));
  }
  return products;
}

/** For each element, the product of all the others that are reduced with it. */
export function productOfOthers(x: Tensor, [axis, ...rest]: number[]): Tensor {
  if (axis === undefined) return ones(x.shape);
  const alongAxis = mul(cumprod(x, axis, true), cumprod(x, axis, true, true));
  return rest.length > 0 ? mul(alongAxis, productOfOthers(prod(x, axis, true), rest)) : alongAxis;
}

/** The product of the elements before each one, times the sum `s[i] = dy[i] + x[i + 1] * s[i + 1]`. */
export function cumprodGradient(
  dy: Tensor,
  x: Tensor,
  axis: number,
  exclusive: boolean,
  reverse: boolean,
): Tensor {
  const back = reverse ? 1 : -1;
  let sums = exclusive ? shifted(dy, axis, back, 0) : dy;
  let factors = shifted(x, axis, back, 0);
  // Each round doubles the number of terms that every sum has taken in.
  for (let span = 1; span < x.shape[axis]; span *= 2) {
    sums = add(sums, mul(factors, shifted(sums, axis, back * span, 0)));
    factors = mul(factors, shifted(factors, axis, back * span, 0));
  }
  return mul(sums, cumprod(x, axis, true, reverse));
}
