import * as tf from '@isotensor/core';
import { type Args, attribute, input } from '../params';
import { type OpRow, rows } from '../row';
import { channelsLast } from './fragments';
import { reducing } from './reduction';

const x = input.tensor(0);

const batchNorm = {
  x,
  scale: input.tensor(1),
  offset: input.tensor(2),
  mean: input.tensor(3),
  variance: input.tensor(4),
  epsilon: attribute.float('epsilon', 0.0001),
  dataFormat: attribute.choice('data_format', ['NHWC', 'NCHW', 'NDHWC', 'NCDHW'], 'NHWC'),
  isTraining: attribute.bool('is_training', true),
  factor: attribute.float('exponential_avg_factor', 1),
};

/** The result by the batch's own statistics, the running statistics after it, and its own. */
function normalizeBatch(args: Args<typeof batchNorm, tf.Tensor>): tf.Tensor[] {
  const { x, scale, offset, epsilon, dataFormat, factor } = args;
  const channels = dataFormat.indexOf('C');
  const others = [...x.shape.keys()].filter((axis) => axis !== channels);
  const { mean, variance } = tf.moments(x, others);
  const aligned = (vector: tf.Tensor): tf.Tensor => tf.reshape(vector, x.shape.slice(channels).fill(1, 1));
  const y = tf.batchNorm(x, aligned(mean), aligned(variance), aligned(offset), aligned(scale), epsilon);
  const count = x.size / mean.size;
  const unbiased = tf.mul(variance, count / Math.max(1, count - 1));
  const blend = (old: tf.Tensor, latest: tf.Tensor): tf.Tensor =>
    factor === 1 ? latest : tf.add(tf.mul(old, 1 - factor), tf.mul(latest, factor));
  return [y, blend(args.mean, mean), blend(args.variance, unbiased), mean, variance];
}

/** @param spaces how many outputs it has that only its gradient reads. */
function fusedBatchNorm(tfOpNames: string, spaces: number): OpRow[] {
  const reserved = [1, 2, 3].slice(0, spaces).map((number) => `reserve_space_${number}`);
  return rows(tfOpNames, {
    dlOpName: 'batchNormalization',
    params: batchNorm,
    outputs: ['y', 'batch_mean', 'batch_variance', ...reserved],
    needsShapes: ({ isTraining }) => isTraining,
    run: (args) => [...normalizeBatch(args), tf.scalar(0)].slice(0, 3 + spaces),
    lower({ x, scale, offset, mean, variance, epsilon, dataFormat }, emit) {
      const y = channelsLast(emit, dataFormat, x, (x) =>
        emit('FusedBatchNorm', { x, scale, offset, mean, variance }, { varianceEpsilon: epsilon }),
      );
      return [y, mean, variance, mean, variance, mean].slice(0, 3 + spaces);
    },
  });
}

export const normalization = [
  fusedBatchNorm('FusedBatchNorm FusedBatchNormV2', 2),
  fusedBatchNorm('FusedBatchNormV3', 3),
  rows('BatchNormWithGlobalNormalization', {
    params: {
      x,
      mean: input.tensor(1),
      variance: input.tensor(2),
      offset: input.tensor(3),
      scale: input.tensor(4),
      varianceEpsilon: attribute.float('variance_epsilon'),
      scales: attribute.bool('scale_after_normalization'),
    },
    lower: ({ scale, scales, varianceEpsilon, ...inputs }, emit) =>
      emit('FusedBatchNorm', { ...inputs, scale: scales ? scale : undefined }, { varianceEpsilon }),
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
