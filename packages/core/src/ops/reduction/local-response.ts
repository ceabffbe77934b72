import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import type { AttrValues } from '../../definition/types';
import { publicOp } from '../../engine/public-op';
import type { TensorInput } from '../../tensor/make';
import { checkRank, checkShapeLike } from '../../tensor/shape';
import type { Tensor, Tensor3D, Tensor4D, TensorSpec } from '../../tensor/tensor';
import { toFloat } from '../arguments';
import { add, div, mul, pow, square } from '../elementwise';

const attrs = {
  depthRadius: attr.int().default(5).atLeast(0),
  bias: attr.float().default(1),
  alpha: attr.float().default(1),
  beta: attr.float().default(0.5),
};

function images({ x }: { x: TensorSpec }): TensorSpec {
  checkRank('x', x.shape, 3, 4);
  return x;
}

/** For each channel, the sum of those that are at most depthRadius away. */
export const NearbyChannelSum = defineOp({
  name: 'NearbyChannelSum',
  inputs: { x: slot.float },
  outputs: oneOutput,
  attrs: { depthRadius: attrs.depthRadius },
  infer: images,
  gradient: { x: (dy, _, { depthRadius }): Tensor => nearbySum(dy, depthRadius) },
});

function nearbySum(x: Tensor, depthRadius: number): Tensor {
  return NearbyChannelSum.call({ x }, { depthRadius });
}

function energy(x: Tensor, { depthRadius, bias, alpha }: AttrValues<typeof attrs>): Tensor {
  return add(mul(nearbySum(square(x), depthRadius), alpha), bias);
}

/** The gradient of LRN. */
const LRNGrad = defineOp({
  name: 'LRNGrad',
  inputs: { x: slot.float, y: slot.float, dy: slot.float },
  outputs: { dx: {} },
  attrs,
  infer({ x, y, dy }) {
    checkShapeLike('y', y.shape, 'x', x.shape);
    checkShapeLike('dy', dy.shape, 'x', x.shape);
    return images({ x });
  },
  decompose({ x, y, dy }, options): Tensor {
    const { depthRadius, alpha, beta } = options;
    const base = energy(x, options);
    const viaNeighbours = mul(x, nearbySum(div(mul(dy, y), base), depthRadius));
    return add(mul(dy, pow(base, -beta)), mul(viaNeighbours, -2 * alpha * beta));
  },
});

/** Damps each channel by the energy of those around it. */
const LRN = defineOp({
  name: 'LRN',
  inputs: { x: slot.float },
  outputs: oneOutput,
  attrs,
  infer: images,
  decompose: ({ x }, options): Tensor => mul(x, pow(energy(x, options), -options.beta)),
  gradient: { x: (dy, { x, y }, options): Tensor => LRNGrad.call({ x, y, dy }, options) },
});

/**
 * Divides each channel of an image, or of a batch of them, by `(bias + alpha * s) ** beta`, where `s` is the
 * sum of the squares of the channels that are at most `depthRadius` away.
 * @example localResponseNormalization([[[3, 4]]], 1, 0).print(); // [[[0.6, 0.8]]]
 */
export const localResponseNormalization = publicOp(
  'localResponseNormalization',
  <T extends Tensor3D | Tensor4D>(x: TensorInput<T>, depthRadius = 5, bias = 1, alpha = 1, beta = 0.5): T =>
    LRN.call({ x: toFloat(x, 'x') }, { depthRadius, bias, alpha, beta }) as T,
);
