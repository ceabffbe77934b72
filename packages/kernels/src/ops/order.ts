import { type Int, select, type Value } from '../language';

const [MAGNITUDE_BITS, INFINITY_BITS] = [0x7fffffff, 0x7f800000];

/**
 * An int32 that compares as values do, with -0 equal to 0. NaN becomes `ofNaN`, the greatest unless given.
 * No float is compared, since a shader compiler may assume that there is no NaN.
 */
export function sortKey(x: Value, ofNaN: number = 2 ** 31 - 1): Int {
  if (x.type !== 'float32') return x.to('int32');
  const bits = x.bitsAs('int32');
  const magnitude = bits.and(MAGNITUDE_BITS);
  return select(magnitude.gt(INFINITY_BITS), ofNaN, select(bits.lt(0), magnitude.neg(), magnitude));
}
