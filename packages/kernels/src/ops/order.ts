import { type Float, type Int, select, type Value } from '../language';
import { hasMinusSign, INFINITY_BITS, magnitudeBits } from '../math/bits';

/**
 * An int32 that compares as values do, with -0 equal to 0. NaN becomes `ofNaN`, the greatest unless given.
 * No float is compared, since a shader compiler may assume that there is no NaN.
 */
export function sortKey(x: Value, ofNaN: number = 2 ** 31 - 1): Int {
  if (x.type !== 'float32') return x.to('int32');
  const magnitude = magnitudeBits(x as Float);
  return select(
    magnitude.gt(INFINITY_BITS),
    ofNaN,
    select(hasMinusSign(x as Float), magnitude.neg(), magnitude),
  );
}
