import { data, ints, pullBack } from './inputs';

export default [
  {
    id: 'second-derivative-tanh',
    kind: 'higher-order gradient',
    source: 'https://github.com/tensorflow/tfjs/issues/3252',
    run: (tf) => tf.grad(tf.grad((x) => tf.tanh(x)))(tf.tensor([-0.5, 0.25, 1.5])),
    expected: { shape: [3], dtype: 'float32', values: [0.72686195, -0.46045434, -0.32713273] },
  },
  {
    id: 'second-derivative-x-exp',
    kind: 'higher-order gradient',
    run: (tf) => tf.grad(tf.grad((x) => tf.mul(x, tf.exp(x))))(tf.tensor([-1, 0.5, 2])),
    expected: { shape: [3], dtype: 'float32', values: [0.36787945, 4.1218033, 29.556225] },
  },
  {
    id: 'hessian-vector-softmax',
    kind: 'higher-order gradient',
    run: (tf) =>
      pullBack(
        tf,
        tf.grad((x) => tf.sum(tf.mul(tf.square(x), tf.softmax(x)))),
        data(tf, [4]),
        [4],
      ),
    expected: { shape: [4], dtype: 'float32', values: [-0.05902656, 0.3574754, -0.5282937, 2.7820864] },
  },
  {
    id: 'grad-cumsum-first-axis',
    kind: 'gradient',
    run: (tf) => pullBack(tf, (x) => tf.cumsum(x, 0), data(tf, [3, 3]), [3, 3]),
    expected: { shape: [3, 3], dtype: 'float32', values: [3, 2.5, -3.75, 1.5, 5, -3, 0.5, 2.25, -1.75] },
  },
  {
    id: 'grad-matmul-shared-weights',
    kind: 'gradient',
    source: 'https://github.com/tensorflow/tfjs/issues/8721',
    run: (tf) => pullBack(tf, (w) => tf.matMul(data(tf, [2, 3, 2]), w), data(tf, [2, 4], 1), [2, 3, 4]),
    expected: {
      shape: [2, 4],
      dtype: 'float32',
      values: [-5.625, 12.8125, -4.6875, -3.5, 5.5625, 2.125, 5.875, 5.3125],
    },
  },
  {
    id: 'grad-conv2d-dilated-input',
    kind: 'gradient',
    source: 'https://github.com/tensorflow/tfjs/issues/7906',
    run: (tf) =>
      pullBack(
        tf,
        (x) => tf.conv2d(x, data(tf, [2, 2, 1, 2], 3), 1, 'valid', 'NHWC', 2),
        data(tf, [1, 4, 4, 1]),
        [1, 2, 2, 2],
      ),
    expected: {
      shape: [1, 4, 4, 1],
      dtype: 'float32',
      values: [
        7.5, -3.375, -4.625, 1.8125, 8.75, -2.125, -1.8125, 4.625, -2.375, 1.25, 8.5, -3.625, -5.1875,
        -1.5625, 7.25, -4.875,
      ],
    },
  },
  {
    id: 'grad-tile-rank5',
    kind: 'gradient',
    run: (tf) => pullBack(tf, (x) => tf.tile(x, [1, 2, 1, 1, 2]), data(tf, [2, 1, 1, 2, 1]), [2, 2, 1, 2, 2]),
    expected: { shape: [2, 1, 1, 2, 1], dtype: 'float32', values: [0.5, 3, -1, -4.25] },
  },
  {
    id: 'grad-gathernd-repeated',
    kind: 'gradient',
    source: 'https://github.com/tensorflow/tfjs/issues/1795',
    run: (tf) =>
      pullBack(
        tf,
        (x) =>
          tf.gatherND(
            x,
            ints(tf, [
              [1, 2],
              [0, 0],
              [1, 2],
            ]),
          ),
        data(tf, [2, 3]),
        [3],
      ),
    expected: { shape: [2, 3], dtype: 'float32', values: [-2.5, 0, 0, 0, 0, 0.75] },
  },
  {
    id: 'grad-scatternd-updates',
    kind: 'gradient',
    run: (tf) =>
      pullBack(tf, (u) => tf.scatterND(ints(tf, [[2], [0], [2]]), u, [4, 2]), data(tf, [3, 2]), [4, 2]),
    expected: { shape: [3, 2], dtype: 'float32', values: [2.75, -1.25, 1.5, -2.5, 2.75, -1.25] },
  },
  {
    id: 'grad-topk',
    kind: 'gradient',
    source: 'https://github.com/tensorflow/tfjs/issues/1601',
    run: (tf) => pullBack(tf, (x) => tf.topk(x, 2).values, tf.tensor([4, -1, 9, 6, 0]), [2]),
    expected: { shape: [5], dtype: 'float32', values: [0, 0, 1.5, -2.5, 0] },
  },
  {
    id: 'grad-prod-with-zero',
    kind: 'gradient',
    source: 'https://github.com/tensorflow/tfjs/issues/2587',
    run: (tf) => tf.grad((x) => tf.prod(x))(tf.tensor([4, 0, -1.5, 2])),
    expected: { shape: [4], dtype: 'float32', values: [0, -12, 0, 0] },
  },
  {
    id: 'grad-through-greater-mask',
    kind: 'gradient',
    run: (tf) =>
      tf.grad((x) => tf.mul(tf.square(x), tf.cast(tf.greater(x, 0), 'float32')))(tf.tensor([-2, 1, 3])),
    expected: { shape: [3], dtype: 'float32', values: [0, 2, 6] },
  },
  {
    id: 'grad-resize-bilinear-half-pixel',
    kind: 'gradient',
    run: (tf) =>
      pullBack(
        tf,
        (x) => tf.image.resizeBilinear(x, [3, 5], false, true),
        data(tf, [1, 2, 3, 1]),
        [1, 3, 5, 1],
      ),
    expected: {
      shape: [1, 2, 3, 1],
      dtype: 'float32',
      values: [-0.4749999, -0.4750001, 2.825, -0.07499979, -0.025000177, -2.5249999],
    },
  },
  {
    id: 'grad-rfft-magnitude',
    kind: 'gradient',
    run: (tf) => pullBack(tf, (x) => tf.abs(tf.spectral.rfft(x)), data(tf, [8]), [5]),
    expected: {
      shape: [8],
      dtype: 'float32',
      values: [-0.43725264, 2.8885689, -6.255219, 0.035268188, -6.586106, -0.124883056, -3.7214227, 2.201046],
    },
  },
  {
    id: 'grad-gather-batch-dims',
    kind: 'gradient',
    source: 'https://github.com/tensorflow/tfjs/issues/7494',
    run: (tf) =>
      pullBack(
        tf,
        (x) =>
          tf.gather(
            x,
            ints(tf, [
              [2, 2],
              [0, 1],
              [3, 0],
            ]),
            1,
            1,
          ),
        data(tf, [3, 4]),
        [3, 2],
      ),
    expected: { shape: [3, 4], dtype: 'float32', values: [0, 0, -1, 0, -0.75, 1, 0, 0, -1.25, 0, 0, 2.75] },
  },
  {
    id: 'grad-pow-zero-base',
    kind: 'gradient',
    source: 'https://github.com/tensorflow/tfjs/issues/346',
    run: (tf) => tf.grad((x) => tf.pow(x, tf.tensor([3, 1, 2])))(tf.tensor([0, 0, -4])),
    expected: { shape: [3], dtype: 'float32', values: [0, 1, -8] },
  },
  {
    id: 'grad-max-middle-axis',
    kind: 'gradient',
    source: 'https://github.com/tensorflow/tfjs/issues/4135',
    run: (tf) => pullBack(tf, (x) => tf.max(x, 1), data(tf, [2, 3, 3]), [2, 3]),
    expected: {
      shape: [2, 3, 3],
      dtype: 'float32',
      values: [0, -2.5, -0.75, 1.5, 0, 0, 0, 0, 0, 1, 0, -1.25, 0, 2.75, 0, 0, 0, 0],
    },
  },
];
