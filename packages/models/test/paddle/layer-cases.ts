// The references here are loops over NCHW arrays, straight from each op's definition.
import * as tf from '@isotensor/core';
import { counting, int, opCase, several, sumOver, tabulate, uneven } from './op-case';

const x = uneven(2, 4, 5, 6);
const pixels = x.arraySync();
const channelsLast = (image) => tf.transpose(image, [0, 2, 3, 1]);

function convolved(filter, size, { strides = [1, 1], dilations = [1, 1], groups = 1 }, [top, left]) {
  const [[outputs, depth, height, width], taps] = [filter.shape, filter.arraySync()];
  return tabulate([2, outputs, ...size], (n, o, row, column) =>
    sumOver(depth, (c) =>
      sumOver(height * width, (tap) => {
        const [i, j] = [Math.floor(tap / width), tap % width];
        const plane = pixels[n][Math.floor((o * groups) / outputs) * depth + c];
        const line = plane[row * strides[0] + i * dilations[0] - top];
        return taps[o][c][i][j] * (line?.[column * strides[1] + j * dilations[1] - left] ?? 0);
      }),
    ),
  );
}

function spread(filter, size, { strides = [1, 1], dilations = [1, 1], groups = 1 }, [top, left]) {
  const [[, perGroup, height, width], taps, depth] = [filter.shape, filter.arraySync(), 4 / groups];
  return tabulate([2, perGroup * groups, ...size], (n, o, row, column) =>
    sumOver(depth, (inGroup) =>
      sumOver(height * width, (tap) => {
        const [i, j, c] = [Math.floor(tap / width), tap % width, Math.floor(o / perGroup) * depth + inGroup];
        const line = pixels[n][c][(row + top - i * dilations[0]) / strides[0]];
        return taps[c][o % perGroup][i][j] * (line?.[(column + left - j * dilations[1]) / strides[1]] ?? 0);
      }),
    ),
  );
}

function convolution(type, shape, attrs, size, corner = [0, 0]) {
  const [Filter, reference] = [uneven(...shape), type.endsWith('transpose') ? spread : convolved];
  return opCase(type, { Input: x, Filter }, attrs, { Output: reference(Filter, size, attrs, corner) });
}

/** Two groups of each kind, and a 2×2 filter with stride 2 and padding 1. */
function deformable(type, Mask) {
  const [Offset, Filter] = [tf.mul(uneven(2, 16, 3, 4), 1.5), uneven(6, 2, 2, 2)];
  const [offsets, taps, weights] = [Offset, Filter, Mask].map((tensor) => tensor?.arraySync());
  const between = (plane, y, x) =>
    sumOver(5, (i) =>
      sumOver(6, (j) => plane[i][j] * Math.max(1 - Math.abs(y - i), 0) * Math.max(1 - Math.abs(x - j), 0)),
    );
  const Output = tabulate([2, 6, 3, 4], (n, o, row, column) =>
    sumOver(8, (term) => {
      const [c, i, j, group] = [term >> 2, (term >> 1) & 1, term & 1, Math.floor(o / 3)];
      const tap = 4 * group + 2 * i + j;
      const [dy, dx] = [0, 1].map((axis) => offsets[n][2 * tap + axis][row][column]);
      const pixel = between(pixels[n][2 * group + c], 2 * row - 1 + i + dy, 2 * column - 1 + j + dx);
      return taps[o][c][i][j] * pixel * (weights?.[n][tap][row][column] ?? 1);
    }),
  );
  const attrs = { strides: [2, 2], paddings: [1, 1], groups: 2, deformable_groups: 2 };
  return opCase(type, { Input: x, Offset, Filter, ...(Mask && { Mask }) }, attrs, { Output });
}

const filter = uneven(3, 4, 1, 1);
const convolutions = [
  opCase(
    'conv2d',
    { Input: counting(1, 80, 1, 1), Filter: tf.ones([40, 2, 1, 1]) },
    { groups: 40 },
    { Output: tabulate([1, 40, 1, 1], (_, o) => 4 * o + 1) },
  ),
  deformable('deformable_conv', uneven(2, 8, 3, 4)),
  deformable('deformable_conv_v1'),
  convolution(
    'conv2d',
    [3, 4, 3, 2],
    { strides: [2, 1], paddings: [1, 2], fuse_relu: false },
    [3, 9],
    [1, 2],
  ),
  convolution(
    'conv2d',
    [3, 4, 2, 2],
    { dilations: [2, 3], strides: [2, 1], paddings: [1, 0, 0, 2] },
    [2, 5],
    [1, 0],
  ),
  convolution('conv2d', [3, 4, 3, 3], { strides: [2, 2], padding_algorithm: 'SAME' }, [3, 3], [1, 0]),
  convolution('conv2d', [6, 2, 3, 3], { groups: 2, paddings: [1, 1], padding_algorithm: 'VALID' }, [3, 4]),
  convolution('depthwise_conv2d', [8, 1, 3, 2], { groups: 4 }, [3, 5]),
  convolution('conv2d_transpose', [4, 3, 3, 2], { strides: [2, 2], paddings: [1, 0] }, [9, 12], [1, 0]),
  convolution(
    'conv2d_transpose',
    [4, 3, 2, 2],
    { strides: [2, 3], groups: 2, output_padding: [1, 2] },
    [11, 19],
  ),
  convolution(
    'conv2d_transpose',
    [4, 1, 2, 2],
    { strides: [2, 1], dilations: [1, 2], output_size: [11, 8] },
    [11, 8],
  ),
  convolution('conv2d_transpose', [4, 2, 2, 2], { groups: 4 }, [6, 7]),
  convolution('depthwise_conv2d_transpose', [4, 1, 3, 3], { strides: [2, 2], groups: 4 }, [11, 13]),
  opCase(
    'conv2d',
    { Input: channelsLast(x), Filter: filter, Bias: [1, 2, 3] },
    { data_format: 'NHWC' },
    {
      Output: tf.add(channelsLast(convolved(filter, [5, 6], {}, [0, 0])), [1, 2, 3]),
    },
  ),
];

/** `span` gives the first and the last but one position of a window along an axis. */
function pool(attrs, size, span, divisor = undefined, type = 'pool2d') {
  const expected = tabulate([2, 4, ...size], (n, c, row, column) => {
    const [rows, columns] = [span(row, 0), span(column, 1)].map(([start, end]) => [Math.max(start, 0), end]);
    const window = pixels[n][c].slice(...rows).flatMap((line) => line.slice(...columns));
    if (attrs.pooling_type !== 'avg') return Math.max(...window);
    return sumOver(window.length, (i) => window[i]) / (divisor?.(row, column) ?? window.length);
  });
  return opCase(type, { X: x }, attrs, expected);
}

const sliding =
  (size, stride, pads = [0, 0]) =>
  (i, axis) => [i * stride - pads[axis], i * stride - pads[axis] + size];
const adaptive = (size) => (i, axis) => [
  Math.floor((i * x.shape[2 + axis]) / size[axis]),
  Math.ceil(((i + 1) * x.shape[2 + axis]) / size[axis]),
];
const padded = { ksize: [3, 3], strides: [2, 2], paddings: [1, 1], pooling_type: 'avg' };

const pools = [
  pool({ ksize: [2, 2], strides: [2, 2], ceil_mode: true }, [3, 3], sliding(2, 2)),
  pool({ ksize: [3, 3], strides: [2, 2], padding_algorithm: 'SAME' }, [3, 3], sliding(3, 2, [1, 0])),
  pool(padded, [3, 3], sliding(3, 2, [1, 1])),
  pool({ ...padded, exclusive: false, ceil_mode: true }, [3, 4], sliding(3, 2, [1, 1]), (_, column) =>
    column < 3 ? 9 : 6,
  ),
  pool({ ksize: [-1, -1], global_pooling: true }, [1, 1], adaptive([1, 1])),
  ...[
    [1, 1],
    [5, 2],
    [3, 4],
    [7, 1],
  ].flatMap((ksize) =>
    ['avg', 'max'].map((pooling_type) =>
      pool({ ksize, adaptive: true, pooling_type }, ksize, adaptive(ksize)),
    ),
  ),
  pool({ ksize: [2, 4], adaptive: true }, [2, 4], adaptive([2, 4]), undefined, 'max_pool2d_with_index'),
];

/** Resizes a line of squares along the width, in two rows that are alike. */
function resize(type, attrs, expected, more = {}) {
  const shape = (width) => [1, 1, ...({ l: [], t: [2, 2] }[type[0]] ?? [2]), width];
  const fill = (line) => tf.broadcastTo(line, shape(line.length));
  return opCase(type, { X: fill([0, 1, 4, 9]), ...more }, attrs, fill(expected));
}

const to = (out_w, more = {}) => ({ out_d: 2, out_h: 2, out_w, align_corners: false, ...more });
const centred = [0, 0.25, 0.75, 1.75, 3.25, 5.25, 7.75, 9];

const resizes = ['', '_v2'].flatMap((version) => [
  resize(`nearest_interp${version}`, to(8), [0, 0, 1, 1, 4, 4, 9, 9]),
  resize(`nearest_interp${version}`, to(6), [0, 0, 1, 4, 4, 9]),
  resize(`nearest_interp${version}`, to(3, { align_corners: true }), [0, 4, 9]),
  resize(`bilinear_interp${version}`, to(8), [0, 0.5, 1, 2.5, 4, 6.5, 9, 9]),
  resize(`bilinear_interp${version}`, to(8, { align_mode: 0 }), centred),
  resize(`bilinear_interp${version}`, to(1, { align_mode: 0 }), [0]),
  resize(`bilinear_interp${version}`, to(9, { align_corners: true }), [0, 2.5, 9], { OutSize: int([2, 3]) }),
  resize(`linear_interp${version}`, to(8, { align_mode: 0 }), centred),
  resize(`trilinear_interp${version}`, to(8, { align_mode: 0 }), centred),
  resize(`bicubic_interp${version}`, to(2), [0.21875, 6.78125]),
  resize(`bicubic_interp${version}`, to(3, { align_corners: true }), [0, 2.125, 9]),
]);

const scaled = [
  resize('bilinear_interp_v2', to(-1, { scale: [1, 0.8] }), [0, 1.75, 6.5]),
  resize('bilinear_interp', to(-1), [0, 2, 22 / 3], { Scale: [1, 0.8] }),
  resize('nearest_interp_v2', to(-1, { scale: [9, 9] }), [0, 4], { SizeTensor: several(int([2]), int([2])) }),
  opCase(
    'nearest_interp',
    { X: [[[[1], [2]]]] },
    { scale: 2, align_corners: false, data_layout: 'NHWC' },
    tf.broadcastTo([[1], [1], [2], [2]], [1, 2, 4, 1]),
  ),
];

const [Scale, Bias, Mean, Variance] = [
  [1, 2, 3, 4],
  [0, 1, 0, -1],
  [0.1, 0.2, 0.3, 0.4],
  [1, 4, 2, 3],
];
const standardised = (mean, variance) =>
  tabulate(
    x.shape,
    (n, c, h, w) =>
      ((pixels[n][c][h][w] - mean(n, c)) / Math.sqrt(variance(n, c) + 0.01)) * Scale[c] + Bias[c],
  );

function standardisedWithin(valuesOf) {
  const average = (list) => sumOver(list.length, (i) => list[i]) / list.length;
  const mean = (n, c) => average(valuesOf(n, c).flat(3));
  return standardised(
    mean,
    (n, c) =>
      average(
        valuesOf(n, c)
          .flat(3)
          .map((value) => value ** 2),
      ) -
      mean(n, c) ** 2,
  );
}

const [affine, epsilon] = [{ X: x, Scale, Bias }, 0.01];
const byStatistics = standardised(
  (_, c) => Mean[c],
  (_, c) => Variance[c],
);
const lines = (image) => tf.reshape(image, [2, 4, 30]);
const byGroup = standardisedWithin((n, c) => pixels[n].slice(c & 2, (c & 2) + 2));

const normalizations = [
  opCase('batch_norm', { ...affine, Mean, Variance }, { epsilon, momentum: 0.9 }, { Y: byStatistics }),
  opCase(
    'sync_batch_norm',
    { ...affine, X: lines(x), Mean, Variance },
    { epsilon },
    { Y: lines(byStatistics) },
  ),
  opCase(
    'batch_norm',
    { ...affine, Mean, Variance },
    { epsilon, trainable_statistics: true },
    {
      Y: standardisedWithin((_, c) => pixels.map((image) => image[c])),
    },
  ),
  opCase(
    'affine_channel',
    affine,
    {},
    standardised(
      () => 0,
      () => 0.99,
    ),
  ),
  opCase('instance_norm', affine, { epsilon }, { Y: standardisedWithin((n, c) => pixels[n][c]) }),
  opCase('group_norm', affine, { epsilon, groups: 2 }, { Y: byGroup }),
  opCase('group_norm', { ...affine, X: lines(x) }, { epsilon, groups: 2 }, { Y: lines(byGroup) }),
  opCase(
    'layer_norm',
    {
      X: [
        [
          [0, 0],
          [4, 4],
        ],
      ],
      Scale,
      Bias,
    },
    { epsilon: 0, begin_norm_axis: 1 },
    {
      Y: [
        [
          [-1, -1],
          [3, 3],
        ],
      ],
    },
  ),
  opCase('lrn', { X: [[[[1]], [[2]], [[3]]]] }, { n: 3, k: 1, alpha: 1, beta: 1 }, [
    [[[1 / 6]], [[2 / 15]], [[3 / 14]]],
  ]),
  opCase('norm', { X: [[3, 4]] }, { axis: 1 }, [[0.6, 0.8]]),
  opCase('softmax', { X: tf.log([[[[1, 1]], [[3, 4]]]]) }, { axis: 1 }, [[[[0.25, 0.2]], [[0.75, 0.8]]]]),
  opCase('log_softmax', { X: tf.log([[1, 3]]) }, {}, tf.log([[0.25, 0.75]])),
];

const square = [
  [1, 2],
  [3, 4],
];
const products = [
  opCase('matmul', { X: square, Y: square }, { transpose_X: true, alpha: 2 }, [
    [20, 28],
    [28, 40],
  ]),
  opCase('matmul_v2', { X: [square], Y: square }, { trans_y: true }, [
    [
      [5, 11],
      [11, 25],
    ],
  ]),
  opCase('matmul_v2', { X: [square], Y: [1, 1] }, {}, [[3, 7]]),
  opCase('matmul_v2', { X: [1, 1], Y: square }, { trans_x: true }, [4, 6]),
  opCase('bmm', { X: [square], Y: [square] }, {}, [
    [
      [7, 10],
      [15, 22],
    ],
  ]),
  opCase('mul', { X: [square], Y: counting(4, 1) }, {}, [[20]]),
  opCase(
    'fc',
    { Input: [square], W: [[1], [-2]], Bias: [4] },
    { in_num_col_dims: 2, activation_type: 'relu' },
    [[[1], [0]]],
  ),
  opCase('einsum', { Operands: several(square, [1, 2]) }, { equation: 'ij,i->j' }, [7, 10]),
];

const sigmoid = (value) => 1 / (1 + Math.exp(-value));
/** One unit's next state, from functions that give each gate's sums. */
const UNITS = {
  RNN_TANH: [1, (i, h) => [Math.tanh(i(0) + h(0))]],
  RNN_RELU: [1, (i, h) => [Math.max(i(0) + h(0), 0)]],
  GRU: [
    3,
    (i, h, [old]) => {
      const keep = sigmoid(i(1) + h(1));
      return [keep * old + (1 - keep) * Math.tanh(i(2) + sigmoid(i(0) + h(0)) * h(2))];
    },
  ],
  LSTM: [
    4,
    (i, h, [, old]) => {
      const cell = sigmoid(i(1) + h(1)) * old + sigmoid(i(0) + h(0)) * Math.tanh(i(2) + h(2));
      return [sigmoid(i(3) + h(3)) * Math.tanh(cell), cell];
    },
  ],
};

/** Three steps, a batch of two, and two units. */
function recurrent(mode, layers, directions, lengths = undefined) {
  const [[gates, unit], passes] = [UNITS[mode], layers * directions];
  const differently = (i, ...shape) => tf.cos(tf.add(tf.mul(uneven(...shape), 3), i));
  const Input = uneven(3, 2, 2 * directions);
  const PreState = (mode === 'LSTM' ? [0, 1] : [0]).map((i) => differently(i, passes, 2, 2));
  const WeightList = Array.from({ length: 4 * passes }, (_, i) =>
    i < 2 * passes ? differently(i, 2 * gates, i % 2 ? 2 : 2 * directions) : differently(i, 2 * gates),
  );
  const [weights, states] = [WeightList, PreState].map((list) => list.map((tensor) => tensor.arraySync()));
  let sequence = Input.arraySync();
  for (let layer = 0; layer < layers; layer++) {
    const next = sequence.map((batch) => batch.map((features) => features.map(() => 0)));
    for (let pass = layer * directions; pass < (layer + 1) * directions; pass++) {
      for (const n of [0, 1]) {
        const times = [0, 1, 2].slice(0, lengths?.[n]);
        for (const time of pass % directions ? times.reverse() : times) {
          const sums = (side, vector, u) => (gate) =>
            weights[2 * (passes + pass) + side][2 * gate + u] +
            sumOver(vector.length, (k) => weights[2 * pass + side][2 * gate + u][k] * vector[k]);
          const units = [0, 1].map((u) =>
            unit(
              sums(0, sequence[time][n], u),
              sums(1, states[0][pass][n], u),
              states.map((state) => state[pass][n][u]),
            ),
          );
          states.forEach((state, part) => (state[pass][n] = units.map((parts) => parts[part])));
          next[time][n].splice(2 * (pass % directions), 2, ...states[0][pass][n]);
        }
      }
    }
    sequence = next;
  }
  const inputs = { Input, PreState: several(...PreState), WeightList: several(...WeightList) };
  if (lengths) inputs.SequenceLength = int(lengths);
  const attrs = { mode, num_layers: layers, is_bidirec: directions === 2, hidden_size: 2 };
  return opCase('rnn', inputs, attrs, { Out: sequence, State: several(...states) });
}

export const layerCases = [
  ...convolutions,
  ...pools,
  ...resizes,
  ...scaled,
  ...normalizations,
  ...products,
  recurrent('LSTM', 2, 2),
  recurrent('LSTM', 1, 2, [3, 2]),
  recurrent('GRU', 2, 1),
  recurrent('RNN_TANH', 1, 1),
  recurrent('RNN_RELU', 1, 2),
];
