import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Tensor } from '../../tensor/tensor';
import { fill } from '../creation/fill';
import type { UnaryOp } from './factories';

/** Zeros in the shape and dtype of x. */
const ZerosLike = defineOp({
  name: 'ZerosLike',
  inputs: { x: slot.any },
  outputs: oneOutput,
  infer: ({ x }) => x,
  decompose: ({ x }) => fill([...x.shape], x.dtype === 'string' ? '' : 0, x.dtype),
  gradient: {},
});

/**
 * Zeros, or empty strings, in the shape and dtype of `x`.
 * @example zerosLike([3, 4]).print(); // [0, 0]
 */
export const zerosLike: UnaryOp = publicOp('zerosLike', <T extends Tensor>(x: TensorInput<T>): T => {
  return ZerosLike.call({ x: toTensor(x, 'x') }) as T;
});

/** Ones in the shape and dtype of x. */
const OnesLike = defineOp({
  name: 'OnesLike',
  inputs: { x: slot.numeric },
  outputs: oneOutput,
  infer: ({ x }) => x,
  decompose: ({ x }) => fill([...x.shape], 1, x.dtype),
  gradient: {},
});

/**
 * Ones in the shape and dtype of `x`.
 * @example onesLike([3, 4]).print(); // [1, 1]
 */
export const onesLike: UnaryOp = publicOp('onesLike', <T extends Tensor>(x: TensorInput<T>): T => {
  return OnesLike.call({ x: toTensor(x, 'x') }) as T;
});
