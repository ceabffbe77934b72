import * as tf from '@isotensor/core';
import { counting, int, opCase, several, tabulate } from './op-case';

const X = counting(2, 3);
const image = counting(1, 2, 2, 3);
const both = (type) => [type, `${type}2`];
const line = (values, rank = 4) => tf.reshape(values, [...new Array(rank - 1).fill(1), -1]);

const shapes = [
  opCase('shape', { Input: counting(1, 2, 3, 4) }, {}, int([1, 2, 3, 4])),
  opCase('size', { Input: X }, {}, int(6)),
  ...both('reshape').map((type) => opCase(type, { X: image }, { shape: [-1, 0, 2] }, counting(3, 2, 2))),
  opCase('reshape2', { X, ShapeTensor: several(int([3]), int(2)) }, { shape: [-1, -1] }, counting(3, 2)),
  opCase('reshape2', { X, Shape: int([6]) }, {}, counting(6)),
  opCase('transpose', { X }, { axis: [1, 0] }, [
    [0, 3],
    [1, 4],
    [2, 5],
  ]),
  opCase(
    'transpose2',
    { X: image },
    { axis: [0, 2, 3, 1] },
    tabulate([1, 2, 3, 2], (n, h, w, c) => 6 * c + 3 * h + w),
  ),
  opCase(
    'transpose2',
    { X: image },
    { axis: [3, 0, 1, 2] },
    tabulate([3, 1, 2, 2], (w, n, c, h) => 6 * c + 3 * h + w),
  ),
  opCase('squeeze', { X: counting(1, 2, 1) }, {}, counting(2)),
  opCase('squeeze2', { X: counting(1, 2, 1) }, { axes: [1, -1] }, counting(1, 2)),
  opCase('unsqueeze', { X }, { axes: [0, -1] }, counting(1, 2, 3, 1)),
  opCase('unsqueeze2', { X, AxesTensor: int([1]) }, {}, counting(2, 1, 3)),
  ...both('flatten').map((type) => opCase(type, { X: image }, { axis: 2 }, counting(2, 6))),
  opCase('flatten_contiguous_range', { X: image }, { start_axis: 1, stop_axis: -2 }, counting(1, 4, 3)),
  opCase('expand', { X: [[1, 2]] }, { expand_times: [1, 2] }, [[1, 2, 1, 2]]),
  opCase('tile', { X: [1, 2], RepeatTimes: int([2, 1]) }, {}, [
    [1, 2],
    [1, 2],
  ]),
  opCase('tile', { X: [[1], [2]] }, { repeat_times: [2] }, [
    [1, 1],
    [2, 2],
  ]),
  opCase('expand_v2', { X: [[1], [2]] }, { shape: [1, -1, 2] }, [
    [
      [1, 1],
      [2, 2],
    ],
  ]),
  opCase('expand_as_v2', { X: [1], Y: X }, { target_shape: [-1, 3] }, tf.ones([2, 3])),
  opCase('meshgrid', { X: several([1, 2], [3]) }, {}, several([[1], [2]], [[3], [3]])),
];

const pieces = [
  opCase('slice', { Input: X }, { axes: [1], starts: [-2], ends: [9], infer_flags: [1] }, [
    [1, 2],
    [4, 5],
  ]),
  opCase('slice', { Input: X }, { axes: [-1], starts: [-1], ends: [1000], decrease_axis: [1] }, [2, 5]),
  opCase(
    'slice',
    { Input: image, StartsTensorList: several(int([1]), int([2])) },
    { axes: [1, 3], ends: [2, 3] },
    [[[[8], [11]]]],
  ),
  opCase('strided_slice', { Input: X }, { axes: [1], starts: [2], ends: [-9], strides: [-2] }, [
    [2, 0],
    [5, 3],
  ]),
  opCase('concat', { X: several([[[[1, 2]]]], [[[[3, 4]]]]) }, { axis: 1 }, [[[[1, 2]], [[3, 4]]]]),
  opCase('concat', { X: several([[1]], [[2]]), AxisTensor: int([-1]) }, {}, [[1, 2]]),
  opCase(
    'split',
    { X: image },
    { axis: 1, num: 2 },
    several(counting(1, 1, 2, 3), tf.add(counting(1, 1, 2, 3), 6)),
  ),
  opCase(
    'split',
    { X },
    { axis: -1, sections: [-1, 1] },
    several(
      [
        [0, 1],
        [3, 4],
      ],
      [[2], [5]],
    ),
  ),
  opCase(
    'stack',
    { X: several([1, 2], [3, 4]) },
    { axis: 1 },
    {
      Y: [
        [1, 3],
        [2, 4],
      ],
    },
  ),
  opCase('unstack', { X }, { num: 2 }, { Y: several([0, 1, 2], [3, 4, 5]) }),
  opCase('unbind', { X }, { axis: 1 }, several([0, 3], [1, 4], [2, 5])),
  ...['flip', 'reverse'].map((type) =>
    opCase(type, { X }, { axis: [1] }, [
      [2, 1, 0],
      [5, 4, 3],
    ]),
  ),
  opCase('roll', { X }, { shifts: [-4], axis: [1] }, [
    [1, 2, 0],
    [4, 5, 3],
  ]),
  opCase('roll', { X }, { shifts: [1] }, [
    [5, 0, 1],
    [2, 3, 4],
  ]),
  opCase('gather', { X, Index: int([[2], [0]]), Axis: int([1]) }, {}, [
    [2, 0],
    [5, 3],
  ]),
  opCase('index_select', { X, Index: int([1]) }, { dim: 1 }, [[1], [4]]),
  opCase('index_sample', { X, Index: int([[2], [0]]) }, {}, [[2], [3]]),
  opCase('gather_nd', { X, Index: int([[1, 2]]) }, {}, [5]),
  opCase('lookup_table_v2', { Ids: int([[1, 0]]), W: X }, { padding_idx: 0 }, [
    [
      [3, 4, 5],
      [0, 0, 0],
    ],
  ]),
];

const padding = (type, mode, expected, rank, paddings) =>
  opCase(type, { X: line([1, 2, 3], rank) }, { mode, paddings }, line(expected, rank));
const sampling = (attrs, xs, expected) =>
  opCase('grid_sampler', { X: line([10, 20, 40]), Grid: [[xs.map((x) => [x, 0])]] }, attrs, {
    Output: line(expected),
  });

const images = [
  opCase('pad', { X: [[1]] }, { paddings: [0, 0, 1, 2], pad_value: 7 }, [[7, 1, 7, 7]]),
  padding('pad2d', 'edge', [1, 1, 1, 2, 3, 3], 4, [0, 0, 2, 1]),
  padding('pad2d', 'reflect', [3, 2, 1, 2, 3, 2], 4, [0, 0, 2, 1]),
  padding('pad3d', 'constant', [0, 0, 1, 2, 3, 0], 5, [2, 1, 0, 0, 0, 0]),
  padding('pad3d', 'circular', [2, 3, 1, 2, 3, 1], 5, [2, 1, 0, 0, 0, 0]),
  opCase('pixel_shuffle', { X: counting(1, 8, 1, 1) }, { upscale_factor: 2 }, counting(1, 2, 2, 2)),
  opCase(
    'shuffle_channel',
    { X: counting(1, 6, 1, 1) },
    { group: 2 },
    tf.reshape([0, 3, 1, 4, 2, 5], [1, 6, 1, 1]),
  ),
  opCase(
    'channel_shuffle',
    { X: line([0, 1, 2, 3]) },
    { groups: 2, data_format: 'NHWC' },
    line([0, 2, 1, 3]),
  ),
  sampling({}, [-1, 0.5, 1.5], [10, 30, 20]),
  sampling({ mode: 'nearest' }, [0.4, 0.6, 2], [20, 40, 0]),
  sampling({ align_corners: false, padding_mode: 'border' }, [-1, 1 / 3, 5], [10, 30, 40]),
  sampling({ padding_mode: 'reflection' }, [1.5, -1.5, 4], [30, 15, 20]),
];

const creations = [
  opCase(
    'fill_constant',
    {},
    { shape: [2], dtype: 3, value: 0, str_value: '16777217' },
    int([16777217, 16777217]),
  ),
  opCase('fill_constant', { ShapeTensorList: several(int([1]), int([1])) }, { str_value: '-inf' }, [
    [-Infinity],
  ]),
  opCase(
    'fill_constant',
    {},
    { shape: [], dtype: 0, value: { type: 16, scalar: { b: true } } },
    tf.scalar(true),
  ),
  opCase('fill_constant_batch_size_like', { Input: X }, { shape: [1, -1], output_dim_idx: 1, value: 4 }, [
    [4, 4],
  ]),
  opCase('fill_any_like', { X: int([1, 2]) }, { value: 3 }, int([3, 3])),
  opCase('fill_zeros_like', { X: [1, 2] }, {}, [0, 0]),
  opCase('assign_value', {}, { shape: [1, 2], fp32_values: [0.5, 1], int32_values: [] }, [[0.5, 1]]),
  opCase('assign_value', {}, { shape: [1], dtype: 3, values: { type: 17, scalars: [{ i: 7n }] } }, int([7])),
  opCase('range', { Start: int([1]), End: int([6]), Step: int([2]) }, {}, int([1, 3, 5])),
  opCase('linspace', { Start: [0], Stop: [1], Num: int([3]) }, {}, [0, 0.5, 1]),
  opCase('one_hot_v2', { X: int([1, 0]) }, { depth: 2 }, [
    [0, 1],
    [1, 0],
  ]),
];

const mixed = [
  [3, 1, 2],
  [0, 5, 0],
];
const reductions = [
  opCase('reduce_sum', { X }, { dim: [-1], in_dtype: -1, out_dtype: 3 }, int([3, 12])),
  opCase('reduce_mean', { X: image }, { dim: [2, 3], keep_dim: true }, [[[[2.5]], [[8.5]]]]),
  opCase('reduce_max', { X: image }, { dim: [1, 2] }, [[9, 10, 11]]),
  opCase('reduce_min', { X }, { dim: [1], reduce_all: true, keep_dim: true }, [[0]]),
  opCase('reduce_prod', { X: [2, 3] }, { dim: [] }, tf.scalar(6)),
  opCase('reduce_all', { X: [[true, false]] }, { dim: [1] }, [false]),
  opCase('reduce_any', { X: [[true, false]] }, { dim: [1] }, [true]),
  opCase('mean', { X }, {}, tf.scalar(2.5)),
  opCase(
    'arg_max',
    { X: tf.reshape(mixed, [1, 2, 1, 3]) },
    { axis: { type: 9, l: 1n }, keepdims: true },
    int([[[[0, 1, 0]]]]),
  ),
  opCase('arg_max', { X: mixed }, { flatten: true }, int(4)),
  opCase('arg_min', { X: mixed }, { dtype: 3 }, int([1, 0])),
  opCase(
    'top_k',
    { X: mixed },
    { k: 2 },
    {
      Out: [
        [3, 2],
        [5, 0],
      ],
      Indices: int([
        [0, 2],
        [1, 0],
      ]),
    },
  ),
  opCase(
    'top_k_v2',
    { X: mixed, K: int([1]) },
    { axis: 0, largest: false },
    { Out: [[0, 1, 0]], Indices: int([[1, 0, 1]]) },
  ),
  opCase(
    'argsort',
    { X: mixed },
    {},
    {
      Indices: int([
        [1, 2, 0],
        [0, 2, 1],
      ]),
    },
  ),
  opCase('cumsum', { X }, { exclusive: true, reverse: true }, [
    [3, 2, 0],
    [9, 5, 0],
  ]),
  opCase('p_norm', { X: [[3, -4]] }, { keepdim: true }, [[5]]),
  opCase('p_norm', { X: [[3, -4]] }, { porder: Infinity, asvector: true }, tf.scalar(4)),
];

export const movementCases = [...shapes, ...pieces, ...images, ...creations, ...reductions];
