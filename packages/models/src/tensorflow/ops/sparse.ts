// Sparse and ragged data.
import * as tf from '@isotensor/core';
import { attribute, input, type TensorParam } from '../params';
import { type OpRow, rows } from '../row';
import { sparseSegments } from './segments';

/** An op that core has under the same name, with these inputs in this order and no attributes. */
function direct(type: string, slots: string[], outputs: string[]): OpRow[] {
  const params: Record<string, TensorParam<'one'>> = Object.fromEntries(
    slots.map((slot, i) => [slot, input.tensor(i)]),
  );
  return rows(type, {
    params,
    outputs,
    lower: (inputs, emit) => emit.several(outputs.length, type, inputs),
  });
}

export const sparse = [
  direct(
    'SparseFillEmptyRows',
    ['indices', 'values', 'denseShape', 'defaultValue'],
    ['output_indices', 'output_values', 'empty_row_indicator', 'reverse_index_map'],
  ),
  direct('SparseReshape', ['inputIndices', 'inputShape', 'newShape'], ['output_indices', 'output_shape']),
  sparseSegments,
  rows('SparseTensorDenseMatMul', {
    params: {
      indices: input.tensor(0),
      values: input.tensor(1),
      shape: input.numbers(2),
      b: input.tensor(3),
      adjointA: attribute.bool('adjoint_a', false),
      adjointB: attribute.bool('adjoint_b', false),
    },
    run({ indices, values, shape, b, adjointA, adjointB }) {
      const conj = (z: tf.Tensor): tf.Tensor => (z.dtype === 'complex64' ? tf.conj(z) : z);
      const [outer, inner] = adjointA ? [1, 0] : [0, 1];
      const coordinates = tf.unstack(indices, 1);
      const rowsOfB = tf.gather(adjointB ? tf.transpose(conj(b)) : b, coordinates[inner]);
      const products = tf.mul(tf.expandDims(adjointA ? conj(values) : values, 1), rowsOfB);
      return tf.unsortedSegmentSum(products, coordinates[outer] as tf.Tensor1D, shape[outer]);
    },
  }),
].flat();

/** The coordinates of each value of a ragged tensor, and the shape that holds them all. */
function raggedToSparse(nestedSplits: tf.Tensor[], values: tf.Tensor): tf.Tensor[] {
  const inner = values.shape.slice(1);
  const uniform = (rows: number, size: number): number[] =>
    Array.from({ length: rows + 1 }, (_, i) => i * size);
  const levels = nestedSplits.map((splits) => Array.from(splits.dataSync()));
  const shape = [levels[0].length - 1];
  let coordinates = Array.from({ length: shape[0] }, (_, row) => [row]);
  for (let axis = 0; axis < levels.length + inner.length; axis++) {
    const splits = levels[axis] ?? uniform(coordinates.length, inner[axis - levels.length]);
    const lengths = splits.slice(1).map((end, row) => end - splits[row]);
    const total =
      axis + 1 < levels.length ? levels[axis + 1].length - 1 : levels[axis] ? values.shape[0] : splits.at(-1);
    if (splits[0] !== 0 || splits.at(-1) !== total || lengths.some((length) => length < 0)) {
      throw new Error(`the splits of axis ${axis + 1} must rise from 0 to ${total}`);
    }
    shape.push(inner[axis - levels.length] ?? lengths.reduce((most, length) => Math.max(most, length), 0));
    coordinates = coordinates.flatMap((outer, row) =>
      Array.from({ length: lengths[row] }, (_, i) => [...outer, i]),
    );
  }
  const indices = tf.tensor(coordinates.flat(), [values.size, shape.length], 'int32');
  return [indices, tf.reshape(values, [values.size]), tf.tensor1d(shape, 'int32')];
}

export const ragged = [
  rows('RaggedTensorToSparse', {
    params: { nestedSplits: input.tensors(0, 1), values: input.tensor(-1) },
    outputs: ['sparse_indices', 'sparse_values', 'sparse_dense_shape'],
    ignored: ['RAGGED_RANK'],
    run: ({ nestedSplits, values }) => raggedToSparse(nestedSplits, values),
  }),
  direct('RaggedRange', ['starts', 'limits', 'deltas'], ['rt_nested_splits', 'rt_dense_values']),
  rows('RaggedGather', {
    params: {
      paramsNestedSplits: input.tensors(0, 2),
      paramsDenseValues: input.tensor(-2),
      indices: input.tensor(-1),
      outputRaggedRank: attribute.int('OUTPUT_RAGGED_RANK'),
    },
    outputs: ({ outputRaggedRank }) => outputRaggedRank + 1,
    lastOutput: 'output_dense_values',
    ignored: ['PARAMS_RAGGED_RANK'],
    lower: ({ outputRaggedRank, ...inputs }, emit) =>
      emit.several(outputRaggedRank + 1, 'RaggedGather', inputs, { outputRaggedRank }),
  }),
  rows('RaggedTensorToTensor', {
    params: {
      shape: input.tensor(0),
      values: input.tensor(1),
      defaultValue: input.tensor(2),
      rowPartitionTensors: input.tensors(3),
      rowPartitionTypes: attribute.strings('row_partition_types'),
    },
    ignored: ['num_row_partition_tensors'],
    lower: ({ rowPartitionTypes, ...inputs }, emit) =>
      emit('RaggedTensorToTensor', inputs, { rowPartitionTypes }),
  }),
].flat();
