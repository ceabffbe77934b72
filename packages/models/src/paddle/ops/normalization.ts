import * as tf from '@isotensor/core';
import { attr, type Tensor } from '@isotensor/core';
import { resolveAxis } from '@isotensor/core/backend';
import { type Builder, type Operand, rows } from '../row';
import { alongAxis, always, flag, layout, ones } from './fragments';

const epsilon = attr.float().atLeast(0).default(1e-5);
const affine = { X: 'one', Scale: 'optional', Bias: 'optional' } as const;
const isImage = (rank: number | undefined): boolean => rank === 4;

/** Lays a value for each channel along the channels of x. */
function perChannel(
  g: Builder,
  x: Operand,
  dataLayout: string,
): <T extends Operand | undefined>(values: T) => T {
  const trailing = dataLayout === 'NHWC' ? 0 : g.shape(x).length - 2;
  return (values) =>
    values && trailing > 0 ? (g.reshape(values, [-1, ...ones(trailing)]) as typeof values) : values;
}

interface GroupNorm {
  readonly X: Tensor;
  readonly Scale?: Tensor;
  readonly Bias?: Tensor;
  readonly epsilon: number;
  readonly data_layout: string;
}

/** @param groups one for each channel, unless given. */
function groupNorm({ X, Scale, Bias, epsilon, data_layout }: GroupNorm, groups?: number): Tensor {
  const isLast = data_layout === 'NHWC';
  const channels = X.shape[isLast ? X.rank - 1 : 1];
  const pieces = [groups ?? channels, channels / (groups ?? channels)];
  const grouped = tf.reshape(X, isLast ? [X.shape[0], -1, ...pieces] : [X.shape[0], ...pieces, -1]);
  const { mean, variance } = tf.moments(grouped, isLast ? [1, 3] : [2, 3], true);
  const [offset, scale] = [Bias, Scale].map((x) => x && tf.reshape(x, isLast ? pieces : [...pieces, 1]));
  return tf.reshape(tf.batchNorm(grouped, mean, variance, offset, scale, epsilon), X.shape);
}

function batchStatistics(g: Builder, x: Operand, dataLayout: string): Operand[] {
  const { length } = g.shape(x);
  const axis = [...ones(length).keys()].toSpliced(dataLayout === 'NHWC' ? length - 1 : 1, 1);
  const mean = g.op('Mean', [x], { axis, keepDims: true });
  return [mean, g.op('Mean', [g.op('SquaredDifference', [x, mean])], { axis, keepDims: true })];
}

export const normalizationRows = [
  rows('batch_norm sync_batch_norm', {
    inputs: { ...affine, Mean: 'one', Variance: 'one', MomentumTensor: 'optional' },
    outputs: ['Y'],
    attrs: { epsilon, data_layout: layout, use_global_stats: flag(false), trainable_statistics: flag(false) },
    ignored: ['momentum'],
    takesImage: isImage,
    lower({ X, Scale, Bias, Mean, Variance, data_layout, ...args }, g) {
      const laid = perChannel(g, X, data_layout);
      const [mean, variance] =
        args.trainable_statistics && !args.use_global_stats
          ? batchStatistics(g, X, data_layout)
          : [laid(Mean), laid(Variance)];
      const inputs = { x: X, scale: laid(Scale), offset: laid(Bias), mean, variance };
      return g.op('FusedBatchNorm', inputs, { varianceEpsilon: args.epsilon });
    },
  }),
  rows('affine_channel', {
    inputs: { X: 'one', Scale: 'one', Bias: 'one' },
    attrs: { data_layout: layout },
    takesImage: isImage,
    lower({ X, Scale, Bias, data_layout }, g) {
      const laid = perChannel(g, X, data_layout);
      return g.op('Add', [g.op('Multiply', [X, laid(Scale)]), laid(Bias)]);
    },
  }),
  rows('group_norm', {
    inputs: affine,
    outputs: ['Y'],
    attrs: { epsilon, groups: attr.int().atLeast(1), data_layout: layout },
    takesImage: isImage,
    run: (args) => groupNorm(args, args.groups),
  }),
  rows('instance_norm', {
    inputs: affine,
    outputs: ['Y'],
    attrs: { epsilon, data_layout: layout },
    // Paddle's Python writes these two, and its kernel reads neither.
    ignored: ['momentum', 'data_format'],
    takesImage: isImage,
    run: (args) => groupNorm(args),
  }),
  rows('layer_norm', {
    inputs: affine,
    outputs: ['Y'],
    attrs: { epsilon, begin_norm_axis: attr.int().default(1) },
    run({ X, Scale, Bias, epsilon, begin_norm_axis }) {
      const lines = tf.reshape(X, [...X.shape.slice(0, resolveAxis(begin_norm_axis, X.rank)), -1]);
      const [scale, offset] = [Scale, Bias].map((x) => x && tf.reshape(x, [-1]));
      return tf.reshape(tf.layerNorm(lines, scale, offset, -1, epsilon), X.shape);
    },
  }),
  rows('lrn', {
    inputs: { X: 'one' },
    attrs: {
      n: attr.custom<number>('odd', (n) => (n as number) % 2 === 1).default(5),
      k: attr.float().default(2),
      alpha: attr.float().default(1e-4),
      beta: attr.float().default(0.75),
      data_format: layout,
    },
    takesImage: always,
    lower: ({ X, n, k, alpha, beta }, g) =>
      g.op('LRN', [X], { depthRadius: (n - 1) / 2, bias: k, alpha, beta }),
  }),
  rows('norm', {
    inputs: { X: 'one' },
    attrs: { axis: attr.int(), epsilon: attr.float().default(1e-10) },
    lower({ X, axis, epsilon }, g) {
      const energy = g.op('Sum', [g.op('Square', [X])], { axis, keepDims: true });
      return g.op('Multiply', [X, g.op('Rsqrt', [g.op('Add', [energy, g.scalar(epsilon)])])]);
    },
  }),
  ...[
    ['softmax', 'Softmax', 'dim'],
    ['log_softmax', 'LogSoftmax', 'axis'],
  ].map(([type, op, axisName]) =>
    rows(type, {
      inputs: { X: 'one' },
      attrs: { axis: attr.int().default(-1) },
      ignored: ['data_format'],
      lower: ({ X, axis }, g) => alongAxis(g, [X], axis, (xs, own) => g.op(op, xs, { [axisName]: own })),
    }),
  ),
].flat();
