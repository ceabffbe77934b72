// Takes the multiples of π/2 out of an angle.
import { type Float, float, type Int, local, select, type Uint, uint, when } from '../language';
import { nearest, sumAndError } from './approximation';
import { EXPONENT_BIAS, isFinite, powerOfTwo, unpack } from './bits';

/** An angle as `turns · π/2 + rest`, with |rest| ≤ π/4. Only the last two bits of `turns` count. */
export interface Reduced {
  readonly turns: Int;
  readonly rest: Float;
  /** What `rest` lost by being rounded. */
  readonly lost: Float;
}

/** π/2 within 2e-21. The first three have 12 bits, and so serve up to 2¹² turns. */
const HALF_PI_PIECES = [1.57080078125, -4.453584551811218e-6, -8.706138032721356e-10, 6.223371969669989e-14];
const LARGEST_FOR_PIECES = 6400;

/** 2/π in words of 32 bits, starting with its whole part. */
const TWO_OVER_PI = [0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab];
/** π/4 · 2³². */
const QUARTER_PI = 0xc90fdaa2;

/** The upper word of the pair after a shift to the left by 0 to 31 bits. */
const shiftPair = (high: Uint, low: Uint, count: Uint): Uint =>
  high.shl(count).or(low.shr(1).shr(count.xor(31)));

/** 96 bits of `TWO_OVER_PI`, from a bit in its first five words. */
function windowAt(bit: Uint): Uint[] {
  const word = bit.shr(5);
  const isFirst = [0, 1, 2, 3].map((candidate) => word.eq(candidate));
  const words = [0, 1, 2, 3].map((i) =>
    isFirst.reduce((other, is, first) => select(is, TWO_OVER_PI[first + i], other), uint(TWO_OVER_PI[4 + i])),
  );
  return [0, 1, 2].map((i) => shiftPair(words[i], words[i + 1], bit.and(31)));
}

/**
 * Payne and Hanek's method: x · 2/π modulo 4, in fixed point with 62 bits of fraction. Bits of 2/π before
 * the window only add whole circles. No float is within 2⁻³⁰ of a quarter turn, so 32 good bits are left.
 */
function reduceHuge(x: Float): Reduced {
  const { significand, exponent } = unpack(x);
  const factor = significand.bitsAs('uint32');
  const [first, second, third] = windowAt(exponent.sub(120).bitsAs('uint32'));
  const spill = factor.mulHigh(third);
  const low = factor.mul(second).add(spill);
  const high = factor.mul(first).add(factor.mulHigh(second)).add(low.lt(spill).to('uint32'));

  // From half a turn on, the next turn is the nearer one, and the fraction's complement is the distance to it.
  const fraction = shiftPair(high, low, uint(2));
  const complement = fraction.bitsAs('int32').shr(31).bitsAs('uint32');
  const distance = fraction.xor(complement);
  const zeros = distance.or(1).leadingZeros();
  const radians = shiftPair(distance, low.shl(2).xor(complement), zeros).mulHigh(QUARTER_PI);
  const unit = powerOfTwo(
    uint(EXPONENT_BIAS - 31)
      .sub(zeros)
      .bitsAs('int32'),
  );
  const signedUnit = select(isFinite(x), select(complement.eq(0), unit, unit.neg()), NaN);
  const rest = radians.to('float32');
  const lost = radians.sub(rest.to('uint32')).bitsAs('int32').to('float32');
  return {
    turns: high.shr(30).sub(complement).bitsAs('int32'),
    rest: rest.mul(signedUnit),
    lost: lost.mul(signedUnit),
  };
}

function reduceByPieces(x: Float): Reduced {
  const { n, bits } = nearest(x, 2 / Math.PI);
  const [first, ...others] = HALF_PI_PIECES;
  let [rest, lost] = [n.mulAdd(-first, x).rounded(), float(0)];
  for (const piece of others) {
    const [next, error] = sumAndError(rest, n.mul(-piece).rounded());
    [rest, lost] = [next, lost.add(error)];
  }
  return { turns: bits, rest, lost };
}

/** For an angle without a minus sign. */
export function quarterTurns(x: Float): Reduced {
  const usual = reduceByPieces(x);
  const [turns, rest, lost] = [local(usual.turns), local(usual.rest), local(usual.lost)];
  when(x.gt(LARGEST_FOR_PIECES), () => {
    const huge = reduceHuge(x);
    turns.set(huge.turns);
    rest.set(huge.rest);
    lost.set(huge.lost);
  });
  return { turns: turns.get(), rest: rest.get(), lost: lost.get() };
}
