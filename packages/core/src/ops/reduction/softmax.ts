import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { resolveAxis } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import { toFloat } from '../arguments';
import { exp, mul, sub } from '../elementwise';
import { sum } from './reduce';

function havingAxis(logits: TensorSpec, axis: number): TensorSpec {
  resolveAxis(axis, logits.shape.length);
  return logits;
}

/** Probabilities in proportion to the exponentials along an axis. */
export const Softmax = defineOp({
  name: 'Softmax',
  inputs: { logits: slot.float },
  outputs: oneOutput,
  attrs: { dim: attr.int().default(-1) },
  infer: ({ logits }, { dim }) => havingAxis(logits, dim),
  gradient: { logits: (dy, { y }, { dim }): Tensor => mul(y, sub(dy, sum(mul(dy, y), dim, true))) },
});

/**
 * Probabilities in proportion to `exp(logits)`, which sum to 1 along an axis.
 * @example softmax([0, Math.log(3)]).print(); // [0.25, 0.75]
 */
export const softmax = publicOp(
  'softmax',
  <T extends Tensor>(logits: TensorInput<T>, dim = -1): T =>
    Softmax.call({ logits: toTensor(logits, 'logits', 'float32') }, { dim }) as T,
);

/** The logarithm of Softmax. */
export const LogSoftmax = defineOp({
  name: 'LogSoftmax',
  inputs: { logits: slot.float },
  outputs: oneOutput,
  attrs: { axis: attr.int().default(-1) },
  infer: ({ logits }, { axis }) => havingAxis(logits, axis),
  gradient: { logits: (dy, { y }, { axis }): Tensor => sub(dy, mul(exp(y), sum(dy, axis, true))) },
});

/**
 * The logarithm of `softmax`, which stays finite where the probability is too small for float32.
 * @example logSoftmax([0, -1000]).print(); // [0, -1000]
 */
export const logSoftmax = publicOp(
  'logSoftmax',
  <T extends Tensor>(logits: TensorInput<T>, axis = -1): T =>
    LogSoftmax.call({ logits: toFloat(logits, 'logits') }, { axis }) as T,
);
