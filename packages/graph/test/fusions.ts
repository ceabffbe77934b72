// Ways to write a layer norm, an attention and the like, each with the kernels that it must compile to.
import * as tf from '@isotensor/core';

let seed = 0;
export const random = (...shape) => tf.randomNormal(shape, 0, 1, 'float32', ++seed);

const norm = (write) => () => {
  const [gamma, beta] = [random(44), random(44)];
  return [['FusedReduction'], (x) => write(x, gamma, beta), random(2, 3, 44).add(5)];
};

const heads = (x, perm) => x.reshape([x.shape[0], -1, 3, 6]).transpose(perm);
const joined = (x) => x.transpose([0, 2, 1, 3]).reshape([x.shape[0], -1, 18]);
const merged = (x) => x.reshape([-1, ...x.shape.slice(2)]);
const BY_HEAD = [0, 2, 1, 3];

const attention =
  (write, kernels = ['FusedAttention'], batch = 2) =>
  () => [
    kernels,
    write,
    random(batch, 19, 18),
    random(batch, 70, 18),
    random(batch, 70, 18),
    random(batch, 1, 1, 70),
  ];

const byHeads = (toLogits) => (q, k, v, mask) =>
  joined(
    toLogits(heads(q, BY_HEAD).matMul(heads(k, [0, 2, 3, 1])), mask)
      .softmax()
      .matMul(heads(v, BY_HEAD)),
  );

const byEinsum = (q, k, v, mask) => {
  const [query, key, value] = [q, k, v].map((x) => x.reshape([x.shape[0], -1, 3, 6]));
  const weights = tf.einsum('aecd,abcd->acbe', key, query).add(mask).softmax();
  return tf.einsum('acbe,aecd->abcd', weights, value);
};

const hardSwish = (x) => x.mul(x.add(3).relu6()).div(6);

export const FUSIONS = {
  'layer norm as the op': norm((x, gamma, beta) => tf.layerNorm(x, gamma, beta)),
  'layer norm over two axes': norm((x) => tf.layerNorm(x, undefined, undefined, [1, 2])),
  'layer norm by moments, as Keras exports it': norm((x, gamma, beta) => {
    const { mean, variance } = tf.moments(x, -1, true);
    const factor = variance.add(1e-3).rsqrt().mul(gamma);
    return x.mul(factor).add(beta.sub(mean.mul(factor)));
  }),
  'layer norm as a batch norm over reshaped rows': norm((x, gamma, beta) => {
    const rows = x.reshape([1, 6, 44, 1]);
    const { mean, variance } = tf.moments(rows, [0, 2, 3]);
    const [m, v] = [mean, variance].map((each) => each.reshape([6, 1, 1]));
    return tf.batchNorm(rows, m, v).reshape(x.shape).mul(gamma).add(beta);
  }),
  'layer norm by sums and a power, after a residual': norm((x, gamma, beta) => {
    const y = x.add(x.relu());
    const centred = y.sub(y.sum(2).div(44).expandDims(2));
    return centred.div(centred.pow(2).mean(2, true).add(1e-5).sqrt()).mul(gamma).add(beta);
  }),
  'root mean square norm': norm((x, gamma) => x.mul(x.mul(x).mean(-1, true).add(1e-6).rsqrt()).mul(gamma)),
  'a loss': () => [
    ['FusedReduction'],
    (a, b) => a.sub(b).square().mean().sqrt(),
    random(70, 300),
    random(70, 300),
  ],
  'a masked maximum along a middle axis': () => [
    ['FusedReduction'],
    (x, mask) => tf.where(mask, x, -Infinity).max(1).tanh(),
    random(3, 37, 5),
    random(3, 37, 1).greater(0),
  ],
  'a variance across rows': () => [['FusedReduction'], (x) => tf.moments(x, 0).variance, random(1100, 4)],
  'attention with a scale after the product': attention(byHeads((scores) => scores.div(3))),
  'attention with an additive mask': attention(byHeads((scores, mask) => scores.mul(0.4).add(mask))),
  'attention of one sequence': attention(
    byHeads((scores, mask) => scores.add(mask)),
    undefined,
    1,
  ),
  'attention with its heads merged into the batch': attention((q, k, v, mask) => {
    const [query, key, value] = [q, k, v].map((x) => merged(heads(x, BY_HEAD)));
    const scores = query.matMul(key, false, true).mul(0.4).reshape([2, 3, 19, 70]).add(mask);
    return joined(merged(scores).softmax().matMul(value).reshape([2, 3, 19, 6]));
  }),
  'attention by einsum, as Keras exports it': attention(byEinsum),
  'causal attention as the op': attention(
    (...qkv) =>
      joined(
        tf.scaledDotProductAttention(...qkv.slice(0, 3).map((x) => heads(x, BY_HEAD)), { causal: true }),
      ),
    ['Multiply', 'FusedAttention'],
  ),
  'attention whose heads share their keys and values': attention((q, k, v) =>
    heads(q, BY_HEAD)
      .matMul(k.reshape([2, 1, -1, 6]), false, true)
      .softmax()
      .matMul(v.reshape([2, 1, -1, 6])),
  ),
  'gelu after a dense layer': () => {
    const [weights, bias] = [random(8, 20), random(20)];
    const fn = (x) => {
      const y = x.reshape([-1, 8]).matMul(weights).reshape([2, 7, 20]).add(bias);
      return y.mul(y.div(Math.SQRT2).erf().add(1)).mul(0.5);
    };
    return [['_FusedMatMul'], fn, random(2, 7, 8)];
  },
  'the tanh form of gelu, with its cube': () => {
    const weights = random(8, 20);
    const gelu = (y) => y.mul(y.pow(3).mul(0.044715).add(y).mul(0.79788).tanh().add(1).mul(0.5));
    return [['_FusedMatMul'], (x) => gelu(x.matMul(weights)), random(7, 8)];
  },
  'swish, hard swish, scales and clips after convolutions': () => {
    const [dense, depthwise] = [random(3, 3, 4, 4), random(3, 3, 4, 1)];
    const fn = (x) => {
      const y = x.conv2d(dense, 1, 'same').add(x);
      const z = hardSwish(y.mul(y.sigmoid()).depthwiseConv2d(depthwise, 1, 'same'))
        .mul(0.3)
        .add(1);
      return z.conv2d(dense, 2, 'valid').relu().mul(2).clipByValue(1, 9);
    };
    return [['FusedConv2D', 'FusedDepthwiseConv2D', 'FusedConv2D'], fn, random(1, 7, 9, 4)];
  },
};
