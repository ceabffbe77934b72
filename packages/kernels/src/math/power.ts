// x^y = e^(y · ln x). The exponent can be near 100, so it is carried in two floats.
import { type Float, select } from '../language';
import { LN2_HIGH, LN2_LOW, minusMultiple, nearest, polynomial } from './approximation';
import { bitsOf, EXPONENT_BIAS, halves, isFinite, isInf, isNaN, magnitudeBits, timesSignOf } from './bits';
import { EXP_TAIL, scaleWidely } from './exponential';
import { splitBinade } from './logarithm';

/** (2 atanh(s) - 2s) / s³ in s², for 2 atanh(s) within 2.5e-11 up to 0.172. */
const FINE_LOG_TAIL = [0.6666666, 0.40000972, 0.28498763, 0.24280103];

/** ln x to about 30 bits, as a half of 12 bits and the rest. `logarithm.ts` explains the names. */
function longLog(x: Float): [high: Float, low: Float] {
  const { k, f } = splitBinade(x);
  const divisor = f.add(2);
  const [sHigh] = halves(f.div(divisor));
  const twiceHigh = sHigh.add(sHigh);
  const remainder = halves(f).reduce(
    (rest, half) => rest.sub(sHigh.mul(half)).rounded(),
    f.sub(twiceHigh).rounded(),
  );
  const sLow = remainder.div(divisor);
  const s = sHigh.add(sLow);
  const square = s.mul(s);
  const tail = polynomial(square, FINE_LOG_TAIL).mul(square.mul(s)).rounded();

  const whole = k.mul(LN2_HIGH);
  const [high] = halves(whole.add(twiceHigh).add(tail));
  const missed = [twiceHigh, tail].reduce((sum, term) => sum.add(term).rounded(), whole.sub(high).rounded());
  return [high, missed.add(k.mulAdd(LN2_LOW, sLow.add(sLow)).rounded())];
}

/** e^(high + low), for |low| below 1 and |high| below 170. */
function expOfSum(high: Float, low: Float): Float {
  const { n, bits } = nearest(high.add(low), Math.LOG2E, 2 * EXPONENT_BIAS);
  const [rHigh, rLow] = [minusMultiple(high, n, [LN2_HIGH]), minusMultiple(low, n, [LN2_LOW])];
  const r = rHigh.add(rLow);
  const beyondHigh = polynomial(r, EXP_TAIL).mulAdd(r.mul(r), rLow).rounded();
  return scaleWidely(rHigh.add(beyondHigh).rounded().add(1), bits);
}

function powerOfPositive(x: Float, y: Float): Float {
  const [logHigh, logLow] = longLog(x);
  // Only a base of 1 has a finite result other than 0 beyond this.
  const bounded = y.clamp(-(2 ** 32), 2 ** 32);
  const [yHigh, yLow] = halves(bounded);
  const low = yLow.mulAdd(logHigh, bounded.mul(logLow));
  return expOfSum(yHigh.mul(logHigh).clamp(-120, 120), low.clamp(-1, 1));
}

/** Within 1 ULP while the result is near 1, and within 5 at the ends of the range. Special cases are C's. */
export function pow(x: Float, y: Float): Float {
  const isZero = magnitudeBits(x).eq(0);
  const limit = select(isZero.xor(y.lt(0)), 0, Infinity);
  const size = select(isZero.or(isInf(x)), limit, powerOfPositive(x.abs(), y));

  const isWhole = y.trunc().eq(y);
  const half = y.mul(0.5);
  const signed = select(isWhole.and(half.trunc().ne(half)), timesSignOf(size, x), size);
  const isUndefined = isNaN(x)
    .or(isNaN(y))
    .or(x.lt(0).and(isFinite(x)).and(isWhole.not()));
  const isOne = magnitudeBits(y).eq(0).or(bitsOf(x).eq(0x3f800000));
  return select(isOne, 1, select(isUndefined, NaN, signed));
}

/** `√(x² + y²)` within 1.5 ULP, scaled so that no square overflows or underflows. */
export function hypot(x: Float, y: Float): Float {
  const larger = x.abs().atLeast(y.abs());
  const scale = select(larger.gt(2 ** 50), 2 ** -90, select(larger.lt(2 ** -50), 2 ** 90, 1));
  const [a, b] = [x.mul(scale).rounded(), y.mul(scale).rounded()];
  return select(isInf(x).or(isInf(y)), Infinity, a.mulAdd(a, b.mul(b)).sqrt().div(scale));
}
