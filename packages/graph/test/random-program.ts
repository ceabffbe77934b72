// Random programs over images, with gradients and variables, that are run both eagerly and compiled.
import * as tf from '@isotensor/core';
import { compile } from '@isotensor/graph';

/** Equal but for roundings, which count against the largest value. */
export function expectAlike(found, expected) {
  const [ours, theirs] = [[found].flat(), [expected].flat()];
  const specs = (list) => list.map(({ dtype, shape }) => `${dtype} [${shape}]`).join(' ');
  if (specs(ours) !== specs(theirs)) throw new Error(`${specs(ours)} must be ${specs(theirs)}`);
  theirs.forEach((tensor, i) => {
    const [values, wanted] = [ours[i].dataSync(), tensor.dataSync()];
    const largest = [...wanted].reduce(
      (most, x) => (Number.isFinite(x) ? Math.max(most, Math.abs(x)) : most),
      1,
    );
    const allowed = tensor.dtype === 'float32' ? 1e-4 * largest : 0;
    const at = wanted.findIndex((x, j) => !Object.is(x, values[j]) && !(Math.abs(x - values[j]) <= allowed));
    if (at >= 0) throw new Error(`result ${i} is ${values[at]} at ${at}, but must be ${wanted[at]}`);
  });
}

function chooser(seed) {
  let state = seed * 7919 + 1;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, pick: (list) => list[below(list.length)] };
}

const PERMS = [
  [0, 2, 3, 1],
  [0, 3, 1, 2],
  [0, 1, 3, 2],
  [3, 2, 1, 0],
];
const MAPS = [
  'relu',
  'relu6',
  'elu',
  'sigmoid',
  'tanh',
  'leakyRelu',
  'neg',
  'sin',
  'softplus',
  'gelu',
  'clone',
];

/** Each takes an image to an image. `weight` gives a constant or a variable, and `like` an earlier value. */
const STEPS = [
  (x, { pick }) => tf[pick(MAPS)](x),
  (x, { pick }) => tf[pick(MAPS)](x),
  (x, { pick, like }) => tf[pick(['add', 'sub', 'mul', 'squaredDifference'])](x, like(x)),
  (x, { like }) => like(x).add(x),
  (x, { pick, weight }) => tf[pick(['add', 'sub', 'mul'])](x, weight(x.shape.slice(-1))),
  (x, { pick, weight }) => tf[pick(['add', 'mul', 'prelu'])](x, weight([x.shape[1], 1, 1])),
  (x, { pick }) => tf[pick(['add', 'sub', 'mul', 'div'])](x, pick([2, -0.5, [[[[3]]]]])),
  (x, { weight }) => {
    const [mean, variance, offset, scale] = [0, 1, 2, 3].map(() => weight(x.shape.slice(-1)));
    return tf.batchNorm(x, mean, variance.square().add(1), offset, scale);
  },
  ...Array(3).fill((x, { pick, below, weight }) => {
    const format = pick(['NHWC', 'NHWC', 'NCHW']);
    const axes = format === 'NHWC' ? [1, 2] : [2, 3];
    const padded = below(2)
      ? x
      : x.pad(x.shape.map((_, axis) => (axes.includes(axis) ? [below(3), below(2)] : [0, 0])));
    const channels = x.shape[format === 'NHWC' ? 3 : 1];
    const size = Math.min(1 + below(3), ...axes.map((axis) => padded.shape[axis]));
    const isDense = channels > 4 || below(2);
    const filter = weight([size, size, channels, isDense ? pick([channels, 3]) : pick([1, 2])]);
    const convolve = isDense ? tf.conv2d : tf.depthwiseConv2d;
    return convolve(padded, filter, pick([1, 1, 2]), pick(['same', 'same', 'valid', 1]), format);
  }),
  (x, { pick, below, weight }) => {
    const [depth, isTransposed] = [x.shape[3], below(2) === 1];
    const shape = [depth, pick([depth, 2])];
    const rows = below(2) ? x : x.reshape([-1, depth]);
    const product = rows.matMul(weight(isTransposed ? shape.toReversed() : shape), false, isTransposed);
    return product.reshape([...x.shape.slice(0, 3), -1]);
  },
  (x, { pick }) => x.transpose(pick(PERMS)),
  (x) => x.avgPool(2, 1, 'same'),
  (x, { pick }) => x.sub(tf[pick(['mean', 'max'])](x, pick([[2, 3], [1, 2], -1, 0]), true)),
  (x, { below }) => x.sum(below(4)).expandDims(below(4)),
  (x, { below, like }) => (x.size > 200 ? x : tf.concat([x, like(x)], below(4))),
  (x, { below }) => x.slice([0, below(x.shape[1]), 0, 0], [-1, -1, 1 + below(x.shape[2]), -1]),
  (x, { weight }) => x.mul(weight([x.shape[2], 1]).broadcastTo(x.shape).tanh()).add(tf.onesLike(x)),
  (x, { pick, weight }) => {
    const axis = pick([[3], [3], [2, 3], [1, 2], [0, 2]]);
    const scale = weight(x.shape.slice(-1));
    if (pick([false, true])) return tf.layerNorm(x, undefined, undefined, axis, 0.1).mul(scale);
    return x.mul(x.pow(2).mean(axis, true).add(0.1).rsqrt().mul(scale));
  },
  (x, { pick, like }) => {
    const totals = tf[pick(['sum', 'mean', 'max', 'min'])](
      x.mul(like(x)),
      pick([0, 1, 2, 3, [1, 2], [2, 3]]),
      true,
    );
    return totals.div(3).tanh();
  },
  (x, { pick, below, like, weight }) => {
    const perm = pick([
      [0, 2, 1, 3],
      [0, 1, 2, 3],
      [2, 0, 1, 3],
      [0, 1, 3, 2],
    ]);
    const [query, key, value] = [x, like(x), like(x)].map((each) => each.transpose(perm));
    const [batch, , keys] = key.shape;
    const mask = weight(pick([[keys], [keys, keys], [batch, 1, 1, keys], [keys, 1]]));
    const ways = [
      () => query.matMul(key, false, true).div(4).add(mask).softmax().matMul(value),
      () => tf.einsum('abqk,abkd->abqd', tf.einsum('abkd,abqd->abqk', key, query.mul(0.25)).softmax(), value),
      () =>
        tf.scaledDotProductAttention(query, key, value, { causal: below(2) === 1, mask: mask.greater(-0.2) }),
    ];
    return pick(ways)().transpose(pick([perm, [0, 2, 1, 3]]));
  },
  (x, { pick, weight }) => {
    const y = x.matMul(weight([x.shape[3], pick([2, 9])]));
    return y.mul(pick([() => y.sigmoid(), () => y.add(3).relu6().div(6), () => y.div(2).erf().add(1)])());
  },
  (x, { below }) => tf.dropout(x, 0.25, null, below(100)),
  (x) => tf.where(tf.range(0, x.shape[3], 1, 'int32').mod(tf.scalar(2, 'int32')).cast('bool'), x, x.neg()),
];

/** A function of one image, the same for the same seed, with variables of its own. */
function programOf(seed, isTrained) {
  const weights = [];
  const forward = (image) => {
    const { pick, below } = chooser(seed);
    const values = [image];
    let next = 0;
    const weight = (shape) => {
      const isVariable = below(isTrained ? 2 : 6) === 0;
      const initial = tf.randomNormal(shape, 0, 0.4, 'float32', `${seed} ${next}`);
      return (weights[next++] ??= isVariable ? tf.variable(initial) : tf.keep(initial));
    };
    const like = (x) => pick(values.filter(({ shape }) => `${shape}` === `${x.shape}`));
    for (let count = 3 + below(10); count > 0; count--) {
      values.push(pick(STEPS)(values.at(-1), { pick, below, weight, like }));
    }
    return [values.at(-1).mul(weight([])), pick(values)];
  };
  const optimizer = tf.train.momentum(0.01, 0.5);
  const gain = tf.variable(tf.scalar(1));
  const loss = (image) => forward(image)[0].mul(gain).sin().mean();
  const variables = () => [gain, ...weights.filter((w) => w instanceof tf.Variable)];
  return {
    // The first call makes the weights, so that the optimizer knows of them.
    start: (image) => tf.tidy(() => void forward(image)),
    fn: isTrained
      ? (image) => [tf.grad(loss)(image), optimizer.minimize(() => loss(image), true, variables())]
      : forward,
    variables,
    dispose: () => [optimizer, gain, ...weights].forEach((thing) => thing.dispose()),
  };
}

/** Throws unless the program of this seed gives the same compiled as eagerly, twice over, and leaks nothing. */
export function checkProgram(seed) {
  const before = tf.memory().numTensors;
  const [eager, traced] = [0, 1].map(() => tf.tidy(() => programOf(seed, seed % 2 === 1)));
  const fast = compile(traced.fn);
  const { below } = chooser(seed + 1e6);
  const shape = [1 + below(2), 1 + below(5), 1 + below(5), 1 + below(4)];
  try {
    for (let call = 0; call < 2; call++) {
      tf.tidy(() => {
        const image = tf.randomNormal(shape, 0, 1, 'float32', `${seed} image ${call}`);
        if (call === 0) for (const { start } of [eager, traced]) start(image);
        expectAlike(fast(image), eager.fn(image));
        expectAlike(traced.variables(), eager.variables());
      });
    }
  } catch (cause) {
    throw new Error(`the program of seed ${seed}: ${cause.message}`, { cause });
  } finally {
    for (const thing of [fast, eager, traced]) thing.dispose();
  }
  const { numTensors, numBytesCached } = tf.memory();
  if (numTensors !== before || numBytesCached > 0) throw new Error(`the program of seed ${seed} leaks`);
}
