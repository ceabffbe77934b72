import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { list, oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { checkDataType } from '../../tensor/dtype';
import { type TensorInput, toTensor, toTensors } from '../../tensor/make';
import { checkShapeLike, resolveAxis, type Shape } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import { commonDataType, withDataType } from '../data-types';
import { checkAmount, MAX_TENSORS } from '../limits';
import { movesData } from '../lowering';

const alongAxis = { axis: attr.int().default(0) };
const manyOutputs = { ys: list({}) };

/** The first of the pieces, all of which must have its dtype. */
function firstPiece(xs: readonly TensorSpec[]): TensorSpec {
  const first = xs[0] ?? fail('expected at least one tensor');
  for (const { dtype } of xs) {
    checkDataType('each tensor', dtype, [first.dtype]);
  }
  return first;
}

/** Tensors joined along one of their axes. */
export const Concat = defineOp({
  name: 'Concat',
  inputs: { xs: list(slot.any) },
  outputs: oneOutput,
  attrs: alongAxis,
  infer({ xs }, attrs) {
    const first = firstPiece(xs);
    const rank = first.shape.length;
    const axis = resolveAxis(attrs.axis, rank);
    let length = 0;
    for (const { shape } of xs) {
      if (shape.length !== rank || shape.some((size, i) => i !== axis && size !== first.shape[i])) {
        fail(`shapes [${first.shape}] and [${shape}] may differ only along axis ${axis}`);
      }
      length += shape[axis];
    }
    return { shape: first.shape.with(axis, length), dtype: first.dtype };
  },
  gradient: {
    xs: (dy, { xs }, { axis }): Tensor[] =>
      split(
        dy,
        xs.map(({ shape }) => shape.at(axis) as number),
        axis,
      ),
  },
  ...movesData('xs'),
});

/**
 * Joins tensors along an axis that they have. The result has the dtype that holds all their values.
 * @example concat([[1, 2], [3]]).print(); // [1, 2, 3]
 */
export const concat = publicOp(
  'concat',
  <T extends Tensor>(tensors: readonly TensorInput<T>[], axis?: number): T => {
    const xs: Tensor[] = toTensors(tensors, 'tensors');
    const widest = xs.reduce((a, b) => (commonDataType(a, b) === a.dtype ? a : b), xs[0]);
    return Concat.call({ xs: xs.map((x) => withDataType(x, widest.dtype)) }, { axis }) as T;
  },
);

function splitSizes(length: number, splits: number | readonly number[]): Shape {
  if (typeof splits === 'number') {
    if (splits < 1 || length % splits !== 0) fail(`an axis of ${length} has no ${splits} equal parts`);
    checkAmount(splits, MAX_TENSORS, 'tensors');
    return new Array<number>(splits).fill(length / splits);
  }
  const open = splits.indexOf(-1);
  const rest = splits.reduce((left, size, i) => (i === open ? left : left - size), length);
  if (open !== splits.lastIndexOf(-1) || rest < 0 || (open < 0 && rest > 0)) {
    fail(`the sizes must add up to ${length}, with at most one -1, but are [${splits}]`);
  }
  return open < 0 ? splits : splits.with(open, rest);
}

/** A tensor cut into pieces along one axis. */
export const SplitV = defineOp({
  name: 'SplitV',
  inputs: { x: slot.any },
  outputs: manyOutputs,
  attrs: { numOrSizeSplits: attr.intOrInts().atLeast(-1), ...alongAxis },
  infer({ x: { shape, dtype } }, attrs) {
    const axis = resolveAxis(attrs.axis, shape.length);
    return splitSizes(shape[axis], attrs.numOrSizeSplits).map((size) => ({
      shape: shape.with(axis, size),
      dtype,
    }));
  },
  gradient: { x: (dys, _, { axis }): Tensor => concat(dys, axis) },
  ...movesData('x'),
});

/**
 * Cuts a tensor along an axis, into a number of equal pieces or into pieces of the given sizes. One size may
 * be -1, and takes what is left.
 * @example split([1, 2, 3], [1, -1])[1].print(); // [2, 3]
 */
export const split = publicOp(
  'split',
  <T extends Tensor>(x: TensorInput, numOrSizeSplits: number | readonly number[], axis?: number): T[] =>
    SplitV.call({ x: toTensor(x, 'x') }, { numOrSizeSplits, axis }) as T[],
);

/** Tensors of one shape joined along a new axis. */
export const Pack = defineOp({
  name: 'Pack',
  inputs: { xs: list(slot.any) },
  outputs: oneOutput,
  attrs: alongAxis,
  infer({ xs }, { axis }) {
    const { shape, dtype } = firstPiece(xs);
    for (const x of xs) {
      checkShapeLike('each tensor', x.shape, 'the first', shape);
    }
    return { shape: shape.toSpliced(resolveAxis(axis, shape.length + 1), 0, xs.length), dtype };
  },
  gradient: { xs: (dy, _, { axis }): Tensor[] => unstack(dy, axis) },
  ...movesData('xs'),
});

/**
 * Joins tensors of one shape and dtype along a new axis.
 * @example stack([[1, 2], [3, 4]], 1).print(); // [[1, 3], [2, 4]]
 */
export const stack = publicOp(
  'stack',
  <T extends Tensor>(tensors: readonly TensorInput<T>[], axis?: number): Tensor =>
    Pack.call({ xs: toTensors(tensors, 'tensors') }, { axis }),
);

/** The slices along one axis, without that axis. */
export const Unpack = defineOp({
  name: 'Unpack',
  inputs: { value: slot.any },
  outputs: manyOutputs,
  attrs: alongAxis,
  infer({ value: { shape, dtype } }, attrs) {
    const axis = resolveAxis(attrs.axis, shape.length);
    checkAmount(shape[axis], MAX_TENSORS, 'tensors');
    return new Array<TensorSpec>(shape[axis]).fill({ shape: shape.toSpliced(axis, 1), dtype });
  },
  gradient: { value: (dys, _, { axis }): Tensor => stack(dys, axis) },
  ...movesData('value'),
});

/**
 * The slices along an axis, each of one rank less.
 * @example unstack([[1, 2], [3, 4]])[1].print(); // [3, 4]
 */
export const unstack = publicOp('unstack', (x: TensorInput, axis?: number): Tensor[] =>
  Unpack.call({ value: toTensor(x, 'x') }, { axis }),
);
