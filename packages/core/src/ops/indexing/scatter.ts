import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { checkDataType } from '../../tensor/dtype';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Rank, ScalarLike, ShapeMap } from '../../tensor/rank';
import { sameShape, type Shape, sizeFromShape } from '../../tensor/shape';
import type { Scalar, Tensor, TensorSpec } from '../../tensor/tensor';
import { toTensorLike } from '../arguments';
import { fill, range, zeros } from '../creation';
import { checkIndices, toIndices } from '../indices';
import { movesData, perPlane } from '../lowering';
import { broadcastTo } from '../movement';
import { reshape } from '../views';
import { gatherND } from './gather';
import { unsortedSegmentSum } from './segments';

/** The shape of a scatter's indices with the coordinates along the last axis. Rank 1 indexes the first axis. */
export function coordinateShape(indices: Shape): Shape {
  return indices.length < 2 ? [...indices, 1] : indices;
}

/** The leading sizes of `shape`, which the coordinates index. */
function indexedSizes(indices: TensorSpec, shape: Shape): Shape {
  return shape.slice(0, coordinateShape(indices.shape).at(-1));
}

function checkUpdates(indices: TensorSpec, updates: TensorSpec, shape: Shape): void {
  if (indices.shape.length === 0 || updates.shape.length === 0)
    fail('neither indices nor updates may be a scalar');
  const coordinates = coordinateShape(indices.shape);
  const depth = coordinates[coordinates.length - 1];
  if (depth > shape.length) fail(`coordinates of ${depth} numbers are too long for shape [${shape}]`);
  const expected = [...coordinates.slice(0, -1), ...shape.slice(depth)];
  if (!sameShape(updates.shape, expected)) {
    fail(
      `indices [${indices.shape}] into shape [${shape}] need updates [${expected}], but found [${updates.shape}]`,
    );
  }
}

/** Zeros, with updates added at some coordinates. */
export const ScatterNd = defineOp({
  name: 'ScatterNd',
  inputs: { indices: slot.int, updates: slot.numeric },
  outputs: oneOutput,
  attrs: { shape: attr.ints().atLeast(0) },
  infer({ indices, updates }, { shape }) {
    checkUpdates(indices, updates, shape);
    return { shape, dtype: updates.dtype };
  },
  check: ({ indices }, { shape }) => checkIndices('indices', indices, indexedSizes(indices, shape)),
  gradient: {
    updates: (dy, { indices, updates }): Tensor =>
      dy.rank === 0
        ? broadcastTo(dy, updates.shape)
        : gatherND(dy, reshape(indices, coordinateShape(indices.shape))),
  },
  complex: perPlane('updates'),
});

/**
 * Zeros of `shape`, with each of `updates` added at its coordinates, which lie along the last axis of
 * `indices`. Short coordinates take whole slices, and `indices` of rank 1 are positions on the first axis.
 * @example scatterND([2, 0, 2], [1, 2, 3], [4]).print(); // [2, 0, 4, 0]
 */
export const scatterND = publicOp(
  'scatterND',
  <R extends Rank>(indices: TensorInput, updates: TensorInput, shape: Readonly<ShapeMap[R]>): Tensor<R> =>
    ScatterNd.call(
      { indices: toIndices(indices), updates: toTensor(updates, 'updates') },
      { shape },
    ) as Tensor<R>,
);

/** Of the updates to one place, only the last is in the result, and only that one gets a gradient. */
function gradientOfUpdates(dy: Tensor, indices: Tensor, updates: Tensor): Tensor {
  const list = coordinateShape(indices.shape).slice(0, -1);
  const count = sizeFromShape(list);
  const numbers = reshape(range(0, count, 1, 'int32'), list);
  const winners = tensorScatterUpdate(fill(indexedSizes(indices, dy.shape), -1, 'int32'), indices, numbers);
  return reshape(unsortedSegmentSum(dy, winners, count), updates.shape);
}

/** A tensor, with updates in place of the values at some coordinates. */
export const TensorScatterUpdate = defineOp({
  name: 'TensorScatterUpdate',
  inputs: { tensor: slot.any, indices: slot.int, updates: slot.any },
  outputs: oneOutput,
  infer({ tensor, indices, updates }) {
    checkDataType('updates', updates.dtype, [tensor.dtype]);
    checkUpdates(indices, updates, tensor.shape);
    return tensor;
  },
  check: ({ tensor, indices }) => checkIndices('indices', indices, indexedSizes(indices, tensor.shape)),
  gradient: {
    tensor: (dy, { indices, updates }): Tensor =>
      tensorScatterUpdate(dy, indices, zeros(updates.shape, dy.dtype)),
    updates: (dy, { indices, updates }) => gradientOfUpdates(dy, indices, updates),
  },
  ...movesData('tensor', 'updates'),
});

/**
 * A copy of `tensor` with `updates` at their coordinates, which are as for `scatterND`. Of several updates to
 * one place, the last counts.
 * @example tensorScatterUpdate([1, 2, 3], [[2], [0]], [8, 9]).print(); // [9, 2, 8]
 */
export const tensorScatterUpdate = publicOp(
  'tensorScatterUpdate',
  <R extends Rank>(tensor: TensorInput<Tensor<R>>, indices: TensorInput, updates: TensorInput): Tensor<R> => {
    const base = toTensor(tensor, 'tensor');
    return TensorScatterUpdate.call({
      tensor: base,
      indices: toIndices(indices),
      updates: toTensorLike(base, updates, 'updates'),
    }) as Tensor<R>;
  },
);

/** A dense tensor from coordinates and their values. */
const SparseToDense = defineOp({
  name: 'SparseToDense',
  inputs: { sparseIndices: slot.int, sparseValues: slot.any, defaultValue: slot.any },
  outputs: oneOutput,
  attrs: { outputShape: attr.ints().atLeast(0) },
  infer({ sparseIndices: { shape }, sparseValues: values, defaultValue }, { outputShape }) {
    const [count = 1, depth = 1] = shape;
    if (shape.length > 2 || depth !== outputShape.length) {
      fail(`sparseIndices of shape [${shape}] are no list of coordinates in shape [${outputShape}]`);
    }
    if (values.shape.length > 0 && !sameShape(values.shape, [count])) {
      fail(`sparseValues must have shape [] or [${count}], but has [${values.shape}]`);
    }
    if (defaultValue.shape.length > 0 || defaultValue.dtype !== values.dtype) {
      fail(
        `defaultValue must be a ${values.dtype} scalar, but is ${defaultValue.dtype} [${defaultValue.shape}]`,
      );
    }
    return { shape: outputShape, dtype: values.dtype };
  },
  decompose({ sparseIndices, sparseValues, defaultValue }, { outputShape }): Tensor {
    const [count = 1, depth = 1] = sparseIndices.shape;
    return tensorScatterUpdate(
      broadcastTo(defaultValue, outputShape),
      reshape(sparseIndices, [count, depth]),
      broadcastTo(sparseValues, [count]),
    );
  },
});

/**
 * A tensor with `sparseValues`, or one value, at the coordinates in `sparseIndices`, and `defaultValue`
 * elsewhere. That is zero, or the empty string, unless given.
 * @example sparseToDense([[0, 1], [1, 0]], [5, 6], [2, 2]).print(); // [[0, 5], [6, 0]]
 */
export const sparseToDense = publicOp(
  'sparseToDense',
  <R extends Rank>(
    sparseIndices: TensorInput,
    sparseValues: TensorInput,
    outputShape: Readonly<ShapeMap[R]>,
    defaultValue?: Scalar | ScalarLike,
  ): Tensor<R> => {
    const values = toTensor(sparseValues, 'sparseValues');
    const given = defaultValue ?? (values.dtype === 'string' ? '' : 0);
    const inputs = {
      sparseIndices: toIndices(sparseIndices, 'sparseIndices'),
      sparseValues: values,
      defaultValue: toTensorLike(values, given, 'defaultValue'),
    };
    return SparseToDense.call(inputs, { outputShape }) as Tensor<R>;
  },
);
