import { int } from '../graph-builder';
import { describeRows, outputs } from './op-cases';

const segments = [[[1], [2], [6]], int([0, 2, 1]), int([0, 0, 1])];

describeRows('sparse', [
  [
    'SparseFillEmptyRows',
    [int([[1, 1]]), [5], int([2, 2]), 9],
    outputs(
      int([
        [0, 0],
        [1, 1],
      ]),
      [9, 5],
      [true, false],
      int([1]),
    ),
  ],
  ['SparseReshape', [int([[1, 1]]), int([2, 3]), int([-1])], outputs(int([[4]]), int([6]))],
  ['SparseSegmentSum', segments, [[7], [2]]],
  ['SparseSegmentMean', segments, [[3.5], [2]]],
  ['SparseSegmentSqrtN', segments, [[7 / Math.SQRT2], [2]]],
  ['SparseSegmentSumWithNumSegments', [...segments, int(3)], [[7], [2], [0]]],
  ['SparseSegmentMeanWithNumSegments', [...segments, int(3)], [[3.5], [2], [0]]],
  ['SparseSegmentSqrtNWithNumSegments', [...segments, int(3)], [[7 / Math.SQRT2], [2], [0]]],
  ['SparseTensorDenseMatMul', [int([[0, 1]]), [3], int([2, 2]), [[1], [2]]], [[6], [0]]],
  [
    'SparseTensorDenseMatMul',
    [int([[0, 1]]), [3], int([2, 2]), [[1, 2]]],
    [[0], [3]],
    { adjoint_a: true, adjoint_b: true },
  ],
]);

describeRows('ragged', [
  ['RaggedRange', [int([0, 5]), int([2, 6]), int(1)], outputs(int([0, 2, 3]), int([0, 1, 5]))],
  [
    'RaggedGather',
    [int([0, 2, 3]), [4, 5, 6], int([1, 0])],
    outputs(int([0, 1, 3]), [6, 4, 5]),
    { OUTPUT_RAGGED_RANK: 1, PARAMS_RAGGED_RANK: 1 },
  ],
  [
    'RaggedTensorToTensor',
    [int([2, 2]), [4, 5, 6], 9, int([0, 2, 3])],
    [
      [4, 5],
      [6, 9],
    ],
    { row_partition_types: ['ROW_SPLITS'] },
  ],
  [
    'RaggedTensorToSparse',
    [int([0, 2, 2, 3]), [4, 5, 6]],
    outputs(
      int([
        [0, 0],
        [0, 1],
        [2, 0],
      ]),
      [4, 5, 6],
      int([3, 2]),
    ),
    { RAGGED_RANK: 1 },
  ],
  [
    'RaggedTensorToSparse',
    [int([0, 2]), int([0, 0, 1]), [[4, 5]]],
    outputs(
      int([
        [0, 1, 0, 0],
        [0, 1, 0, 1],
      ]),
      [4, 5],
      int([1, 2, 1, 2]),
    ),
    { RAGGED_RANK: 2 },
  ],
]);

const bigrams = {
  separator: '-',
  ngram_widths: [2],
  left_pad: '<',
  right_pad: '>',
  pad_width: 1,
  preserve_short_sequences: false,
};

describeRows('string', [
  [
    'StaticRegexReplace',
    [['a1b2']],
    ['a$110b2'],
    { pattern: '(\\d)', rewrite: '$\\0\\10', replace_global: false },
  ],
  ['StringNGrams', [['a', 'b'], int([0, 2])], outputs(['<-a', 'a-b', 'b->'], int([0, 3])), bigrams],
  [
    'StringSplit',
    [['a  b'], ' '],
    outputs(
      int([
        [0, 0],
        [0, 1],
      ]),
      ['a', 'b'],
      int([1, 2]),
    ),
  ],
  ['StringToHashBucketFast', [['Hello', 'TensorFlow', '2.x']], int([0, 2, 2]), { num_buckets: 3 }],
  ['StringLower', [['ÉA']], ['Éa']],
  ['StringLower', [['ÉA']], ['éa'], { encoding: 'utf-8' }],
  ['StringUpper', [['éa']], ['éA']],
  ['StringStrip', [['\t a b\n', 'à']], ['a b', 'à']],
  ['StringLength', [['né']], int([3])],
  ['StringLength', [['né']], int([2]), { unit: 'UTF8_CHAR' }],
  ['StringJoin', [['a', 'b'], 'é'], ['a-é', 'b-é'], { separator: '-', N: 2 }],
  [
    'StringSplitV2',
    [['a<><>b'], '<>'],
    outputs(
      int([
        [0, 0],
        [0, 1],
        [0, 2],
      ]),
      ['a', '', 'b'],
      int([1, 3]),
    ),
  ],
  [
    'StringSplitV2',
    [[' a  b c ', ' '], ''],
    outputs(
      int([
        [0, 0],
        [0, 1],
      ]),
      ['a', 'b c '],
      int([2, 2]),
    ),
    { maxsplit: 1 },
  ],
  [
    'ReduceJoin',
    [
      [
        ['a', 'b'],
        ['c', 'd'],
      ],
      int([0, 1]),
    ],
    'a-c-b-d',
    { separator: '-' },
  ],
  [
    'ReduceJoin',
    [
      [
        ['a', 'b'],
        ['c', 'd'],
      ],
      int(-1),
    ],
    [['ab'], ['cd']],
    { keep_dims: true },
  ],
  ['Substr', [['hello', 'ab'], int(-2), int(1)], ['l', 'a']],
  ['Substr', ['née', int([1, 0]), int([9, 2])], ['ée', 'né'], { unit: 'UTF8_CHAR' }],
  ['StringToNumber', [[' 1.5e1', '-inf']], [15, -Infinity]],
  ['StringToNumber', [['-12']], int([-12]), { out_type: 'DT_INT64' }],
]);
