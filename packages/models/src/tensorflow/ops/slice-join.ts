import * as tf from '@isotensor/core';
import { attribute, input } from '../params';
import { rows } from '../row';
import { rearranging } from './rearranging';

const x = input.tensor(0);
const indices = input.tensor(1);
const badIndicesPolicy = attribute.choice('bad_indices_policy', ['default', 'error', ''], '');
const updating = { tensor: x, indices, updates: input.tensor(2), badIndicesPolicy };

export const sliceJoin = [
  rows('Concat', {
    params: { axis: input.number(0), xs: input.tensors(1) },
    lower: ({ xs, axis }, emit) => emit('Concat', { xs }, { axis }),
  }),
  rows('ConcatV2', {
    dlOpName: 'concat',
    params: { xs: input.tensors(0, 1), axis: input.number(-1) },
    lower: ({ xs, axis }, emit) => emit('Concat', { xs }, { axis }),
  }),
  rows('Pack', {
    dlOpName: 'stack',
    params: { xs: input.tensors(0), axis: attribute.int('axis', 0) },
    lower: ({ xs, axis }, emit) => emit('Pack', { xs }, { axis }),
  }),
  rows('Unpack', {
    dlOpName: 'unstack',
    params: { x, axis: attribute.int('axis', 0), num: attribute.int('num') },
    outputs: ({ num }) => num,
    lower: ({ x, axis, num }, emit) => emit.several(num, 'Unpack', [x], { axis }),
  }),
  rows('Split', {
    params: { axis: input.number(0), x: input.tensor(1), numOrSizeSplits: attribute.int('num_split') },
    outputs: ({ numOrSizeSplits }) => numOrSizeSplits,
    lower: ({ x, ...attrs }, emit) => emit.several(attrs.numOrSizeSplits, 'SplitV', { x }, attrs),
  }),
  rows('SplitV', {
    dlOpName: 'split',
    params: {
      x,
      numOrSizeSplits: input.numbers(1),
      axis: input.number(2),
      numSplit: attribute.int('num_split'),
    },
    outputs: ({ numSplit }) => numSplit,
    lower: ({ x, numSplit, ...attrs }, emit) => emit.several(numSplit, 'SplitV', { x }, attrs),
  }),
  rows('Gather', { params: { x, indices }, lower: (inputs, emit) => emit('GatherV2', inputs) }),
  rows('GatherV2', {
    dlOpName: 'gather',
    params: { x, indices, axis: input.number(2), batchDims: attribute.int('batch_dims', 0) },
    lower: ({ x, indices, ...attrs }, emit) => emit('GatherV2', { x, indices }, attrs),
  }),
  rows('GatherNd', {
    params: { x, indices, badIndicesPolicy },
    lower: ({ x, indices }, emit) => emit('GatherNd', { params: x, indices }),
  }),
  rows('ScatterNd', {
    params: {
      indices: x,
      updates: input.tensor(1),
      shape: input.numbers(2),
      badIndicesPolicy,
    },
    overflows: ['updates'],
    lower: ({ indices, updates, shape }, emit) => emit('ScatterNd', { indices, updates }, { shape }),
  }),
  rows('TensorScatterUpdate', {
    params: updating,
    lower: ({ tensor, indices, updates }, emit) => emit('TensorScatterUpdate', { tensor, indices, updates }),
  }),
  ...Object.entries({ TensorScatterAdd: tf.add, TensorScatterSub: tf.sub }).map(([tfOpName, combine]) =>
    rows(tfOpName, {
      params: updating,
      overflows: ['tensor', 'updates'],
      run: ({ tensor, indices, updates }) => combine(tensor, tf.scatterND(indices, updates, tensor.shape)),
    }),
  ),
  rearranging,
  rows('SparseToDense', {
    params: {
      sparseIndices: x,
      outputShape: input.numbers(1),
      sparseValues: input.tensor(2),
      defaultValue: input.tensor(3),
    },
    lower: ({ outputShape, ...inputs }, emit) => emit('SparseToDense', inputs, { outputShape }),
  }),
  rows('Reverse', {
    params: { x, dims: input.numbers(1) },
    lower: ({ x, dims }, emit) =>
      emit('Reverse', { x }, { dims: dims.flatMap((flag, axis) => (flag ? [axis] : [])) }),
  }),
  rows('ReverseV2', {
    dlOpName: 'reverse',
    params: { x, axis: input.numbers(1) },
    lower: ({ x, axis }, emit) => emit('Reverse', { x }, { dims: axis }),
  }),
  rows('Slice', {
    params: { x, begin: input.numbers(1), size: input.numbers(2) },
    lower: ({ x, ...attrs }, emit) => emit('Slice', { x }, attrs),
  }),
  rows('StridedSlice', {
    params: {
      x,
      begin: input.numbers(1),
      end: input.numbers(2),
      strides: input.numbers(3),
      beginMask: attribute.int('begin_mask', 0),
      endMask: attribute.int('end_mask', 0),
      ellipsisMask: attribute.int('ellipsis_mask', 0),
      newAxisMask: attribute.int('new_axis_mask', 0),
      shrinkAxisMask: attribute.int('shrink_axis_mask', 0),
    },
    lower: ({ x, ...attrs }, emit) => emit('StridedSlice', { x }, attrs),
  }),
  rows('Tile', {
    params: { x, reps: input.numbers(1) },
    lower: ({ x, reps }, emit) => emit('Tile', { x }, { reps }),
  }),
].flat();
