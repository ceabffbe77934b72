// e^x = 2^n · e^r, with n whole and |r| ≤ ln(2) / 2. None of these branches.
import { type Float, float, type Int, select } from '../language';
import { LN2_HIGH, LN2_LOW, minusMultiple, nearest, oddSeries, polynomial } from './approximation';
import { EXPONENT_BIAS, powerOfTwo, timesSignOf, unlessTiny } from './bits';

/** (e^r - 1 - r) / r², for e^r within 3.1e-9. */
export const EXP_TAIL = [0.49999994, 0.16666521, 0.041668266, 0.0083686765, 0.0013820719];
/** The same, for e^r - 1 within 1.4e-8. */
const EXPM1_TAIL = [0.49999997, 0.16666546, 0.041667435, 0.008366262, 0.0013870656];
/** e^r within 9.2e-8. */
const QUICK_EXP = [1, 0.9999997, 0.49999148, 0.16667649, 0.041898176, 0.008289634];
/** Within 5.5e-8 up to ln(2) / 4. */
const TANH_SERIES = [1, -0.3333127, 0.13110459];
/** Within 2.4e-8 up to 1. */
const SINH_SERIES = [0.16666716, 0.0083302725, 0.00020373079];

/** Binades by which a scale is moved, to stay a normal number where the result is a subnormal one. */
const HEADROOM = 32;

function reduce(x: Float, bias: number): { r: Float; bits: Int } {
  const { n, bits } = nearest(x, Math.LOG2E, bias);
  return { r: minusMultiple(x, n, [LN2_HIGH, LN2_LOW]), bits };
}

/** `e^r - 1`. Adding `r` last makes it about as good whether or not the device fuses `mulAdd`. */
function fractionOf(r: Float, tail: readonly number[]): Float {
  return polynomial(r, tail).mulAdd(r.mul(r), r).rounded();
}

/** `x · 2^n`, from `n` plus twice the bias. Two factors reach subnormals and infinity with one rounding. */
export function scaleWidely(x: Float, bits: Int): Float {
  const half = bits.shr(1);
  return x
    .mul(powerOfTwo(half))
    .rounded()
    .mul(powerOfTwo(bits.sub(half)));
}

/** `e^x · 2^shift`, for x from -170 to 170. */
function shiftedExp(x: Float, shift: number): Float {
  const { r, bits } = reduce(x, 2 * EXPONENT_BIAS + shift);
  return scaleWidely(fractionOf(r, EXP_TAIL).add(1).rounded(), bits);
}

/** Within 1.5 ULP. */
export const exp = (x: Float): Float => shiftedExp(x.clamp(-105, 89), 0);

/** A cheaper `exp`, within 3 ULP, for x ≤ 0 or NaN. */
export function expOfNonPositive(x: Float): Float {
  // At the bound the scale has no bits left, so masked logits give 0 without any slow subnormal arithmetic.
  const { r, bits } = reduce(x.atLeast(-(EXPONENT_BIAS + HEADROOM) * Math.LN2), EXPONENT_BIAS + HEADROOM);
  const lowered = QUICK_EXP.map((coefficient) => coefficient * 2 ** -HEADROOM);
  return polynomial(r, lowered).rounded().mul(powerOfTwo(bits));
}

/** Within 2 ULP. */
export function expm1(x: Float): Float {
  // Half of the scale is still finite where the result just is.
  const { r, bits } = reduce(x.clamp(-20, 89), EXPONENT_BIAS - 1);
  const half = powerOfTwo(bits);
  const fraction = fractionOf(r, EXPM1_TAIL);
  return unlessTiny(x, fraction.mulAdd(half, half.sub(0.5).rounded()).rounded().mul(2));
}

/** `1 / (1 + e^-x)`, within 4 ULP. */
export function sigmoid(x: Float): Float {
  // Both sides of the fraction are scaled down. At the lower bound the scale is infinite, and the result 0.
  const bounded = x.clamp(-(EXPONENT_BIAS + 1 + HEADROOM) * Math.LN2, 20);
  const { n, bits } = nearest(bounded, -Math.LOG2E, EXPONENT_BIAS - HEADROOM);
  const minusR = minusMultiple(bounded, n, [-LN2_HIGH, -LN2_LOW]);
  const mirrored = QUICK_EXP.map((coefficient, power) => coefficient * (-1) ** power);
  const one = float(2 ** -HEADROOM);
  return one.div(polynomial(minusR, mirrored).mulAdd(powerOfTwo(bits), one).rounded());
}

/** Within 4 ULP, and never beyond ±1. */
export function tanh(x: Float): Float {
  // The addition theorem for r + n · ln(2) / 2, whose second term has the tanh (2^n - 1) / (2^n + 1).
  const bounded = x.clamp(-10, 10);
  const { n, bits } = nearest(bounded, 2 * Math.LOG2E, EXPONENT_BIAS);
  const r = minusMultiple(bounded, n, [Math.LN2 / 2]);
  const t = polynomial(r.mul(r), TANH_SERIES).mul(r);
  const scale = powerOfTwo(bits);
  const [sum, difference] = [float(1).add(scale).rounded(), float(1).sub(scale).rounded()];
  return t
    .mul(sum)
    .sub(difference)
    .div(sum.sub(t.mul(difference)));
}

/** `e^|x| / 2`, which overflows later than `exp` does. */
const halfExp = (x: Float): Float => shiftedExp(x.abs().atMost(90), -1);

/** Within 2 ULP. */
export function sinh(x: Float): Float {
  const half = halfExp(x);
  const far = timesSignOf(half.sub(float(0.25).div(half)), x);
  return select(x.abs().lt(1), oddSeries(x, SINH_SERIES), far);
}

/** Within 2 ULP. */
export function cosh(x: Float): Float {
  const half = halfExp(x);
  return half.add(float(0.25).div(half));
}
