import { complex, data, growth, ints, mustThrow } from './inputs';

export default [
  {
    id: 'gather-negative-index',
    kind: 'index out of range',
    source: 'https://github.com/tensorflow/tfjs/issues/1147',
    run: (tf) => tf.gather(data(tf, [3, 2]), ints(tf, [1, -2])),
    throws: true,
    cpuOnly: true,
  },
  {
    id: 'scatternd-column-too-large',
    kind: 'index out of range',
    run: (tf) => tf.scatterND(ints(tf, [[0, 4]]), tf.tensor([5]), [3, 3]),
    throws: true,
    cpuOnly: true,
  },
  {
    id: 'gathernd-column-negative',
    kind: 'index out of range',
    run: (tf) => tf.gatherND(data(tf, [3, 3]), ints(tf, [[2, -1]])),
    throws: true,
    cpuOnly: true,
  },
  {
    id: 'scatternd-slices',
    kind: 'indexing',
    source: 'https://github.com/tensorflow/tfjs/issues/971',
    run: (tf) =>
      tf.scatterND(
        ints(tf, [
          [1, 0],
          [2, 1],
          [1, 0],
        ]),
        data(tf, [3, 3]),
        [3, 2, 3],
      ),
    expected: {
      shape: [3, 2, 3],
      dtype: 'float32',
      values: [0, 0, 0, 0, 0, 0, -0.75, -3, 0.5, 0, 0, 0, 0, 0, 0, 2.5, -1.5, 0.25],
    },
  },
  {
    id: 'max-over-empty-axis',
    kind: 'empty tensor',
    source: 'https://github.com/tensorflow/tfjs/issues/6633',
    run: (tf) => tf.max(tf.zeros([2, 0]), 1),
    expected: { shape: [2], dtype: 'float32', values: [-Infinity, -Infinity] },
  },
  {
    id: 'concat-onto-empty',
    kind: 'empty tensor',
    source: 'https://github.com/tensorflow/tfjs/issues/581',
    run: (tf) => tf.concat([tf.zeros([2, 0]), data(tf, [2, 2]), tf.zeros([2, 0])], 1),
    expected: { shape: [2, 2], dtype: 'float32', values: [-2.75, -1, 0.75, 2.5] },
  },
  {
    id: 'matmul-empty-inner',
    kind: 'empty tensor',
    run: (tf) => tf.matMul(tf.zeros([2, 0]), tf.zeros([0, 3])),
    expected: { shape: [2, 3], dtype: 'float32', values: [0, 0, 0, 0, 0, 0] },
  },
  {
    id: 'tile-rank6',
    kind: 'high rank',
    source: 'https://github.com/tensorflow/tfjs/issues/1884',
    run: (tf) => tf.tile(data(tf, [1, 2, 1, 1, 1, 2]), [2, 1, 1, 1, 2, 1]),
    expected: {
      shape: [2, 2, 1, 1, 2, 2],
      dtype: 'float32',
      values: [-2.75, -1, -2.75, -1, 0.75, 2.5, 0.75, 2.5, -2.75, -1, -2.75, -1, 0.75, 2.5, 0.75, 2.5],
    },
  },
  {
    id: 'transpose-rank7',
    kind: 'high rank',
    run: (tf) => tf.transpose(data(tf, [2, 1, 2, 1, 3, 1, 2]), [4, 6, 1, 0, 3, 2, 5]),
    expected: {
      shape: [3, 2, 1, 2, 1, 2, 1],
      dtype: 'float32',
      values: [
        -2.75, 2, 1, 0, -1, -2, 2.75, 1.75, 0.75, -0.25, -1.25, -2.25, 2.5, 1.5, 0.5, -0.5, -1.5, -2.5, 2.25,
        1.25, 0.25, -0.75, -1.75, -2.75,
      ],
    },
  },
  {
    id: 'int32-sum-exact',
    kind: 'int32',
    source: 'https://github.com/tensorflow/tfjs/issues/5641',
    run: (tf) => tf.sum(ints(tf, [16777216, 1, 1, 1, 900000001, -3])),
    expected: { shape: [], dtype: 'int32', values: [916777217] },
  },
  {
    id: 'int32-mul-wraps',
    kind: 'int32',
    run: (tf) => tf.mul(ints(tf, [123456789, 2147483647, 4099]), ints(tf, [987654321, 2147483647, 4099])),
    expected: { shape: [3], dtype: 'int32', values: [-67153019, 1, 16801801] },
  },
  {
    id: 'int32-floordiv-signs',
    kind: 'int32',
    run: (tf) => tf.floorDiv(ints(tf, [-7, 7, -7, 2000000003, -50331653]), ints(tf, [2, -2, -2, 1, 3])),
    expected: { shape: [5], dtype: 'int32', values: [-4, -4, 3, 2000000003, -16777218] },
  },
  {
    id: 'int32-mod-signs',
    kind: 'int32',
    source: 'https://github.com/tensorflow/tfjs/issues/5110',
    run: (tf) => tf.mod(ints(tf, [-7, 7, -7, 6, 2000000003]), ints(tf, [3, -3, -3, -3, 10])),
    expected: { shape: [5], dtype: 'int32', values: [2, -2, -1, 0, 3] },
  },
  {
    id: 'int32-divide-by-zero',
    kind: 'int32',
    run: (tf) => tf.floorDiv(ints(tf, [6, 5]), ints(tf, [3, 0])),
    throws: true,
    cpuOnly: true,
  },
  {
    id: 'cast-fractions-to-bool',
    kind: 'cast and rounding',
    run: (tf) => tf.cast(tf.tensor([0.25, -0.5, 0, 256, -1]), 'bool'),
    expected: { shape: [5], dtype: 'bool', values: [1, 1, 0, 1, 1] },
  },
  {
    id: 'round-half-to-even',
    kind: 'cast and rounding',
    source: 'https://github.com/tensorflow/tensorflow/issues/3730',
    run: (tf) => tf.round(tf.tensor([-2.5, -1.5, 0.5, 1.5, 4.5, 0.49999997])),
    expected: { shape: [6], dtype: 'float32', values: [-2, -2, 0, 2, 4, 0] },
  },
  {
    id: 'max-propagates-nan',
    kind: 'NaN',
    source: 'https://github.com/tensorflow/tfjs/issues/4883',
    run: (tf) =>
      tf.max(
        tf.tensor([
          [1, NaN, 8],
          [NaN, 4, 2],
          [5, 7, NaN],
          [3, 6, 1],
        ]),
        1,
      ),
    expected: { shape: [4], dtype: 'float32', values: [NaN, NaN, NaN, 6] },
  },
  {
    id: 'relu6-propagates-nan',
    kind: 'NaN',
    run: (tf) => tf.relu6(tf.tensor([NaN, -1, 3, 9])),
    expected: { shape: [4], dtype: 'float32', values: [NaN, 0, 3, 6] },
  },
  {
    id: 'pow-one-to-nan',
    kind: 'NaN',
    source: 'https://github.com/tensorflow/tfjs/issues/7461',
    run: (tf) => tf.pow(tf.tensor([1, 1, 2]), tf.tensor([NaN, Infinity, NaN])),
    expected: { shape: [3], dtype: 'float32', values: [1, 1, NaN] },
  },
  {
    id: 'clip-equal-bounds',
    kind: 'edge argument',
    source: 'https://github.com/tensorflow/tfjs/issues/5919',
    run: (tf) => tf.clipByValue(tf.tensor([-4, 0.5, 7]), 1.5, 1.5),
    expected: { shape: [3], dtype: 'float32', values: [1.5, 1.5, 1.5] },
  },
  {
    id: 'conv2d-channels-first',
    kind: 'edge argument',
    source: 'https://github.com/tensorflow/tfjs/issues/5904',
    run: (tf) => tf.conv2d(data(tf, [1, 2, 4, 3]), data(tf, [2, 2, 2, 3], 2), 2, 'valid', 'NCHW'),
    expected: { shape: [1, 3, 2, 1], dtype: 'float32', values: [-10.4375, 1.875, -3.875, 4.5, 18.5, 7.125] },
  },
  {
    id: 'tanh-large',
    kind: 'large input',
    source: 'https://github.com/microsoft/onnxruntime/pull/19201',
    run: (tf) => tf.tanh(tf.tensor([-5000, -95, 95, 5000])),
    expected: { shape: [4], dtype: 'float32', values: [-1, -1, 1, 1] },
  },
  {
    id: 'logsumexp-masked-row',
    kind: 'large input',
    run: (tf) =>
      tf.logSumExp(
        tf.tensor([
          [-Infinity, -Infinity],
          [900, 901],
          [-Infinity, 2],
        ]),
        1,
      ),
    expected: { shape: [3], dtype: 'float32', values: [-Infinity, 901.31323, 2] },
  },
  {
    id: 'softplus-large',
    kind: 'large input',
    source: 'https://github.com/tensorflow/tensorflow/issues/60892',
    run: (tf) => tf.softplus(tf.tensor([-300, 30, 120, 4000])),
    expected: { shape: [4], dtype: 'float32', values: [0, 30, 120, 4000] },
  },
  {
    id: 'sum-long-vector',
    kind: 'accuracy',
    run: (tf) => tf.sum(tf.fill([3000000], 0.1)),
    expected: { shape: [], dtype: 'float32', values: [300000] },
  },
  {
    id: 'complex-times-scalar',
    kind: 'complex64',
    source: 'https://github.com/tensorflow/tfjs/issues/5345',
    run: (tf) => tf.mul(complex(tf, [4]), tf.complex(tf.scalar(3), tf.scalar(-1))),
    expected: { shape: [4], dtype: 'complex64', values: [-8, 3.5, -1, 7, 0.25, -6.75, 7.25, -3.25] },
  },
  {
    id: 'complex-add-row-and-column',
    kind: 'complex64',
    run: (tf) => tf.add(complex(tf, [2, 1]), complex(tf, [3], 2)),
    expected: {
      shape: [2, 3],
      dtype: 'complex64',
      values: [-2, -1.75, -0.25, 0, -4.25, 1.75, -0.25, 0, 1.5, 1.75, -2.5, 3.5],
    },
  },
  {
    id: 'complex-div',
    kind: 'complex64',
    source: 'https://github.com/tensorflow/tfjs/issues/2409',
    run: (tf) => tf.div(complex(tf, [3]), complex(tf, [3], 4)),
    expected: {
      shape: [3],
      dtype: 'complex64',
      values: [1, 0.8333333, -0.83168316, -0.31683168, 0.65753424, -0.75342464],
    },
  },
  {
    id: 'complex-matmul',
    kind: 'complex64',
    run: (tf) => tf.matMul(complex(tf, [2, 3]), complex(tf, [3, 2], 1)),
    expected: {
      shape: [2, 2],
      dtype: 'complex64',
      values: [-4.5625, -2.875, -3.0625, -3.375, -11.5625, 8.125, 0, -14.875],
    },
  },
  {
    id: 'complex-transpose',
    kind: 'complex64',
    source: 'https://github.com/tensorflow/tfjs/issues/4507',
    run: (tf) => tf.transpose(complex(tf, [2, 1, 3]), [2, 0, 1]),
    expected: {
      shape: [3, 2, 1],
      dtype: 'complex64',
      values: [-2.75, 0.25, 2.5, -0.25, -1, 2, -1.5, 1.5, 0.75, -2, 0.25, -2.5],
    },
  },
  {
    id: 'complex-gather',
    kind: 'complex64',
    run: (tf) => tf.gather(complex(tf, [4]), ints(tf, [3, 0, 3])),
    expected: { shape: [3], dtype: 'complex64', values: [2.5, -0.25, -2.75, 0.25, 2.5, -0.25] },
  },
  {
    id: 'complex-slice',
    kind: 'complex64',
    run: (tf) => tf.slice(complex(tf, [3, 3]), [1, 1], [2, 2]),
    expected: { shape: [2, 2], dtype: 'complex64', values: [-1.5, 1.5, 0.25, -2.5, -2, 1, -0.25, 2.75] },
  },
  {
    id: 'fft-odd-length-batched',
    kind: 'fft',
    source: 'https://github.com/tensorflow/tfjs/issues/781',
    run: (tf) => tf.spectral.fft(complex(tf, [2, 1, 5])),
    expected: {
      shape: [2, 1, 5],
      dtype: 'complex64',
      values: [
        -2, 1.5, -6.7049437, 3.7049437, 2.2350893, -5.2350893, -1.6813939, -1.318606, -5.598752, 2.598752,
        1.5, -0.75, 2.598752, -5.598752, -1.318606, -1.6813939, -5.2350893, 2.2350893, 3.7049437, -6.7049437,
      ],
    },
  },
  {
    id: 'irfft-rank4',
    kind: 'fft',
    source: 'https://github.com/tensorflow/tfjs/issues/8084',
    run: (tf) => tf.spectral.irfft(tf.spectral.rfft(data(tf, [2, 1, 2, 4]))),
    expected: {
      shape: [2, 1, 2, 4],
      dtype: 'float32',
      values: [-2.75, -1, 0.75, 2.5, -1.5, 0.25, 2, -2, -0.25, 1.5, -2.5, -0.75, 1, 2.75, -1.25, 0.5],
    },
  },
  {
    id: 'add-after-dispose',
    kind: 'lifetime',
    source: 'https://github.com/tensorflow/tfjs/issues/4237',
    run: (tf) => {
      const x = tf.tensor([1, 2]);
      tf.dispose(x);
      return tf.add(x, 1);
    },
    throws: true,
  },
  {
    id: 'tidy-frees-after-throw',
    kind: 'lifetime',
    run: (tf) =>
      growth(tf, () => mustThrow(() => tf.tidy(() => tf.matMul(tf.exp(tf.ones([2, 3])), tf.ones([2, 3]))))),
    expected: { shape: [2], values: [0, 0] },
  },
  {
    id: 'stft-leaves-nothing',
    kind: 'lifetime',
    source: 'https://github.com/tensorflow/tfjs/issues/4378',
    run: (tf) =>
      growth(tf, () =>
        tf.tidy(() => {
          tf.signal.stft(data(tf, [32]), 8, 4);
        }),
      ),
    expected: { shape: [2], values: [0, 0] },
  },
  {
    id: 'absurd-zeros',
    kind: 'absurd size',
    run: (tf) => tf.zeros([65536, 65536, 65536]),
    throws: true,
  },
  {
    id: 'ragged-rows-with-fitting-total',
    kind: 'malformed input',
    run: (tf) =>
      tf.tensor([
        [9, 8, 7],
        [6, 5, 4, 3],
        [2, 1],
      ]),
    throws: true,
  },
  {
    id: 'too-few-values',
    kind: 'malformed input',
    run: (tf) => tf.tensor(new Float32Array(5), [2, 3]),
    throws: true,
  },
  {
    id: 'tensor2d-with-three-dims',
    kind: 'malformed input',
    source: 'https://github.com/tensorflow/tfjs/issues/241',
    run: (tf) => tf.tensor2d([1, 2, 3, 4], [2, 1, 2]),
    throws: true,
  },
];
