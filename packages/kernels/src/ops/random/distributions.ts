import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { RandomGamma, RandomNormal, RandomUniform, TruncatedNormal } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { bool, float, type Float, type Int, int, local, loop, select, type Uint, when } from '../../language';
import { cos, exp, log } from '../../math';
import { polynomial } from '../../math/approximation';
import { param, portable } from '../../portable';
import { belowOne, betweenZeroAndOne, keyOf, wordsAt } from './philox';

type Sampler = (output: TensorSpec, seed: number | string | undefined, parameters: number[]) => Tensor;

/** A kernel that turns an element's random words into a float, which is rounded for any other dtype. */
function sampler(
  name: string,
  sample: (words: (attempt?: Int) => Uint[], parameters: Float[]) => Float,
): Sampler {
  const draw = portable(
    name,
    { key: param.ints, parameters: param.list(param.float) },
    ({ key, parameters }, { at: [i], dtype }) => {
      const value = sample((attempt) => wordsAt(key, i, attempt), parameters);
      return dtype === 'float32' ? value : value.round();
    },
  );
  return (output, seed, parameters) =>
    draw(output, { key: keyOf(seed), parameters }, [sizeFromShape(output.shape)]);
}

// The product is rounded on its own, so that every device gives the same bits.
const uniform = sampler('randomUniform', (words, [start, span, greatest]) =>
  belowOne(words()[0]).mul(span).rounded().add(start).atMost(greatest),
);

/** The float32 just below a bound. Rounding could otherwise give the bound itself. */
function floatBelow(bound: number): number {
  const value = Float32Array.of(bound);
  if (value[0] === 0) return -(2 ** -149);
  new Int32Array(value.buffer)[0] -= Math.sign(bound);
  return value[0];
}

/** Scales 64 random bits by the count, which leaves a bias below 2⁻³². A count of 0 stands for 2³². */
const uniformInt = portable(
  'randomUniformInt',
  { key: param.ints, low: param.int, count: param.int },
  ({ key, low, count }, { at: [i] }) => {
    const [upper, lower] = wordsAt(key, i);
    const scale = count.bitsAs('uint32');
    const middle = upper.mul(scale);
    const carry = middle.add(lower.mulHigh(scale)).lt(middle).to('uint32');
    return select(count.eq(0), upper, upper.mulHigh(scale).add(carry)).bitsAs('int32').add(low);
  },
);

/** The Box-Muller transform. */
function standardNormal([radius, angle]: Uint[]): Float {
  return log(betweenZeroAndOne(radius))
    .mul(-2)
    .sqrt()
    .mul(
      cos(
        belowOne(angle)
          .sub(0.5)
          .mul(2 * Math.PI),
      ),
    );
}

const normal = sampler('randomNormal', (words, [mean, deviation]) =>
  standardNormal(words()).mulAdd(deviation, mean),
);

/** The share of a normal distribution that lies within two standard deviations. */
const WITHIN_TWO = 0.9544997361036416;
/** √2 · erfinv(t) / t as a polynomial in -log(1 - t²): a least-squares fit up to WITHIN_TWO. */
const QUANTILE = [
  1.2533141, 0.32811839, 0.0163226116, -3.27391474e-3, -2.1815478e-4, 9.16479547e-5, -6.49709051e-6,
];

// Inverting the distribution takes no retries, and leaves no threshold on which devices could part ways.
const truncated = sampler('truncatedNormal', (words, [mean, deviation, least, greatest]) => {
  const t = betweenZeroAndOne(words()[0])
    .sub(0.5)
    .mul(2 * WITHIN_TWO);
  const w = log(float(1).sub(t).mul(t.add(1))).neg();
  return polynomial(w, QUANTILE).mul(t).mulAdd(deviation, mean).clamp(least, greatest);
});

/** At least 95% of attempts succeed, so fewer than one element in 10¹⁰ uses them all up. */
const GAMMA_ATTEMPTS = 8;

/** "A Simple Method for Generating Gamma Variables" (Marsaglia and Tsang, 2000), with their names. */
const gamma = sampler('randomGamma', (words, [d, c, boost, scale]) => {
  const [sample, pending] = [local(d), local(bool(true))];
  loop(GAMMA_ATTEMPTS, (attempt) =>
    when(pending.get(), () => {
      const drawn = words(attempt);
      const x = standardNormal(drawn);
      const root = x.mulAdd(c, 1);
      const v = root.mul(root).mul(root);
      const bound = float(1)
        .sub(v)
        .add(log(v.atLeast(2 ** -126)))
        .mulAdd(d, x.mul(x).mul(0.5));
      const accepted = root.gt(0).and(log(betweenZeroAndOne(drawn[2])).lt(bound));
      sample.set(select(accepted, d.mul(v), d));
      pending.set(accepted.not());
    }),
  );
  const shrink = exp(log(betweenZeroAndOne(words(int(0))[3])).mul(boost));
  return sample.get().mul(shrink).mul(scale);
});

defineKernel(RandomUniform, (_, { minval, maxval, dtype, seed }, output) => {
  if (dtype === 'int32') {
    const low = Math.ceil(minval);
    const args = { key: keyOf(seed), low, count: (Math.ceil(maxval) - low) | 0 };
    return uniformInt(output, args, [sizeFromShape(output.shape)]);
  }
  return uniform(output, seed, [minval, maxval - minval, Math.max(minval, floatBelow(maxval))]);
});

defineKernel(RandomNormal, (_, { mean, stdDev, seed }, output) => normal(output, seed, [mean, stdDev]));

defineKernel(TruncatedNormal, (_, { mean, stdDev, dtype, seed }, output) => {
  const [least, greatest] = [-2, 2].map((side) => mean + side * Math.abs(stdDev));
  const whole = [Math.ceil(least), Math.floor(greatest)];
  const bounds = dtype === 'int32' && whole[0] <= whole[1] ? whole : [least, greatest];
  return truncated(output, seed, [mean, stdDev, ...bounds]);
});

defineKernel(RandomGamma, (_, { alpha, beta, seed }, output) => {
  // A shape below 1 is sampled as `alpha + 1`, and then shrunk.
  const d = (alpha < 1 ? alpha + 1 : alpha) - 1 / 3;
  return gamma(output, seed, [d, 1 / Math.sqrt(9 * d), alpha < 1 ? 1 / alpha : 0, 1 / beta]);
});
