import { constant, evaluate, int, loadNodes, node, placeholder, runOn } from '../graph-builder';
import { describeRows, outputs } from './op-cases';

const [T, F] = [true, false];
const m = [
  [1, 5],
  [3, 2],
];
const none = [];

describeRows('reduction', [
  ['Sum', [m, int(1)], [6, 5]],
  ['Sum', [m, int(none)], m],
  ['Prod', [int(m), int([0, 1])], int([[30]]), { keep_dims: true }],
  ['Max', [m, int([0])], [3, 5]],
  ['Min', [m, int([-1])], [1, 2]],
  ['Mean', [m, int([1])], [3, 2.5]],
  [
    'Mean',
    [
      int([
        [3, 2],
        [-3, -2],
      ]),
      int([1]),
    ],
    int([2, -2]),
    { T: 'DT_INT32' },
  ],
  ['All', [[T, F], int(0)], F],
  ['Any', [[T, F], int(0)], T],
  ['ArgMax', [m, int(1)], int([1, 0]), { output_type: 'DT_INT64' }],
  ['ArgMin', [m, int(0)], int([0, 1])],
  ['Cumsum', [[1, 2, 3], int(0)], [5, 3, 0], { exclusive: true, reverse: true }],
  ['Cumprod', [[1, 2, 3], int(0)], [1, 2, 6]],
  ['Bincount', [int([[1], [1]]), int(3), none], [0, 2, 0]],
  [
    'DenseBincount',
    [
      int([
        [1, 1],
        [0, 1],
      ]),
      int(2),
      none,
    ],
    [
      [0, 1],
      [1, 1],
    ],
    { binary_output: true },
  ],
  ['UnsortedSegmentSum', [[1, 2, 3], int([1, 0, 1]), int(2)], [2, 4]],
  ['SegmentSum', [[1, 2, 3], int([0, 0, 2])], [3, 0, 3]],
  [
    'SegmentMean',
    [m, int([1, 1])],
    [
      [0, 0],
      [2, 3.5],
    ],
  ],
  ['SegmentMean', [int([-1, -2]), int([0, 0])], int([-1])],
  ['L2Loss', [m], 19.5],
  ['SegmentMax', [[-1, -2, 3], int([0, 0, 2])], [-1, 0, 3]],
  ['SegmentMin', [[1, 2, 3], int([0, 0, 2])], [1, 0, 3]],
  ['SegmentProd', [[4, 2, 3], int([0, 0, 2])], [8, 1, 3]],
  ['UnsortedSegmentMax', [int([-4, 9, -2]), int([1, -1, 1]), int(2)], int([-(2 ** 31), -2])],
  ['UnsortedSegmentMin', [m, int([0, 0]), int(1)], [[1, 2]]],
  [
    'UnsortedSegmentProd',
    [
      m,
      int([
        [2, 0],
        [2, 2],
      ]),
      int(3),
    ],
    [5, 1, 6],
  ],
  [
    'RaggedBincount',
    [int([0, 3, 4]), int([1, 1, 5, 0]), int(2), [1, 2, 3, 4]],
    [
      [0, 3],
      [4, 0],
    ],
  ],
  [
    'RaggedBincount',
    [int([0, 3, 4]), int([1, 1, 5, 0]), int(2), none],
    [
      [0, 1],
      [1, 0],
    ],
    { binary_output: true },
  ],
]);

const boxes = [
  [0, 0, 1, 1],
  [0, 0, 1, 0.9],
  [2, 2, 3, 3],
];
const suppress = [boxes, [0.5, 0.75, 0.25], int(3), 0.5];

const perClass = [
  [boxes.map((box) => [box])],
  [
    [
      [0.5, 0.625],
      [0.75, 0],
      [0.25, 0.125],
    ],
  ],
];

describeRows('dynamic', [
  ['NonMaxSuppressionV2', suppress, int([1, 2])],
  ['NonMaxSuppressionV3', [...suppress, 0.3], int([1])],
  [
    'NonMaxSuppressionV4',
    [...suppress, 0],
    outputs(int([1, 2, 0]), int(2)),
    { pad_to_max_output_size: true },
  ],
  ['NonMaxSuppressionV5', [...suppress, 0, 0], outputs(int([1, 2]), [0.75, 0.25], int(2))],
  [
    'NonMaxSuppressionV5',
    [...suppress, 0, 0],
    outputs(int([1, 2, 0]), [0.75, 0.25, 0], int(2)),
    { pad_to_max_output_size: true },
  ],
  [
    'Where',
    [
      [
        [F, T],
        [T, F],
      ],
    ],
    int([
      [0, 1],
      [1, 0],
    ]),
  ],
  ['ListDiff', [[4, 5, 6], [5]], outputs([4, 6], int([0, 2]))],
  ['NonMaxSuppression', suppress.slice(0, 3), int([1, 0, 2]), { iou_threshold: 0.95 }],
  [
    'CombinedNonMaxSuppression',
    [...perClass, int(2), int(4), 0.5, 0.2],
    outputs(
      [[boxes[1], boxes[0], [1, 1, 1, 1], [0, 0, 0, 0]]],
      [[0.75, 0.625, 0.25, 0]],
      [[0, 1, 0, 0]],
      int([3]),
    ),
  ],
  [
    'CombinedNonMaxSuppression',
    [...perClass, int(1), int(4), 0.5, 0.7],
    outputs([[boxes[1], [0, 0, 0, 0]]], [[0.75, 0]], [[0, 0]], int([1])),
    { pad_per_class: true, clip_boxes: false },
  ],
]);

describeRows('evaluation', [
  ['LowerBound', [[[1, 2, 2, 3]], [[2]]], int([[1]])],
  ['UpperBound', [[[1, 2, 2, 3]], [[2]]], int([[3]])],
  ['TopKV2', [m, int(1)], outputs([[5], [3]], int([[1], [0]]))],
  ['Unique', [[7, 3, 7]], outputs([7, 3], int([0, 1, 0]))],
  [
    'UniqueV2',
    [
      [
        [7, 7],
        [3, 3],
      ],
      int([1]),
    ],
    outputs([[7], [3]], int([0, 0])),
  ],
  ['TopK', [m], outputs([[5], [3]], int([[1], [0]])), { k: 1 }],
  ['UniqueWithCounts', [[7, 3, 7]], outputs([7, 3], int([0, 1, 0]), int([2, 1]))],
]);

const SAMPLERS = 'RandomStandardNormal TruncatedNormal RandomUniform';

describeRows(
  'creation',
  [
    ['Fill', [int([2]), int(7)], int([7, 7])],
    ['Fill', [int([2]), 'a'], ['a', 'a']],
    ['Ones', [int([2])], [1, 1]],
    ['Zeros', [int([2])], int([0, 0]), { T: 'DT_INT32' }],
    ['OnesLike', [[4, 5]], [1, 1]],
    ['ZerosLike', [int([4, 5])], int([0, 0])],
    ['LinSpace', [1, 2, int(3)], [1, 1.5, 2]],
    ['Range', [int(5), int(0), int(-2)], int([5, 3, 1])],
    ['Range', [int(2), int(2), int(1)], int(none)],
    ['Range', [0, 1, 0.5], [0, 0.5], { Tidx: 'DT_FLOAT' }],
    [
      'OneHot',
      [int([2, -1]), int(3), 9, 1],
      [
        [1, 1, 9],
        [1, 1, 1],
      ],
    ],
    [
      'OneHot',
      [int([2, 0]), int(3), T, F],
      [
        [F, T],
        [F, F],
        [T, F],
      ],
      { axis: 0 },
    ],
    ['RandomUniformInt', [int([2]), int(4), int(5)], int([4, 4])],
    ['Multinomial', [[[-Infinity, 0]], int(2)], int([[1, 1]])],
  ],
  SAMPLERS,
);

test.each([
  ['RandomStandardNormal', 0, 1],
  ['TruncatedNormal', 0, 0.774],
  ['RandomUniform', 0.5, 1 / 12],
])('a seeded %s differs from run to run, and not from load to load', async (op, mean, variance) => {
  const nodes = [constant('shape', int([4000])), node('y', op, 'shape', { seed: 3, dtype: 'DT_FLOAT' })];
  const model = await loadNodes(nodes);
  const [first, second] = [await runOn(model, {}), await runOn(model, {})];
  model.dispose();
  expect(second).not.toEqual(first);
  expect(await evaluate(nodes, {})).toEqual(first);
  expect(first.y.reduce((total, value) => total + value) / 4000).toBeCloseTo(mean, 1);
  expect(first.y.reduce((total, value) => total + (value - mean) ** 2, 0) / 4000).toBeCloseTo(variance, 1);
});

describeRows(
  'graph',
  [
    ['Identity Snapshot DeepCopy StopGradient PreventGradient PlaceholderWithDefault', [m], m],
    ['IdentityN', [m, 'a'], outputs(m, 'a')],
    ['NoOp', [], F],
    ['Assert', [T, 'unseen'], F],
    ['CheckNumerics CheckNumericsV2', [m], m, { message: 'm' }],
    ['Rank', [m], int(2)],
    ['Size', [m], int(4)],
    ['Shape', [[[1, 2, 3]]], int([1, 3])],
    ['ShapeN', [m, 1], outputs(int([2, 2]), int(none))],
    ['FakeQuantWithMinMaxVars', [[-9, 0.4, 0.6, 9], -0.9, 2.1], [-1, 0, 1, 2], { num_bits: 2 }],
    [
      'FakeQuantWithMinMaxVarsPerChannel',
      [
        [1.2, 1.2],
        [0, 0],
        [2, 4],
      ],
      [1, 2],
      { num_bits: 2, narrow_range: true },
    ],
    ['FakeQuantWithMinMaxArgs', [[-9, 0.4, 0.6, 9]], [-1, 0, 1, 2], { min: -0.9, max: 2.1, num_bits: 2 }],
  ],
  'Const Placeholder Print',
);

test('Print shows its data the first times, and a false Assert stops the run', async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const model = await loadNodes([
    placeholder('x'),
    placeholder('fine', 'bool'),
    node('check', 'Assert', 'fine x', { summarize: 1 }),
    node('y', 'Print', 'x x ^check', { message: 'x is ', first_n: 1 }),
  ]);
  for (let i = 0; i < 2; i++) expect(await runOn(model, { x: [1, 2], fine: T })).toEqual({ y: [1, 2] });
  expect(warn.mock.calls).toEqual([['x is [1 2]']]);
  await expect(runOn(model, { x: [1, 2], fine: F })).rejects.toThrow(
    "node 'check': the assertion failed: [1 ...]",
  );
  model.dispose();
  warn.mockRestore();
});
