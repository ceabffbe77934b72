// A kernel gets the seed, not a key, so that a traced call without one draws afresh at every run.
import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import type { DataType } from '../../tensor/dtype';
import type { Rank, ShapeMap } from '../../tensor/rank';
import type { Shape } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import { finite } from '../arguments';

/** The same seed gives the same numbers, on every backend. Without one they are fresh. */
export type Seed = number | string;

export const seedAttr = attr
  .custom<Seed>('a number or a string', (seed) => typeof seed === 'number' || typeof seed === 'string')
  .optional();

const common = {
  shape: attr.ints(),
  seed: seedAttr,
  dtype: attr.oneOf(['float32', 'int32']).default('float32'),
};
const sampler = {
  inputs: {},
  outputs: oneOutput,
  infer: (_: unknown, { shape, dtype }: { shape: Shape; dtype: DataType }): TensorSpec => ({ shape, dtype }),
};

/** Samples that are spread evenly over [minval, maxval). */
export const RandomUniform = defineOp({
  ...sampler,
  name: 'RandomUniform',
  attrs: {
    ...common,
    dtype: attr.oneOf<DataType>(['float32', 'int32', 'bool']).default('float32'),
    minval: finite.default(0),
    maxval: finite.default(1),
  },
  infer(_, { shape, dtype, minval, maxval }) {
    const [low, end] = [Math.ceil(minval), Math.ceil(maxval)];
    if (dtype === 'int32' && !(-(2 ** 31) <= low && low < end && end <= 2 ** 31)) {
      fail(`[${minval}, ${maxval}) must hold a whole number, and none outside int32`);
    }
    if (Math.abs(Math.fround(maxval - minval)) === Infinity) {
      fail(`minval and maxval are ${minval} and ${maxval}, whose distance is beyond float32`);
    }
    return { shape, dtype };
  },
});

/**
 * Samples that are spread evenly from `minval` up to, and without, `maxval`. As int32 they are the whole
 * numbers in that range, and as bools they are true unless they round to 0.
 * @example randomUniform([2, 2], -1, 1).print(); // [[…, …], […, …]]
 */
export const randomUniform = publicOp(
  'randomUniform',
  <R extends Rank>(
    shape: Readonly<ShapeMap[R]>,
    minval = 0,
    maxval = 1,
    dtype?: DataType,
    seed?: Seed,
  ): Tensor<R> => RandomUniform.call({}, { shape, minval, maxval, dtype, seed }) as Tensor<R>,
);

/**
 * Whole numbers from `minval` up to, and without, `maxval`, all equally likely.
 * @example randomUniformInt([3], 1, 7).print(); // […, …, …]
 */
export const randomUniformInt = publicOp(
  'randomUniformInt',
  <R extends Rank>(shape: Readonly<ShapeMap[R]>, minval: number, maxval: number, seed?: Seed): Tensor<R> =>
    randomUniform<R>(shape, minval, maxval, 'int32', seed),
);

type SampleType = 'float32' | 'int32';

const normal = { ...sampler, attrs: { ...common, mean: finite.default(0), stdDev: finite.default(1) } };

/** Samples of a normal distribution. */
export const RandomNormal = defineOp({
  ...normal,
  name: 'RandomNormal',
});

/**
 * Samples of a normal distribution. As int32 they are rounded.
 * @example randomNormal([2, 2], 10, 3).print(); // [[…, …], […, …]]
 */
export const randomNormal = publicOp(
  'randomNormal',
  <R extends Rank>(
    shape: Readonly<ShapeMap[R]>,
    mean = 0,
    stdDev = 1,
    dtype?: SampleType,
    seed?: Seed,
  ): Tensor<R> => RandomNormal.call({}, { shape, mean, stdDev, dtype, seed }) as Tensor<R>,
);

/**
 * Samples of the normal distribution with mean 0 and standard deviation 1.
 * @example randomStandardNormal([2, 2]).print(); // [[…, …], […, …]]
 */
export const randomStandardNormal = publicOp(
  'randomStandardNormal',
  <R extends Rank>(shape: Readonly<ShapeMap[R]>, dtype?: SampleType, seed?: Seed): Tensor<R> =>
    randomNormal<R>(shape, 0, 1, dtype, seed),
);

/** Samples of a normal distribution without its tails. */
export const TruncatedNormal = defineOp({
  ...normal,
  name: 'TruncatedNormal',
});

/**
 * Samples of a normal distribution that lie within two standard deviations of its mean.
 * @example truncatedNormal([2, 2], 0, 0.02).print(); // [[…, …], […, …]]
 */
export const truncatedNormal = publicOp(
  'truncatedNormal',
  <R extends Rank>(
    shape: Readonly<ShapeMap[R]>,
    mean = 0,
    stdDev = 1,
    dtype?: SampleType,
    seed?: Seed,
  ): Tensor<R> => TruncatedNormal.call({}, { shape, mean, stdDev, dtype, seed }) as Tensor<R>,
);

/** Samples of a gamma distribution. */
export const RandomGamma = defineOp({
  ...sampler,
  name: 'RandomGamma',
  attrs: { ...common, alpha: finite.greaterThan(0), beta: finite.default(1).greaterThan(0) },
});

/**
 * Samples of the gamma distribution of shape `alpha` and rate `beta`, whose mean is `alpha / beta`.
 * @example randomGamma([2, 2], 3).print(); // [[…, …], […, …]]
 */
export const randomGamma = publicOp(
  'randomGamma',
  <R extends Rank>(
    shape: Readonly<ShapeMap[R]>,
    alpha: number,
    beta = 1,
    dtype?: SampleType,
    seed?: Seed,
  ): Tensor<R> => RandomGamma.call({}, { shape, alpha, beta, dtype, seed }) as Tensor<R>,
);
