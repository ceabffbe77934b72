// The layout of a float32. Shader compilers may assume that no float is NaN or infinite, but not so its bits.
import { type Bool, type Float, type Int, select } from '../language';

export const SIGN_BIT = -0x80000000;
export const INFINITY_BITS = 0x7f800000;
export const FRACTION_WIDTH = 23;
export const FRACTION_MASK = (1 << FRACTION_WIDTH) - 1;
export const EXPONENT_BIAS = 127;

export const bitsOf = (x: Float): Int => x.bitsAs('int32');
export const fromBits = (bits: Int): Float => bits.bitsAs('float32');

/** Ordered as the magnitudes are, with NaN above infinity. */
export const magnitudeBits = (x: Float): Int => bitsOf(x).and(~SIGN_BIT);

export const isNaN = (x: Float): Bool => magnitudeBits(x).gt(INFINITY_BITS);
export const isInf = (x: Float): Bool => magnitudeBits(x).eq(INFINITY_BITS);
export const isFinite = (x: Float): Bool => magnitudeBits(x).lt(INFINITY_BITS);

/** Whether arithmetic takes `x` as zero, as it may a subnormal on a GPU. It is the test for a divisor. */
export const countsAsZero = (x: Float): Bool => magnitudeBits(x.add(x)).eq(0);

/** True for -0 too. */
export const hasMinusSign = (x: Float): Bool => bitsOf(x).lt(0);

/** `x`, negated where `sign` has a minus sign. */
export const timesSignOf = (x: Float, sign: Float): Float =>
  fromBits(bitsOf(x).xor(bitsOf(sign).and(SIGN_BIT)));

/** The power of two whose biased exponent is in the low nine bits. */
export const powerOfTwo = (biasedExponent: Int): Float => fromBits(biasedExponent.shl(FRACTION_WIDTH));

/** The first 12 significant bits, and the rest. The product of any two such halves is exact. */
export function halves(x: Float): [high: Float, low: Float] {
  const high = fromBits(bitsOf(x).and(-1 << 12));
  return [high, x.sub(high).rounded()];
}

/** The 24-bit whole number `significand` and the `exponent` with |x| = significand · 2^(exponent - 150). */
export function unpack(x: Float): { significand: Int; exponent: Int } {
  const bits = magnitudeBits(x);
  const exponent = bits.shr(FRACTION_WIDTH).max(1);
  return { significand: bits.sub(exponent.sub(1).shl(FRACTION_WIDTH)), exponent };
}

/** `result`, except where `x` is so small that a function with slope 1 at the origin rounds to `x`. */
export const unlessTiny = (x: Float, result: Float): Float => select(x.abs().lt(2 ** -25), x, result);
