import {
  type Bool,
  bool,
  type Float,
  float,
  fold,
  guarded,
  type Int,
  select,
  type Value,
} from '../../language';
import {
  countsAsZero,
  EXPONENT_BIAS,
  FRACTION_WIDTH,
  isFinite,
  isNaN,
  magnitudeBits,
  timesSignOf,
  unpack,
} from '../../math/bits';
import { scaleWidely } from '../../math/exponential';
import { binary, binaryByType, floatMap } from './factories';

/** How far a significand can be shifted within 32 bits. */
const SPARE_BITS = 8;

/** Whether a division that left this remainder went up when it truncated. */
function roundedUp(remainder: Value, divisor: Value): Bool {
  return remainder.ne(0).and(remainder.lt(0).xor(divisor.lt(0)));
}

function floored<T extends 'float32' | 'int32'>(remainder: Value<T>, divisor: Value<T>): Value<T> {
  return select(roundedUp(remainder, divisor), remainder.add(divisor), remainder);
}

const intFloorDiv = (a: Int, b: Int): Int => a.div(b).sub(roundedUp(a.rem(b), b).to('int32'));

/** For |a| ≥ |b|, the remainder in last places of `b`: a long division of the significands. */
function remainderUnits(a: Float, b: Float): Int {
  const [dividend, divisor] = [unpack(a), unpack(b)];
  const modulus = divisor.significand.bitsAs('uint32');
  const gap = dividend.exponent.sub(divisor.exponent);
  const units = fold(
    { to: gap.max(1), step: SPARE_BITS },
    dividend.significand.bitsAs('uint32'),
    (rest, done) => rest.shl(gap.sub(done).min(SPARE_BITS).bitsAs('uint32')).rem(modulus),
  );
  return units.bitsAs('int32');
}

/** The remainder with the sign of `a`, exactly. */
function floatRemainder(a: Float, b: Float): Float {
  const divisor = unpack(b);
  const size = scaleWidely(
    remainderUnits(a, b).to('float32'),
    divisor.exponent.add(EXPONENT_BIAS - FRACTION_WIDTH),
  );
  const isUndefined = isFinite(a).not().or(isNaN(b)).or(divisor.significand.eq(0));
  return select(isUndefined, NaN, select(magnitudeBits(a).lt(magnitudeBits(b)), a, timesSignOf(size, a)));
}

/** A GPU's quotient may fall a few places short, and 6 / 3 must not come to 1 by that. */
function floatFloorDiv(a: Float, b: Float): Float {
  const quotient = a.div(b);
  const above = quotient.ceil();
  const places = magnitudeBits(above).sub(magnitudeBits(quotient)).abs();
  const isClose = places
    .gt(0)
    .and(places.le(4))
    .and(magnitudeBits(a).ge(magnitudeBits(b)));
  // As a float, a remainder may be subnormal, and so count as zero.
  const isExact = guarded(isClose, () => remainderUnits(a, b).eq(0), bool(false));
  return select(isExact, above, quotient.floor());
}

floatMap('Reciprocal', (x) => float(1).div(x));
binary('RealDiv', (a, b) => a.div(b));
binaryByType('DivNoNan', (a, b) => select(countsAsZero(b), 0, a.div(b)), intFloorDiv);
binaryByType('FloorDiv', floatFloorDiv, intFloorDiv);

binaryByType(
  'Mod',
  (a, b) => floored(floatRemainder(a, b), b),
  (a, b) => floored(a.rem(b), b),
);
