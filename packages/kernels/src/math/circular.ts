// The trigonometric functions and their inverses.
import { type Float, float, select } from '../language';
import { oddSeries, polynomial, sumAndError } from './approximation';
import { countsAsZero, fromBits, halves, hasMinusSign, isInf, isNaN, timesSignOf } from './bits';
import { quarterTurns } from './quarter-turns';

/** Up to π/4, these three are within 4.2e-9, 1.2e-10 and 1.8e-8. */
const SIN_SERIES = [-0.16666654, 0.008332106, -0.00019507846];
const COS_SERIES = [-0.5, 0.041666646, -0.0013887308, 2.4432105e-5];
const TAN_SERIES = [0.33333153, 0.1333892, 0.053400766, 0.024468992, 0.0030558293, 0.009424246];
/** Within 4.9e-9 up to 1/2. */
const ASIN_SERIES = [0.16666752, 0.074953094, 0.04546915, 0.024184778, 0.042158306];
/** Within 1.7e-8 up to 1. */
const ATAN_SERIES = [
  -0.33333153, 0.19993769, -0.14211024, 0.10665893, -0.075519934, 0.043209426, -0.01636652, 0.0029203598,
];

/** sin(|x| + lead · π/2). */
function wave(x: Float, lead: number): Float {
  const { turns, rest, lost } = quarterTurns(x.abs());
  const square = rest.mul(rest);
  const sine = rest.add(polynomial(square, SIN_SERIES).mulAdd(square.mul(rest), lost).rounded());
  const cosine = polynomial(square, COS_SERIES).mul(square).sub(rest.mul(lost)).rounded().add(1);
  const quadrant = turns.add(lead);
  return timesSignOf(select(quadrant.and(1).eq(0), sine, cosine), fromBits(quadrant.shl(30)));
}

/** Within 1.5 ULP, for every float. */
export const sin = (x: Float): Float => timesSignOf(wave(x, 0), x);

/** Within 1.5 ULP, for every float. */
export const cos = (x: Float): Float => wave(x, 1);

/** Within 2 ULP, for every float. Near its poles, where an ULP is large, it is all but correctly rounded. */
export function tan(x: Float): Float {
  const { turns, rest, lost } = quarterTurns(x.abs());
  const square = rest.mul(rest);
  const beyondRest = polynomial(square, TAN_SERIES).mulAdd(rest, lost).mulAdd(square, lost);
  const [t, error] = sumAndError(rest, beyondRest.rounded());
  return timesSignOf(select(turns.and(1).eq(0), t, minusReciprocal(t, error)), x);
}

/** `-1 / (x + correction)`: 12 bits of it, and one step of Newton's method whose residual is exact. */
function minusReciprocal(x: Float, correction: Float): Float {
  const rough = float(-1).div(x);
  const [[guess], [high, low]] = [halves(rough), halves(x)];
  const residual = guess.mulAdd(low.add(correction).rounded(), guess.mulAdd(high, 1).rounded());
  return rough.mulAdd(residual, guess);
}

/** `angle - x`, with the part of `angle` that a float32 cannot hold taken into account. */
function subtractFrom(angle: number, x: Float): Float {
  return float(angle).sub(x.sub(angle - Math.fround(angle)).rounded());
}

/** asin |x| up to 1/2, and beyond that acos |x|, from the sine of half of it. */
function arc(size: Float): Float {
  const isFar = size.gt(0.5);
  const angle = oddSeries(select(isFar, size.mulAdd(-0.5, 0.5).sqrt(), size), ASIN_SERIES);
  return select(isFar, angle.add(angle), angle);
}

/** Within 3 ULP. */
export function asin(x: Float): Float {
  const size = x.abs();
  const angle = arc(size);
  return timesSignOf(select(size.gt(0.5), subtractFrom(Math.PI / 2, angle), angle), x);
}

/** Within 2 ULP. */
export function acos(x: Float): Float {
  const angle = arc(x.abs());
  const near = subtractFrom(Math.PI / 2, timesSignOf(angle, x));
  return select(x.gt(0.5), angle, select(x.lt(-0.5), subtractFrom(Math.PI, angle), near));
}

/** The angle of a point in the first quadrant, from its smaller coordinate over its larger. */
function slopeAngle(y: Float, x: Float): Float {
  const angle = oddSeries(y.atMost(x).div(y.atLeast(x)), ATAN_SERIES);
  return select(y.gt(x), subtractFrom(Math.PI / 2, angle), angle);
}

/** Within 2 ULP. */
export const atan = (x: Float): Float => timesSignOf(slopeAngle(x.abs(), float(1)), x);

/** Within 3 ULP. */
export function atan2(y: Float, x: Float): Float {
  const finite = select(countsAsZero(y), 0, slopeAngle(y.abs(), x.abs()));
  const angle = select(isInf(x).and(isInf(y)), Math.PI / 4, finite);
  return select(isNaN(x), NaN, timesSignOf(select(hasMinusSign(x), subtractFrom(Math.PI, angle), angle), y));
}
