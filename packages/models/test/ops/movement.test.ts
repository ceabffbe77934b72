import { int, shapeAttr } from '../graph-builder';
import { describeRows, outputs } from './op-cases';

const m = [
  [1, 2],
  [3, 4],
];
const v = [5, 6, 7];

describeRows('sliceJoin', [
  [
    'Concat',
    [int(1), m, [[8], [9]]],
    [
      [1, 2, 8],
      [3, 4, 9],
    ],
    { N: 2 },
  ],
  ['ConcatV2', [m, [[8, 9]], int(-2)], [...m, [8, 9]], { N: 2 }],
  [
    'Pack',
    [
      [1, 3],
      [2, 4],
    ],
    m,
    { axis: 1 },
  ],
  ['Unpack', [m], outputs([1, 3], [2, 4]), { axis: 1, num: 2 }],
  ['Unpack', [[v]], v, { num: 1 }],
  ['Split', [int(0), m], outputs([[1, 2]], [[3, 4]]), { num_split: 2 }],
  ['SplitV', [v, int([1, -1]), int(0)], outputs([5], [6, 7]), { num_split: 2 }],
  ['Gather', [v, int([2, 0])], [7, 5], { validate_indices: true }],
  ['GatherV2', [m, int(1), int(1)], [2, 4]],
  ['GatherV2', [m, int([[1], [0]]), int(1)], [[2], [3]], { batch_dims: 1 }],
  ['GatherNd', [m, int([[1, 0]])], [3]],
  ['ScatterNd', [int([[2], [2], [0]]), v, int([3])], [7, 0, 11]],
  ['TensorScatterUpdate', [v, int([[1]]), [0]], [5, 0, 7]],
  ['SparseToDense', [int([[1]]), int([3]), [4], 9], [9, 4, 9]],
  [
    'Reverse',
    [m, [false, true]],
    [
      [2, 1],
      [4, 3],
    ],
  ],
  [
    'ReverseV2',
    [m, int([0])],
    [
      [3, 4],
      [1, 2],
    ],
  ],
  ['ReverseV2', [m, int([])], m],
  ['Slice', [m, int([1, 0]), int([1, -1])], [[3, 4]]],
  ['StridedSlice', [v, int([0]), int([0]), int([-2])], [7, 5], { begin_mask: 1, end_mask: 1 }],
  [
    'StridedSlice',
    [m, int([0, -1, 0]), int([0, 0, 0]), int([1, 1, 1])],
    [[2], [4]],
    { ellipsis_mask: 1, shrink_axis_mask: 2, new_axis_mask: 4 },
  ],
  ['Tile', [['a', 'b'], int([2])], ['a', 'b', 'a', 'b']],
  ['TensorScatterAdd', [v, int([[1], [1]]), [1, 2]], [5, 9, 7]],
  ['TensorScatterSub', [v, int([[1], [1]]), [1, 2]], [5, 3, 7]],
  ['DynamicPartition', [v, int([2, 0, 2])], outputs([6], [], [5, 7]), { num_partitions: 3 }],
  ['DynamicStitch ParallelDynamicStitch', [int([2, 0]), int(1), [5, 6], 7], [6, 7, 5], { N: 2 }],
  ['DynamicStitch', [int([0, 1]), int([1]), ['a', 'b'], ['c']], ['a', 'c'], { N: 2 }],
  ['Roll', [[v], int([-4, 1]), int([1, 0])], [[6, 7, 5]]],
  [
    'ReverseSequence',
    [[v, v], int([2, 3])],
    [
      [6, 5, 7],
      [7, 6, 5],
    ],
    { seq_dim: 1 },
  ],
  [
    'ReverseSequence',
    [m, int([2, 1])],
    [
      [3, 2],
      [1, 4],
    ],
    { seq_dim: 0, batch_dim: 1 },
  ],
  ['InvertPermutation', [int([2, 0, 1])], int([1, 2, 0])],
]);

const deep = [[[[1, 2, 3, 4]]]];
const wide = [
  [
    [[1], [2]],
    [[3], [4]],
  ],
];
const blocks = [[[0]], [[5]], [[6]], [[7]]];

describeRows('transformation', [
  ['Cast', [[1.9, -1.9]], int([1, -1]), { DstT: 'DT_INT64', SrcT: 'DT_FLOAT', Truncate: false }],
  ['Cast', [int([257, -1])], int([1, 255]), { DstT: 'DT_UINT8' }],
  ['Cast', [int([128, -3])], int([-128, -3]), { DstT: 'DT_INT8' }],
  ['ExpandDims', [v, int(-1)], [[5], [6], [7]]],
  ['Squeeze', [[[v]]], v, { squeeze_dims: [] }],
  ['Squeeze', [[[v]]], [v], { squeeze_dims: [-2] }],
  ['Reshape', [m, int([-1])], [1, 2, 3, 4]],
  ['Reshape', [[3], int([])], 3],
  ['BroadcastTo', [v, int([2, 3])], [v, v]],
  ['BroadcastArgs', [int([2, 1]), int([3])], int([2, 3])],
  ['EnsureShape', [m], m, { shape: shapeAttr([-1, 2]) }],
  ['Pad', [v, int([[1, 0]])], [0, ...v]],
  ['PadV2', [v, int([[0, 1]]), 9], [...v, 9]],
  ['MirrorPad', [v, int([[1, 1]])], [6, ...v, 6], { mode: 'REFLECT' }],
  ['MirrorPad', [v, int([[1, 1]])], [5, ...v, 7], { mode: 'SYMMETRIC' }],
  ['SpaceToBatchND', [[[[5], [6], [7]]], int([4]), int([[1, 0]])], blocks],
  ['BatchToSpaceND', [blocks, int([4]), int([[1, 0]])], [[[5], [6], [7]]]],
  ['DepthToSpace', [deep], wide, { block_size: 2 }],
  ['SpaceToDepth', [wide], deep, { block_size: 2 }],
  ['SpaceToDepth', [[[m]]], [[[[1]], [[2]], [[3]], [[4]]]], { block_size: 2, data_format: 'NCHW' }],
  [
    'SpaceToBatch',
    [
      wide,
      int([
        [0, 0],
        [0, 0],
      ]),
    ],
    [[[[1]]], [[[2]]], [[[3]]], [[[4]]]],
    { block_size: 2 },
  ],
  [
    'BatchToSpace',
    [
      [[[[1]]], [[[2]]], [[[3]]], [[[4]]]],
      int([
        [1, 0],
        [0, 0],
      ]),
    ],
    [[[[3], [4]]]],
    { block_size: 2 },
  ],
]);
