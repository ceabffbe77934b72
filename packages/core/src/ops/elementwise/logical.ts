import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { broadcastShapes } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { gradientFor } from '../broadcasting';
import { commonDataType } from '../data-types';
import { movesData } from '../lowering';
import { notEqual } from './comparison';
import { type BinaryOp, binaryOp, type UnaryOp, unaryOp } from './factories';

const onBools = { takes: slot.bool, plainAs: 'bool', gradient: null } as const;

/**
 * The opposite of each bool.
 * @example logicalNot([true, false]).print(); // [false, true]
 */
export const logicalNot: UnaryOp = unaryOp('logicalNot', {
  ...onBools,
});

/**
 * Whether both are true, with broadcasting.
 * @example logicalAnd([true, false], true).print(); // [true, false]
 */
export const logicalAnd: BinaryOp = binaryOp('logicalAnd', {
  ...onBools,
});

/**
 * Whether either is true, with broadcasting.
 * @example logicalOr([true, false], false).print(); // [true, false]
 */
export const logicalOr: BinaryOp = binaryOp('logicalOr', {
  ...onBools,
});

/**
 * Whether just one of the two is true, with broadcasting.
 * @example logicalXor([true, false], true).print(); // [false, true]
 */
export const logicalXor: BinaryOp = binaryOp('logicalXor', {
  ...onBools,
  decompose: (a, b) => notEqual(a, b),
});

/**
 * The bits that two int32 have in common, with broadcasting.
 * @example bitwiseAnd([5, 6], 3).print(); // [1, 2]
 */
export const bitwiseAnd: BinaryOp = binaryOp('bitwiseAnd', {
  takes: slot.int,
  plainAs: 'int32',
  gradient: null,
});

/** The elements of t where the condition holds, and those of e elsewhere. */
export const Select = defineOp({
  name: 'Select',
  inputs: { condition: slot.bool, t: slot.any, e: slot.any },
  outputs: oneOutput,
  infer: ({ condition, t, e }) => ({
    shape: broadcastShapes(condition.shape, broadcastShapes(t.shape, e.shape)),
    dtype: commonDataType(t, e),
  }),
  ...movesData('t', 'e'),
  gradient: {
    t: (dy, { condition, t }): Tensor => gradientFor(t, where(condition, dy, 0)),
    e: (dy, { condition, e }): Tensor => gradientFor(e, where(condition, 0, dy)),
  },
});

/**
 * The elements of `a` where `condition` is true, and those of `b` elsewhere. All three broadcast.
 * @example where([true, false], [1, 2], 0).print(); // [1, 0]
 */
export const where = publicOp(
  'where',
  <T extends Tensor>(condition: TensorInput, a: TensorInput<T>, b: TensorInput<T>): T => {
    return Select.call({
      condition: toTensor(condition, 'condition', 'bool'),
      t: toTensor(a, 'a'),
      e: toTensor(b, 'b'),
    }) as T;
  },
);
