import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, optional, slot } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import type { TensorInput } from '../../tensor/make';
import type { Rank } from '../../tensor/rank';
import { checkRank, resolveAxes, sameShape, type Shape } from '../../tensor/shape';
import type { Tensor, Tensor1D, TensorSpec } from '../../tensor/tensor';
import { toFloat, toOptionalFloat } from '../arguments';
import { checkBroadcastsTo } from '../broadcasting';
import { add, mul, rsqrt, sub } from '../elementwise';
import { reshape } from '../views';
import type { Axes } from './factories';
import { moments } from './statistics';

const affine = { scale: optional(slot.float), offset: optional(slot.float) };

/** Standardises by a given mean and variance, then scales and offsets. */
export const FusedBatchNorm = defineOp({
  name: 'FusedBatchNorm',
  inputs: { x: slot.float, ...affine, mean: slot.float, variance: slot.float },
  outputs: oneOutput,
  attrs: { varianceEpsilon: attr.float().default(0.001) },
  infer({ x, scale, offset, mean, variance }) {
    checkBroadcastsTo('mean', mean.shape, x.shape);
    checkBroadcastsTo('variance', variance.shape, x.shape);
    if (scale) checkBroadcastsTo('scale', scale.shape, x.shape);
    if (offset) checkBroadcastsTo('offset', offset.shape, x.shape);
    return x;
  },
  decompose({ x, scale, offset, mean, variance }, { varianceEpsilon }): Tensor {
    const factor = rsqrt(add(variance, varianceEpsilon));
    const scaled = mul(sub(x, mean), scale ? mul(factor, scale) : factor);
    return offset ? add(scaled, offset) : scaled;
  },
});

type Statistic<R extends Rank> = TensorInput<Tensor<R> | Tensor1D>;

type BatchNorm<Ranks extends Rank> = <R extends Ranks>(
  x: TensorInput<Tensor<R>>,
  mean: Statistic<R>,
  variance: Statistic<R>,
  offset?: Statistic<R> | null,
  scale?: Statistic<R> | null,
  varianceEpsilon?: number,
) => Tensor<R>;

function batchNormOfRank<Ranks extends Rank>(rank?: number): BatchNorm<Ranks> {
  const normalize: BatchNorm<Rank> = (x, mean, variance, offset, scale, varianceEpsilon) => {
    const inputs = {
      x: toFloat(x, 'x'),
      mean: toFloat(mean, 'mean'),
      variance: toFloat(variance, 'variance'),
      offset: toOptionalFloat(offset, 'offset'),
      scale: toOptionalFloat(scale, 'scale'),
    };
    if (rank) checkRank('x', inputs.x.shape, rank);
    return FusedBatchNorm.call(inputs, { varianceEpsilon }) as never;
  };
  return publicOp(rank ? `batchNorm${rank}d` : 'batchNorm', normalize);
}

/**
 * `(x - mean) / sqrt(variance + varianceEpsilon) * scale + offset`. The others broadcast to `x`, so vectors
 * hold a value for each channel. `varianceEpsilon` is 0.001 unless given.
 * @example batchNorm([[3, 10]], [1, 4], [4, 9], undefined, undefined, 0).print(); // [[1, 2]]
 */
export const batchNorm = batchNormOfRank<Rank>();

/**
 * As `batchNorm`, for rank 2.
 * @example batchNorm2d([[3]], [1], [4], [10], [2], 0).print(); // [[12]]
 */
export const batchNorm2d = batchNormOfRank<Rank.R2>(2);

/**
 * As `batchNorm`, for rank 3.
 * @example batchNorm3d([[[3]]], [1], [4], [10], [2], 0).print(); // [[[12]]]
 */
export const batchNorm3d = batchNormOfRank<Rank.R3>(3);

/**
 * As `batchNorm`, for rank 4.
 * @example batchNorm4d([[[[3]]]], [1], [4], [10], [2], 0).print(); // [[[[12]]]]
 */
export const batchNorm4d = batchNormOfRank<Rank.R4>(4);

/** A parameter with the sizes of the normalised axes lies along them. Any other just broadcasts. */
function laidAlong(axes: number[], x: TensorSpec, { shape }: TensorSpec): Shape {
  const sizes = axes.map((axis) => x.shape[axis]);
  return sameShape(shape, sizes) ? x.shape.map((size, axis) => (axes.includes(axis) ? size : 1)) : shape;
}

/** Standardises along some axes, then scales and offsets. */
const LayerNorm = defineOp({
  name: 'LayerNorm',
  inputs: { x: slot.float, ...affine },
  outputs: oneOutput,
  attrs: { axis: attr.intOrInts().default(-1), epsilon: attr.float().default(1e-5).atLeast(0) },
  infer({ x, scale, offset }, { axis }) {
    const axes = resolveAxes(axis, x.shape.length);
    if (scale) checkBroadcastsTo('scale', laidAlong(axes, x, scale), x.shape);
    if (offset) checkBroadcastsTo('offset', laidAlong(axes, x, offset), x.shape);
    return x;
  },
  decompose({ x, scale, offset }, { axis, epsilon }): Tensor {
    const axes = resolveAxes(axis, x.rank);
    const [shift, factor] = [offset, scale].map((each) => each && reshape(each, laidAlong(axes, x, each)));
    // The moments of nothing are NaN, which would reach the gradient of `scale`.
    const { mean, variance } = x.size > 0 ? moments(x, axes, true) : { mean: 0, variance: 1 };
    return batchNorm(x, mean, variance, shift, factor, epsilon);
  },
});

/**
 * Brings `x` to a mean of 0 and a variance of 1 along some axes, then multiplies by `scale` and adds
 * `offset`. These have the sizes of those axes, or else broadcast to `x`.
 * @example layerNorm([[1, 3]], [2, 2], [10, 10], -1, 0).print(); // [[8, 12]]
 */
export const layerNorm = publicOp(
  'layerNorm',
  <T extends Tensor>(
    x: TensorInput<T>,
    scale?: TensorInput | null,
    offset?: TensorInput | null,
    axis: Axes = -1,
    epsilon = 1e-5,
  ): T =>
    LayerNorm.call(
      {
        x: toFloat(x, 'x'),
        scale: toOptionalFloat(scale, 'scale'),
        offset: toOptionalFloat(offset, 'offset'),
      },
      { axis, epsilon },
    ) as T,
);
