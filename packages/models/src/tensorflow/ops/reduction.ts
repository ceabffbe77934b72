import * as tf from '@isotensor/core';
import { attribute, input } from '../params';
import { type OpRow, rows } from '../row';
import { channelsLast } from './fragments';

const x = input.tensor(0);
const reducing = { x, axis: input.numbers(1), keepDims: attribute.bool(['keep_dims', 'keepdims'], false) };
const dtype = attribute.dtype('T', 'float32');
const counting = { x, size: input.number(1), weights: input.tensor(2) };

function reduce(type: string, axisName = 'axis'): OpRow[] {
  return rows(type, {
    params: reducing,
    lower: ({ x, axis, keepDims }, emit) => emit(type, { x }, { [axisName]: axis, keepDims }),
  });
}

/** The mean of integers is an integer, rounded towards zero. */
function integerMean(values: tf.Tensor, axis: number[], keepDims: boolean): tf.Tensor {
  const total = tf.sum(values, axis, keepDims);
  const count = tf.scalar(Math.max(1, values.size / Math.max(1, total.size)), 'int32');
  return tf.mul(tf.sign(total), tf.floorDiv(tf.abs(total), count));
}

export const reduction = [
  ...['Sum', 'Prod', 'Min', 'All', 'Any'].map((type) => reduce(type)),
  reduce('Max', 'reductionIndices'),
  rows('Mean', {
    params: { ...reducing, dtype },
    needsShapes: ({ dtype }) => dtype === 'int32',
    lower: ({ x, axis, keepDims }, emit) => emit('Mean', { x }, { axis, keepDims }),
    run: ({ x, axis, keepDims }) => (x.dtype === 'int32' ? integerMean : tf.mean)(x, axis, keepDims),
  }),
  ...['ArgMax', 'ArgMin'].map((type) =>
    rows(type, {
      params: { x, axis: input.number(1) },
      lower: ({ x, axis }, emit) => emit(type, { x }, { axis }),
    }),
  ),
  ...['Cumsum', 'Cumprod'].map((type) =>
    rows(type, {
      params: {
        x,
        axis: input.number(1),
        exclusive: attribute.bool('exclusive', false),
        reverse: attribute.bool('reverse', false),
      },
      lower: ({ x, ...attrs }, emit) => emit(type, { x }, attrs),
    }),
  ),
  rows('Bincount', {
    params: counting,
    lower({ size, ...operands }, emit) {
      const [x, weights] = [operands.x, operands.weights].map((x) => emit('Reshape', { x }, { shape: [-1] }));
      return emit('Bincount', { x, weights }, { size });
    },
  }),
  rows('DenseBincount', {
    params: { ...counting, binaryOutput: attribute.bool('binary_output', false) },
    lower: ({ x, weights, ...attrs }, emit) => emit('DenseBincount', { x, weights }, attrs),
  }),
  rows('UnsortedSegmentSum', {
    params: { x, segmentIds: input.tensor(1), numSegments: input.number(2) },
    lower: ({ numSegments, ...inputs }, emit) => emit('UnsortedSegmentSum', inputs, { numSegments }),
  }),
].flat();

export const normalization = [
  rows('FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3', {
    dlOpName: 'batchNormalization',
    params: {
      x,
      scale: input.tensor(1),
      offset: input.tensor(2),
      mean: input.tensor(3),
      variance: input.tensor(4),
      epsilon: attribute.float('epsilon', 0.0001),
      dataFormat: attribute.choice('data_format', ['NHWC', 'NCHW', 'NDHWC', 'NCDHW'], 'NHWC'),
      isTraining: attribute.bool('is_training', false),
    },
    // It only bears on the running statistics, and those outputs are not offered.
    ignored: ['exponential_avg_factor'],
    lower: ({ x, epsilon, dataFormat, isTraining, ...inputs }, emit) =>
      channelsLast(emit, dataFormat, x, (x) => {
        const overBatch = {
          axis: Array.from({ length: dataFormat.length - 1 }, (_, i) => i),
          keepDims: false,
        };
        const mean = isTraining ? emit('Mean', { x }, overBatch) : inputs.mean;
        const variance = isTraining
          ? emit('Mean', [emit('SquaredDifference', [x, mean])], overBatch)
          : inputs.variance;
        return emit('FusedBatchNorm', { ...inputs, x, mean, variance }, { varianceEpsilon: epsilon });
      }),
  }),
  rows('LRN', {
    dlOpName: 'localResponseNormalization',
    params: {
      x,
      radius: attribute.int('depth_radius', 5),
      bias: attribute.float('bias', 1),
      alpha: attribute.float('alpha', 1),
      beta: attribute.float('beta', 0.5),
    },
    lower: ({ x, radius, ...attrs }, emit) => emit('LRN', { x }, { depthRadius: radius, ...attrs }),
  }),
  rows('Softmax', { params: { x }, lower: ({ x }, emit) => emit('Softmax', [x], { dim: -1 }) }),
  rows('LogSoftmax', { params: { x }, lower: ({ x }, emit) => emit('LogSoftmax', [x], { axis: -1 }) }),
  rows('EuclideanNorm', {
    params: reducing,
    lower: ({ x, ...attrs }, emit) =>
      emit('Sqrt', [emit('Sum', [emit('Square', [emit('Abs', [x])])], attrs)]),
  }),
].flat();
