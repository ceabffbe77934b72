import { defineOp } from '../../definition/define-op';
import { slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { checkRank, sizeFromShape } from '../../tensor/shape';
import type { Scalar, Tensor, Tensor1D, Tensor2D } from '../../tensor/tensor';
import { toTensorLike } from '../arguments';
import { checkCoordinates, toIndices } from '../indices';
import { resolveShape } from '../views';
import { checkDefault, movedGradient } from './moved-values';

/** Reads the shape of a sparse tensor, and checks that its indices lie within the first `axes` axes. */
function checkSparse(indices: Tensor, name: string, shape: Tensor, axes?: number): number[] {
  const [rank] = checkRank(name, shape.shape, 1);
  const sizes = [...shape.dataSync()];
  if (checkRank('indices', indices.shape, 2)[1] !== rank || sizes.some((size) => size < 0)) {
    fail(`indices of shape [${indices.shape}] do not fit the ${name} [${sizes}]`);
  }
  checkCoordinates('indices', indices.dataSync(), sizes.slice(0, axes), rank);
  return sizes;
}

/** A sparse tensor with an entry in every row. */
export const SparseFillEmptyRows = defineOp({
  name: 'SparseFillEmptyRows',
  inputs: { indices: slot.int, values: slot.any, denseShape: slot.int, defaultValue: slot.any },
  outputs: { outputIndices: {}, outputValues: {}, emptyRowIndicator: {}, reverseIndexMap: {} },
  check({ indices, values, denseShape, defaultValue }) {
    if (checkSparse(indices, 'denseShape', denseShape, 1).length === 0) fail('denseShape must not be empty');
    if (checkRank('values', values.shape, 1)[0] !== indices.shape[0]) {
      fail(`there are ${values.size} values for ${indices.shape[0]} indices`);
    }
    checkRank('defaultValue', defaultValue.shape, 0);
    checkDefault(defaultValue, values);
  },
  gradient: {
    values: movedGradient('SparseFillEmptyRows', 1, 'values', 'defaultValue'),
    defaultValue: movedGradient('SparseFillEmptyRows', 1, 'defaultValue', 'values'),
  },
});

/**
 * Gives each empty row of a sparse tensor one entry, `defaultValue` in its first column, and sorts the entries by
 * row. `reverseIndexMap` says where each given entry went.
 * @example sparse.sparseFillEmptyRows([[1, 2]], [7], [3, 4], -1).outputValues.print(); // [-1, 7, -1]
 */
export const sparseFillEmptyRows = publicOp(
  'sparseFillEmptyRows',
  (
    indices: TensorInput<Tensor2D>,
    values: TensorInput<Tensor1D>,
    denseShape: TensorInput<Tensor1D>,
    defaultValue: TensorInput<Scalar>,
  ): {
    outputIndices: Tensor2D;
    outputValues: Tensor1D;
    emptyRowIndicator: Tensor1D;
    reverseIndexMap: Tensor1D;
  } => {
    const entries = toTensor(values, 'values');
    const [outputIndices, outputValues, emptyRowIndicator, reverseIndexMap] = SparseFillEmptyRows.call({
      indices: toIndices(indices),
      values: entries,
      denseShape: toIndices(denseShape, 'denseShape'),
      defaultValue: toTensorLike(entries, defaultValue, 'defaultValue'),
    }) as [Tensor2D, ...Tensor1D[]];
    return { outputIndices, outputValues, emptyRowIndicator, reverseIndexMap };
  },
);

/** `newShape`, with its -1 worked out. */
export function sparseShapeAfter(inputShape: Tensor, newShape: Tensor): number[] {
  const [from, to] = [inputShape, newShape].map((shape) => [...shape.dataSync()]);
  const sizes = [...resolveShape(from, to)];
  if (sizes.some((size) => size < 0 || size >= 2 ** 31) || sizeFromShape(from) > Number.MAX_SAFE_INTEGER) {
    fail(`shape [${from}] cannot become [${to}]: a size is negative or too large`);
  }
  return sizes;
}

/** The indices of a sparse tensor in another shape. */
export const SparseReshape = defineOp({
  name: 'SparseReshape',
  inputs: { inputIndices: slot.int, inputShape: slot.int, newShape: slot.int },
  outputs: { outputIndices: {}, outputShape: {} },
  check({ inputIndices, inputShape, newShape }) {
    checkSparse(inputIndices, 'inputShape', inputShape);
    checkRank('newShape', newShape.shape, 1);
    sparseShapeAfter(inputShape, newShape);
  },
});

/**
 * The indices that the entries of a sparse tensor have after a `reshape`. One size may be -1.
 * @example sparse.sparseReshape([[1, 1]], [2, 3], [-1]).outputIndices.print(); // [[4]]
 */
export const sparseReshape = publicOp(
  'sparseReshape',
  (
    inputIndices: TensorInput<Tensor2D>,
    inputShape: TensorInput<Tensor1D>,
    newShape: TensorInput<Tensor1D>,
  ): { outputIndices: Tensor2D; outputShape: Tensor1D } => {
    const [outputIndices, outputShape] = SparseReshape.call({
      inputIndices: toIndices(inputIndices, 'inputIndices'),
      inputShape: toIndices(inputShape, 'inputShape'),
      newShape: toIndices(newShape, 'newShape'),
    }) as [Tensor2D, Tensor1D];
    return { outputIndices, outputShape };
  },
);
