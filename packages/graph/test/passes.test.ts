import { configureCpu } from '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import { compile } from '@isotensor/graph';
import { FUSIONS, random } from './fusions';
import { expectAlike } from './random-program';

beforeEach(() => tf.engine().startScope());
afterEach(() => tf.engine().endScope());

/** The kernels of a steady run, whose results must be the eager ones. */
async function kernelsOf(fn, ...args) {
  const fast = compile(fn);
  expectAlike(fast(...args), fn(...args));
  const { kernels } = await tf.profile(() => fast(...args));
  fast.dispose();
  return kernels.map(({ name }) => name);
}

const normalized = (channels) => {
  const [mean, variance, offset, scale] = [0, 1, 2, 3].map(() => random(channels).abs().add(0.5));
  return (x) => tf.batchNorm(x, mean, variance, offset, scale);
};

test('what no result needs is dropped, and what repeats is computed once', async () => {
  const fn = (x) => (x.cumsum(), [x.softmax().add(x.softmax())]);
  expect(await kernelsOf(fn, random(5))).toEqual(['Softmax', 'Add']);
});

test('constants are folded', async () => {
  const fn = (x) => x.matMul(tf.range(0, 6).reshape([3, 2]).transpose().sqrt());
  expect(await kernelsOf(fn, random(4, 2))).toEqual(['BatchMatMul']);
});

test('a chain with broadcasts, casts and numbers is one kernel', async () => {
  const fn = (x, y) =>
    tf.where(x.greater(y), x.cast('int32').mul(y), tf.gelu(x).leakyRelu(0.3).clipByValue(-1, 2));
  expect(await kernelsOf(fn, random(3, 5), random(5))).toEqual(['FusedElementwise']);
});

test.each([
  [
    [2, 16, 24, 3],
    [12, 192],
  ],
  [
    [35, 11, 17],
    [35, 187],
  ],
  [
    [257, 2],
    [257, 2],
  ],
])('the short rows of %j are taken as %j', async (shape, taken) => {
  const [scale, offset] = [random(shape.at(-1)), random(1, shape.at(-1))];
  const fn = (x, gain) => x.mul(scale).add(offset).mul(gain).greater(x);
  const [fast, args] = [compile(fn), [random(...shape), random(1, 1)]];
  expectAlike(fast(...args), fn(...args));
  const { kernels } = await tf.profile(() => fast(...args));
  expect(kernels.map(({ outputShapes }) => outputShapes[0])).toEqual([taken]);
  fast.dispose();
});

test('chains that are too wide or too long are cut', async () => {
  const xs = Array.from({ length: 13 }, () => random(4));
  expect(await kernelsOf((xs) => xs.reduce((a, b) => a.add(b)), xs)).toHaveLength(2);
  const long = (x) => Array.from({ length: 40 }).reduce((y, _, i) => y.add(i + 1), x);
  expect(await kernelsOf(long, random(4))).toHaveLength(3);
});

test('the gradient of a mean is not spread out before it is used', async () => {
  const fn = tf.grad((x) => x.tanh().square().mean());
  expect(await kernelsOf(fn, random(300, 300))).toEqual(['FusedElementwise']);
});

test('padding, batch norm, a residual and an activation go into a convolution', async () => {
  const [filter, norm] = [random(3, 3, 4, 4), normalized(4)];
  const border = [0, 1, 1, 0].map((count) => [count, count]);
  const fn = (x) =>
    norm(x.pad(border).conv2d(filter, 1, 'valid'))
      .add(x)
      .relu();
  expect(await kernelsOf(fn, random(2, 5, 6, 4))).toEqual(['FusedConv2D']);
});

test('so they do into depthwise convolutions and dense layers', async () => {
  const [filter, norm, weights, slopes] = [random(2, 2, 2, 3), normalized(6), random(6, 6), random(6)];
  const fn = (x) => {
    const y = norm(x.depthwiseConv2d(filter, 2, 'same')).prelu(slopes);
    return norm(y.reshape([-1, 6]).matMul(weights, false, true).reshape(y.shape))
      .div(3)
      .sigmoid();
  };
  expect(await kernelsOf(fn, random(1, 5, 5, 2))).toEqual(['FusedDepthwiseConv2D', '_FusedMatMul']);
});

test('an NCHW network is transposed only at its ends', async () => {
  const [filter, wide, bias] = [random(3, 3, 2, 2), random(1, 1, 4, 3), random(2, 1, 1)];
  const fn = (x) => {
    const first = x.conv2d(filter, 1, 'same', 'NCHW').add(bias).relu();
    const gated = first.mul(first.mean([2, 3], true).sigmoid());
    return tf.concat([gated, first], 1).conv2d(wide, 1, 'valid', 'NCHW');
  };
  const kernels = await kernelsOf(fn, random(2, 2, 5, 4));
  expect(kernels.join(' ')).toBe('Transpose FusedConv2D FusedReduction Multiply Concat Conv2D Transpose');
});

test('a transposed operand becomes a flag of its product', async () => {
  expect(
    await kernelsOf((a, b) => a.matMul(b.transpose([0, 2, 1])), random(2, 3, 4), random(2, 5, 4)),
  ).toEqual(['BatchMatMul']);
});

test.each(Object.keys(FUSIONS))('it fuses %s', async (name) => {
  const [kernels, fn, ...args] = FUSIONS[name]();
  expect(await kernelsOf(fn, ...args)).toEqual(kernels);
});

test('what is needed elsewhere, dear to compute twice, or broadcast across the lines is stored', async () => {
  const [q, k] = [random(2, 9, 4), random(2, 9, 4)];
  const withWeights = (a, b) => {
    const weights = a.matMul(b, false, true).softmax();
    return [weights, weights.matMul(b)];
  };
  expect(await kernelsOf(withWeights, q, k)).toEqual(['BatchMatMul', 'Softmax', 'BatchMatMul']);
  expect(await kernelsOf((x) => tf.layerNorm(x.gelu()), q)).toEqual(['Gelu', 'FusedReduction']);
  expect(await kernelsOf((x, y) => x.mul(y).sum(2), q, random(9, 4))).toEqual(['Multiply', 'Sum']);
});

test('attention over a long sequence holds no matrix of scores', () => {
  const x = random(4000, 4);
  const fast = compile((y) => tf.scaledDotProductAttention(y, y, y));
  const { heapBytes } = tf.memory();
  expectAlike(fast(x).slice(3997), tf.scaledDotProductAttention(x.slice(3997), x, x));
  expect(tf.memory().heapBytes - heapBytes).toBeLessThan(4000 * 4000);
  fast.dispose();
});

test('a query whose keys are all masked gives NaN, as softmax does', async () => {
  const mask = tf.range(0, 20).log().reshape([20, 1]);
  const fn = (y) => y.matMul(y, false, true).add(mask).softmax().matMul(y);
  const x = random(20, 4);
  expect(fn(x).dataSync()[0]).toBeNaN();
  expect(await kernelsOf(fn, x)).toEqual(['FusedAttention']);
});

test('fused reductions and attention do not depend on the number of threads', () => {
  const x = random(300, 200);
  const fast = compile((y) => [
    y.square().mean().sqrt(),
    tf.moments(y, 0).variance,
    tf.layerNorm(y),
    tf.scaledDotProductAttention(y, y, y),
  ]);
  const { threads } = configureCpu();
  const [alone, shared] = [1, 3].map((count) => {
    configureCpu({ threads: count });
    return fast(x).map((y) => y.dataSync().join());
  });
  configureCpu({ threads });
  fast.dispose();
  expect(shared).toEqual(alone);
});

test('weights or scales that are not finite are left where they are', async () => {
  const border = [0, 1, 1, 0].map((count) => [count, count]);
  const filter = tf.tensor([Infinity, 1, 1, 1], [2, 2, 1, 1]);
  expect(await kernelsOf((x) => x.pad(border).conv2d(filter, 1, 'valid'), random(1, 2, 2, 1))).toContain(
    'PadV2',
  );
  const weights = random(4, 2);
  expect(await kernelsOf((x) => x.matMul(weights).div([0, 1]), random(3, 4))).toContain('RealDiv');
});

test('the edges of floats and integers survive fusing', async () => {
  const floats = tf.tensor([NaN, Infinity, -Infinity, -0, 0, 3e38, 1e-3]);
  const ints = tf.tensor1d([2 ** 31 - 1, -(2 ** 31), 16777217, -7], 'int32');
  const fn = (x, n) => [
    x.mul(0).add(0),
    x.mul(x).sub(x.square()),
    x.add(1e10).sub(1e10).reciprocal(),
    n.mul(n).add(n).neg(),
    n.cast('float32').cast('bool').logicalNot(),
  ];
  const fast = compile(fn);
  const values = (f) => f(floats, ints).map((y) => y.dataSync());
  expect(values(fast)).toEqual(values(fn));
  fast.dispose();
});

test('batch norm makes no copy of the weights, and its own constants are shared among signatures', () => {
  const [weights, norm] = [random(30, 30), normalized(30)];
  const fast = compile((x) => norm(x.matMul(weights)));
  for (const batch of [1, 2, 3]) fast(random(batch, 30));
  expect(tf.memory().numBytesCached).toBe(4 * 2 * 30);
  fast.dispose();
  expect(tf.memory().numBytesCached).toBe(0);
});

describe.each([
  ['conv2d', 'FusedConv2D', [3, 3, 4, 4]],
  ['depthwiseConv2d', 'FusedDepthwiseConv2D', [3, 3, 4, 1]],
])('a call of fused.%s', (name, kernel, shape) => {
  const layer = (options) => {
    const [filter, bias] = [random(...shape), random(4)];
    return (x) => tf.fused[name]({ x, filter, bias, strides: 1, pad: 'same', ...options });
  };
  const border = [0, 1, 1, 0].map((count) => [count, count]);

  test.each([
    ['nothing', { activation: 'relu6' }, (convolve) => convolve],
    ['nothing, with a rare activation', { activation: 'elu' }, (convolve) => convolve],
    [
      'the padding before it',
      { activation: 'relu', pad: 'valid' },
      (convolve) => (x) => convolve(x.pad(border)),
    ],
    ['a residual and its activation', {}, (convolve) => (x) => convolve(x).add(x).relu()],
    [
      'a batch norm',
      {},
      (convolve, norm = normalized(4)) =>
        (x) =>
          norm(convolve(x).clone()),
    ],
    ['the rest of a hard sigmoid', { activation: 'relu6' }, (convolve) => (x) => convolve(x).div(6)],
  ])('takes in %s', async (_, options, around) => {
    expect(await kernelsOf(around(layer(options)), random(1, 6, 6, 4))).toEqual([kernel]);
  });
});
