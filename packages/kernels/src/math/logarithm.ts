// ln x = k · ln 2 + 2 atanh(s), where x = 2^k · (1 + f), s = f / (2 + f) and √½ ≤ 1 + f < √2.
import { type Float, float, select } from '../language';
import { LN2_HIGH, LN2_LOW, polynomial } from './approximation';
import {
  bitsOf,
  FRACTION_MASK,
  FRACTION_WIDTH,
  fromBits,
  INFINITY_BITS,
  magnitudeBits,
  timesSignOf,
  unlessTiny,
} from './bits';
import { expOfNonPositive } from './exponential';

/** (2 atanh(s) - 2s) / s³ in s², for 2 atanh(s) within 8.1e-10 up to 0.172. */
const LOG_TAIL = [0.66666776, 0.39977583, 0.2987083];
/** The same, within 4.5e-9 up to 1/3. */
const WIDE_LOG_TAIL = [0.6666642, 0.40021437, 0.28003028, 0.28006753];

const SQRT_HALF_BITS = 0x3f3504f3;

/** `k` and `f` of a positive, finite `x`. */
export function splitBinade(x: Float): { k: Float; f: Float } {
  // The bits of a subnormal number count its multiples of 2^-149.
  const isSubnormal = bitsOf(x).le(FRACTION_MASK);
  const offset = bitsOf(select(isSubnormal, bitsOf(x).to('float32'), x)).sub(SQRT_HALF_BITS);
  return {
    k: offset
      .shr(FRACTION_WIDTH)
      .to('float32')
      .sub(select(isSubnormal, 149, 0)),
    f: fromBits(offset.and(FRACTION_MASK).add(SQRT_HALF_BITS)).sub(1).rounded(),
  };
}

/** `f - ln(1 + f)`. As 2s = f - s · f, the division's error falls only on this small part. */
function shortfall(f: Float, tail: readonly number[]): Float {
  const s = f.div(f.add(2));
  const square = s.mul(s);
  return s.mul(f.sub(polynomial(square, tail).mul(square)));
}

/** `ln x + correction`, for a correction far below 1. */
function correctedLog(x: Float, correction?: Float): Float {
  const { k, f } = splitBinade(x);
  const small = correction ? k.mulAdd(LN2_LOW, correction) : k.mul(LN2_LOW);
  const result = k.mulAdd(LN2_HIGH, f.add(small.sub(shortfall(f, LOG_TAIL)).rounded()).rounded());
  const bits = bitsOf(x);
  const special = select(magnitudeBits(x).eq(0), -Infinity, select(bits.lt(0), NaN, x));
  return select(bits.gt(0).and(bits.lt(INFINITY_BITS)), result, special);
}

/** Within 1.5 ULP. */
export const log = (x: Float): Float => correctedLog(x);

/** Within 2 ULP. */
export function log1p(x: Float): Float {
  const sum = x.add(1).rounded();
  const lost = x.sub(sum.sub(1).rounded());
  return unlessTiny(x, correctedLog(sum, lost.div(sum)));
}

/** `ln(1 + e^x)`, within 4 ULP. */
export function softplus(x: Float): Float {
  const f = expOfNonPositive(x.abs().neg());
  return x.atLeast(0).add(f.sub(shortfall(f, WIDE_LOG_TAIL)).rounded());
}

/** `log1p(argument)`, which for a huge `x` is ln 2x. That is taken directly, since x² may have overflowed. */
function inverseHyperbolic(x: Float, argument: Float): Float {
  const isHuge = x.gt(2 ** 26);
  return log1p(select(isHuge, x, argument)).add(select(isHuge, Math.LN2, 0));
}

/** Within 3 ULP. */
export function asinh(x: Float): Float {
  const [size, square] = [x.abs(), x.mul(x)];
  const rootMinusOne = square.div(square.add(1).sqrt().add(1));
  return timesSignOf(inverseHyperbolic(size, size.add(rootMinusOne)), x);
}

/** Within 3 ULP. */
export function acosh(x: Float): Float {
  const excess = x.sub(1).rounded();
  const root = excess.mulAdd(excess, excess.add(excess)).sqrt();
  return select(x.lt(1), NaN, inverseHyperbolic(x, excess.add(root)));
}

/** Within 3 ULP. */
export function atanh(x: Float): Float {
  const size = x.abs();
  return timesSignOf(log1p(size.add(size).div(float(1).sub(size))).mul(0.5), x);
}
