// Activations, and the other ops of one tensor that work element by element.
import { attr } from '@isotensor/core';
import type { Attrs, AttrValues } from '@isotensor/core/backend';
import { type Args, type Builder, type InputKinds, type Operand, type PaddleRow, rows } from '../row';
import { clipped, dtypeCode, dtypeFrom, flag, layout, ones, plus, times } from './fragments';

function pointwise<A extends Attrs, const I extends InputKinds = Record<never, never>>(
  types: string,
  attrs: A,
  compute: (g: Builder, x: Operand, args: Args<I, A>) => Operand,
  { inputs, ignored }: { inputs?: I; ignored?: string[] } = {},
): PaddleRow[] {
  return rows(types, {
    inputs: { ...inputs, X: 'one' },
    attrs,
    ignored,
    lower(args: AttrValues<A> & { X: Operand }, g) {
      const apply = (x: Operand): Operand => compute(g, x, args as Args<I, A>);
      return g.isChannelsLast(args.X) ? g.fromChannelsLast(apply(g.toChannelsLast(args.X))) : apply(args.X);
    },
  });
}

const SAME_IN_CORE = {
  abs: 'Abs',
  atan: 'Atan',
  ceil: 'Ceil',
  cos: 'Cos',
  erf: 'Erf',
  exp: 'Exp',
  floor: 'Floor',
  log: 'Log',
  logical_not: 'LogicalNot',
  reciprocal: 'Reciprocal',
  relu: 'Relu',
  rsqrt: 'Rsqrt',
  sigmoid: 'Sigmoid',
  sign: 'Sign',
  sin: 'Sin',
  sqrt: 'Sqrt',
  square: 'Square',
  tanh: 'Tanh',
};

const float = (value: number): ReturnType<ReturnType<typeof attr.float>['default']> =>
  attr.float().default(value);

function whereAbove(g: Builder, x: Operand, bound: number, above: Operand, below: Operand): Operand {
  return g.op('Select', [g.op('Greater', [x, g.scalar(bound)]), above, below]);
}

function softplus(g: Builder, x: Operand, beta: number, threshold: number): Operand {
  const scaled = times(g, x, beta);
  return whereAbove(g, scaled, threshold, x, times(g, g.op('Softplus', [scaled]), 1 / beta));
}

function elu(g: Builder, x: Operand, alpha: number): Operand {
  const y = g.op('Elu', [x]);
  return alpha === 1 ? y : g.op('LeakyRelu', [y], { alpha });
}

const activations = [
  pointwise('relu6', { threshold: float(6) }, (g, x, { threshold }) =>
    threshold === 6 ? g.op('Relu6', [x]) : clipped(g, x, 0, threshold),
  ),
  pointwise('brelu', { t_min: float(0), t_max: float(24) }, (g, x, a) => clipped(g, x, a.t_min, a.t_max)),
  pointwise('leaky_relu', { alpha: float(0.02) }, (g, x, { alpha }) => g.op('LeakyRelu', [x], { alpha })),
  pointwise('elu', { alpha: float(1) }, (g, x, { alpha }) => elu(g, x, alpha)),
  pointwise('selu', { scale: float(1.050700987), alpha: float(1.673263242) }, (g, x, { scale, alpha }) =>
    times(g, elu(g, x, alpha), scale),
  ),
  pointwise('gelu', { approximate: flag(false) }, (g, x, { approximate }) =>
    g.op('Gelu', [x], { approximate }),
  ),
  pointwise('hard_sigmoid', { slope: float(0.2), offset: float(0.5) }, (g, x, { slope, offset }) =>
    clipped(g, plus(g, times(g, x, slope), offset), 0, 1),
  ),
  pointwise('hard_swish', { threshold: float(6), scale: float(6), offset: float(3) }, (g, x, a) =>
    times(g, g.op('Multiply', [x, clipped(g, plus(g, x, a.offset), 0, a.threshold)]), 1 / a.scale),
  ),
  pointwise('swish silu', { beta: float(1) }, (g, x, { beta }) =>
    g.op('Multiply', [x, g.op('Sigmoid', [times(g, x, beta)])]),
  ),
  pointwise('softplus', { beta: float(1), threshold: float(20) }, (g, x, a) =>
    softplus(g, x, a.beta, a.threshold),
  ),
  pointwise('mish', { threshold: float(20) }, (g, x, { threshold }) =>
    g.op('Multiply', [x, g.op('Tanh', [softplus(g, x, 1, threshold > 0 ? threshold : Infinity)])]),
  ),
  rows('prelu', {
    inputs: { X: 'one', Alpha: 'one' },
    attrs: { mode: attr.oneOf(['all', 'channel', 'element']).default('all'), data_format: layout },
    takesImage: (rank, { mode }) => rank === 4 && mode !== 'element',
    lower({ X, Alpha, mode, data_format }, g) {
      if (mode === 'all') return g.op('Prelu', [X, g.reshape(Alpha, [])]);
      if (mode === 'element') return g.op('Prelu', [X, g.reshape(Alpha, g.shape(X).slice(1))]);
      const trailing = data_format === 'NHWC' ? 0 : g.shape(X).length - 2;
      return g.op('Prelu', [X, g.reshape(Alpha, [-1, ...ones(trailing)])]);
    },
  }),
];

export const pointwiseRows = [
  ...Object.entries(SAME_IN_CORE).map(([type, op]) => pointwise(type, {}, (g, x) => g.op(op, [x]))),
  ...activations,
  pointwise('assign share_data', {}, (_, x) => x),
  // Halves go away from zero.
  pointwise('round', {}, (g, x) =>
    g.op('Multiply', [g.op('Sign', [x]), g.op('Floor', [plus(g, g.op('Abs', [x]), 0.5 - 2 ** -25)])]),
  ),
  pointwise(
    'cast',
    { out_dtype: dtypeCode },
    (g, x, { out_dtype }) => g.op('Cast', [x], { dtype: dtypeFrom(out_dtype) }),
    { ignored: ['in_dtype'] },
  ),
  pointwise(
    'clip',
    { min: float(-Infinity), max: float(Infinity) },
    (g, x, { Min, Max, min, max }) => clipped(g, x, Min?.[0] ?? min, Max?.[0] ?? max),
    { inputs: { Min: 'values', Max: 'values' } },
  ),
  pointwise(
    'scale',
    { scale: float(1), bias: float(0), bias_after_scale: flag(true) },
    (g, x, { ScaleTensor, scale, bias, bias_after_scale }) => {
      const [factor, dtype] = [ScaleTensor?.[0] ?? scale, g.dtype(x)];
      if (bias_after_scale) return plus(g, times(g, x, factor, dtype), bias, dtype);
      return times(g, plus(g, x, bias, dtype), factor, dtype);
    },
    { inputs: { ScaleTensor: 'values' } },
  ),
  pointwise(
    'pow',
    { factor: float(1) },
    (g, x, { FactorTensor, factor }) => g.op('Pow', [x, g.scalar(FactorTensor?.[0] ?? factor, g.dtype(x))]),
    { inputs: { FactorTensor: 'values' } },
  ),
  pointwise(
    'dropout',
    {
      dropout_prob: float(0.5),
      dropout_implementation: attr
        .oneOf(['downgrade_in_infer', 'upscale_in_train'])
        .default('downgrade_in_infer'),
    },
    (g, x, a) => (a.dropout_implementation === 'upscale_in_train' ? x : times(g, x, 1 - a.dropout_prob)),
    { inputs: { Seed: 'optional' }, ignored: ['fix_seed', 'seed'] },
  ),
].flat();
