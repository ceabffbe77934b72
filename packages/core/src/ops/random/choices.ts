import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { describeValue, fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { checkDataType } from '../../tensor/dtype';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Tensor, Tensor1D, Tensor2D } from '../../tensor/tensor';
import { toFloat } from '../arguments';
import { checkBroadcastsTo } from '../broadcasting';
import { greaterEqual, mul, where } from '../elementwise';
import { clone } from '../views';
import { randomUniform, type Seed, seedAttr } from './distributions';

/** Outcomes drawn by their weights. */
export const Multinomial = defineOp({
  name: 'Multinomial',
  inputs: { logits: slot.float },
  outputs: oneOutput,
  attrs: { numSamples: attr.int().atLeast(0), seed: seedAttr, normalized: attr.bool().default(false) },
  infer({ logits: { shape } }, { numSamples }) {
    if (shape.length > 2 || (shape.at(-1) ?? 0) < 2) {
      fail(`logits must be a vector or a matrix of at least 2 outcomes, but has shape [${shape}]`);
    }
    return { shape: shape.with(-1, numSamples), dtype: 'int32' };
  },
  gradient: {},
});

/**
 * Draws outcomes with the probabilities `softmax(logits)`, for a vector or for each row of a matrix. With
 * `normalized`, the logits are the probabilities themselves. An outcome without any is never drawn.
 * @example multinomial([0, 1], 3, undefined, true).print(); // [1, 1, 1]
 */
export const multinomial = publicOp(
  'multinomial',
  (
    logits: TensorInput<Tensor1D | Tensor2D>,
    numSamples: number,
    seed?: Seed,
    normalized = false,
  ): Tensor1D | Tensor2D =>
    Multinomial.call({ logits: toFloat(logits, 'logits') }, { numSamples, seed, normalized }) as Tensor1D,
);

const RATE = attr.float().atLeast(0).lessThan(1);

/**
 * Sets elements to 0 with the probability `rate`, and scales the others so that the expected value stays.
 * One choice is made for each position of `noiseShape`, which broadcasts to `x`; a `null` in it is `x`'s size.
 * @example dropout([1, 2, 3, 4], 0.5).print(); // […, …, …, …]
 */
export const dropout = publicOp(
  'dropout',
  (x: TensorInput, rate: number, noiseShape?: readonly (number | null)[] | null, seed?: Seed): Tensor => {
    const values = toTensor(x, 'x', 'float32');
    checkDataType('x', values.dtype, ['float32']);
    RATE.check('rate', rate);
    const given = noiseShape ?? values.shape;
    if (!Array.isArray(given)) fail(`noiseShape must be a list of sizes, but is ${describeValue(given)}`);
    const shape = given.map((size, axis) => size ?? values.shape.at(axis - given.length));
    checkBroadcastsTo('noiseShape', shape, values.shape);
    if (rate === 0) return clone(values);
    const kept = greaterEqual(randomUniform(shape, 0, 1, 'float32', seed), rate);
    return where(kept, mul(values, 1 / (1 - rate)), 0);
  },
);
