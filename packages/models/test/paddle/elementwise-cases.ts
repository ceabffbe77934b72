import * as tf from '@isotensor/core';
import { counting, int, opCase, several, tabulate } from './op-case';

const values = [-4, -1.5, -0.25, 0.5, 2.5, 7];
const image = (list) => tf.tensor(list, [1, 3, 2, 1]);
const mapping = (type, attrs, formula, list = values, more = {}) =>
  opCase(type, { X: image(list), ...more }, attrs, image(list.map((x) => formula(x))));
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const sigmoid = (x) => 1 / (1 + Math.exp(-x));
const softplus = (x) => Math.log1p(Math.exp(x));
const positive = values.map(Math.abs);

const unary = [
  ...['abs', 'atan', 'ceil', 'cos', 'exp', 'floor', 'sign', 'sin', 'tanh'].map((type) =>
    mapping(type, {}, Math[type]),
  ),
  ...['log', 'sqrt'].map((type) => mapping(type, {}, Math[type], positive)),
  ...['assign', 'share_data'].map((type) => mapping(type, {}, (x) => x)),
  mapping('rsqrt', {}, (x) => x ** -0.5, positive),
  mapping('reciprocal', {}, (x) => 1 / x),
  mapping('square', {}, (x) => x * x),
  mapping('round', {}, (x) => Math.sign(x) * Math.round(Math.abs(x)), [-2.5, -1.5, 0.49999997, 0.5, 2.5, 7]),
  mapping('sigmoid', { use_cudnn: false }, sigmoid),
  mapping('relu', {}, (x) => Math.max(x, 0)),
  mapping('relu6', {}, (x) => clamp(x, 0, 6)),
  mapping('relu6', { threshold: 2 }, (x) => clamp(x, 0, 2)),
  mapping('brelu', { t_min: -1, t_max: 1 }, (x) => clamp(x, -1, 1)),
  mapping('leaky_relu', { alpha: 0.1 }, (x) => Math.max(x, 0.1 * x)),
  mapping('elu', { alpha: 2 }, (x) => (x > 0 ? x : 2 * Math.expm1(x))),
  mapping('selu', { alpha: 2, scale: 3 }, (x) => 3 * (x > 0 ? x : 2 * Math.expm1(x))),
  mapping('hard_sigmoid', { slope: 0.3, offset: 0.4 }, (x) => clamp(0.3 * x + 0.4, 0, 1)),
  mapping('hard_swish', { threshold: 5, scale: 4, offset: 2 }, (x) => (x * clamp(x + 2, 0, 5)) / 4),
  mapping('swish', { beta: 2 }, (x) => x * sigmoid(2 * x)),
  mapping('silu', {}, (x) => x * sigmoid(x)),
  mapping('softplus', { beta: 2, threshold: 3 }, (x) => (2 * x > 3 ? x : softplus(2 * x) / 2)),
  mapping('mish', { threshold: 20 }, (x) => x * Math.tanh(softplus(x))),
  mapping('clip', { min: -1, max: 9 }, (x) => clamp(x, -1, 2), values, { Max: [2] }),
  mapping('scale', { scale: 2, bias: 1 }, (x) => 2 * x + 1),
  mapping('scale', { bias: 1, bias_after_scale: false }, (x) => 3 * (x + 1), values, { ScaleTensor: [3] }),
  mapping('pow', { factor: 3 }, (x) => x ** 3),
  mapping('dropout', { dropout_prob: 0.25, seed: 0 }, (x) => 0.75 * x),
  mapping('dropout', { dropout_prob: 0.25, dropout_implementation: 'upscale_in_train' }, (x) => x),
  opCase('scale', { X: int([2 ** 24 + 1]) }, { scale: 2, bias: 1 }, int([2 ** 25 + 3])),
  opCase('erf', { X: [0.5] }, {}, [0.5204999]),
  opCase('gelu', { X: [1] }, {}, [0.8413447]),
  opCase('gelu', { X: [1] }, { approximate: true }, [0.841192]),
  opCase('logical_not', { X: [true, false] }, {}, [false, true]),
  opCase('cast', { X: [1.7, -1.7] }, { in_dtype: 5, out_dtype: 3 }, int([1, -1])),
  opCase('prelu', { X: [[-2, 3]], Alpha: [0.5] }, { mode: 'all' }, [[-1, 3]]),
  opCase(
    'prelu',
    { X: image(values), Alpha: [1, 2, 3] },
    { mode: 'channel' },
    image([-4, -1.5, -0.5, 0.5, 2.5, 7]),
  ),
  opCase('prelu', { X: [[[-1], [-1]]], Alpha: [2, 3] }, { mode: 'channel' }, [[[-2], [-3]]]),
  opCase(
    'prelu',
    { X: image(values), Alpha: counting(1, 3, 2, 1) },
    { mode: 'element' },
    image([0, -1.5, -0.5, 0.5, 2.5, 7]),
  ),
];

const pairwise = (
  type,
  formula,
  [X, Y] = [
    [7, -7, 2],
    [2, 3, 2],
  ],
) =>
  opCase(
    type,
    { X, Y },
    {},
    X.map((x, i) => formula(x, Y[i])),
  );
const truths = [
  [true, true, false],
  [true, false, false],
];

/** Adds Y to zeros of shape [2, 3, 2, 2], to see where it lands. */
const landing = (Y, axis, valueAt) =>
  opCase('elementwise_add', { X: tf.zeros([2, 3, 2, 2]), Y }, { axis }, tabulate([2, 3, 2, 2], valueAt));

const binary = [
  pairwise('elementwise_sub', (x, y) => x - y),
  pairwise('elementwise_mul', (x, y) => x * y),
  pairwise('elementwise_div', (x, y) => x / y),
  pairwise('elementwise_pow', (x, y) => x ** y),
  pairwise('elementwise_floordiv', (x, y) => Math.floor(x / y)),
  pairwise('elementwise_mod', (x, y) => x - y * Math.floor(x / y)),
  pairwise('elementwise_max', Math.max),
  pairwise('elementwise_min', Math.min),
  pairwise('equal', (x, y) => x === y),
  pairwise('not_equal', (x, y) => x !== y),
  pairwise('less_than', (x, y) => x < y),
  pairwise('less_equal', (x, y) => x <= y),
  pairwise('greater_than', (x, y) => x > y),
  pairwise('greater_equal', (x, y) => x >= y),
  pairwise('logical_and', (x, y) => x && y, truths),
  pairwise('logical_or', (x, y) => x || y, truths),
  pairwise('logical_xor', (x, y) => x !== y, truths),
  opCase('elementwise_div', { X: int([7, -7]), Y: int([2]) }, {}, int([3, -3])),
  opCase('elementwise_mul', { X: int([3]), Y: [0.5] }, {}, [1.5]),
  opCase('elementwise_sub', { X: [10, 20], Y: counting(2, 2) }, { axis: 0 }, [
    [10, 9],
    [18, 17],
  ]),
  landing(counting(3), 1, (n, c) => c),
  landing(counting(2), -1, (n, c, h, w) => w),
  landing(counting(2, 3), 0, (n, c) => 3 * n + c),
  landing(counting(3, 2), 1, (n, c, h) => 2 * c + h),
  landing(counting(3, 1, 1), -1, (n, c) => c),
  landing(counting(3, 1, 1, 1), 1, (n, c) => c),
  landing(counting(2, 3, 1, 1), -1, (n, c) => 3 * n + c),
  opCase('sum', { X: several([1, 2], [3, 4], [5, 6]) }, {}, [9, 12]),
  opCase('where', { Condition: [true, false], X: [1, 2], Y: [3, 4] }, {}, [1, 4]),
];

export const elementwiseCases = [...unary, ...binary];
