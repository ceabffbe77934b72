import { complex, int } from '../graph-builder';
import { describeRows } from './op-cases';

const [a, b] = [
  [7, -7, 2],
  [2, 2, -4],
];
const [T, F] = [true, false];

describeRows('arithmetic', [
  ['Add AddV2 BiasAdd BiasAddV1', [a, b], [9, -5, -2]],
  [
    'BiasAdd',
    [
      [
        [
          [1, 2],
          [3, 4],
        ],
      ],
      [10, 20],
    ],
    [
      [
        [11, 12],
        [23, 24],
      ],
    ],
    { data_format: 'NCHW' },
  ],
  ['AddN', [a, b, b], [11, -3, -6], { N: 3 }],
  ['Sub', [a, b], [5, -9, 6]],
  ['Mul', [a, b], [14, -14, -8]],
  ['Div RealDiv', [a, b], [3.5, -3.5, -0.5]],
  ['Div', [int([...a, -8]), int([...b, 2])], int([3, -3, 0, -4]), { T: 'DT_INT32' }],
  ['DivNoNan', [a, [2, 0, 1]], [3.5, 0, 2]],
  ['FloorDiv', [int(a), int(b)], int([3, -4, -1])],
  ['FloorMod', [int(a), int(b)], int([1, 1, -2])],
  ['Mod TruncateMod', [int(a), int(b)], int([1, -1, 2])],
  ['Mod', [[5.5, -5.5], -2], [1.5, -1.5]],
  ['Maximum', [a, b], [7, 2, 2]],
  ['Minimum', [a, b], [2, -7, -4]],
  ['Pow', [a, b], [49, 49, 0.0625]],
  ['SquaredDifference', [a, b], [25, 81, 36]],
  ['TruncateDiv', [int(a), int(b)], int([3, -3, 0])],
  ['TruncateDiv', [[7, -7], 2], [3, -3], { T: 'DT_FLOAT' }],
  [
    'MulNoNan',
    [
      [Infinity, 2],
      [0, 3],
    ],
    [0, 6],
  ],
  [
    'Xdivy',
    [
      [0, 6],
      [0, 3],
    ],
    [0, 2],
  ],
  [
    'Xlogy',
    [
      [0, 2],
      [0, Math.E],
    ],
    [0, 2],
  ],
  [
    'Xlog1py',
    [
      [0, 2],
      [-1, 1],
    ],
    [0, 2 * Math.LN2],
  ],
  ['AddV2', [int([200]), int([100])], int([44]), { T: 'DT_UINT8' }],
  ['Mul', [int([46340, -3]), int([46340, 5])], int([46340 ** 2, -15]), { T: 'DT_INT64' }],
]);

const small = [0.25, 0.75];
const LIKE_MATH =
  'Abs Acos Asin Asinh Atan Atanh Ceil Cos Cosh Exp Expm1 Floor Log Log1p Sign Sin Sinh Sqrt Tan Tanh';
const z = complex([3], [-4]);
const special = [1, NaN, -Infinity];

describeRows('basicMath', [
  ...LIKE_MATH.split(' ').map((op) => [op, [small], small.map(Math[op.toLowerCase()])]),
  ['Acosh', [2], Math.acosh(2)],
  ['Atan2', [1, -2], Math.atan2(1, -2)],
  ['Erf', [0.5], 0.5205],
  ['Neg', [a], [-7, 7, -2]],
  ['Square', [a], [49, 49, 4]],
  ['Reciprocal Inv', [4], 0.25],
  ['Rsqrt', [4], 0.5],
  ['Round Rint', [[0.5, 1.5, 2.6]], [0, 2, 3]],
  ['Relu', [a], [7, 0, 2]],
  ['Relu6', [a], [6, 0, 2]],
  ['LeakyRelu', [a], [7, -1.4, 2]],
  ['LeakyRelu', [a], [7, -3.5, 2], { alpha: 0.5 }],
  ['Prelu', [a, b], [7, -14, 2]],
  ['Elu', [[1, -1]], [1, Math.expm1(-1)]],
  ['Selu', [1], 1.0507],
  ['Sigmoid', [Math.log(3)], 0.75],
  ['Softplus', [0], Math.LN2],
  ['ClipByValue', [a, -1, 3], [3, -1, 2]],
  ['IsNan', [special], [F, T, F]],
  ['IsInf', [special], [F, F, T]],
  ['IsFinite', [special], [T, F, F]],
  ['Complex', [[3], [-4]], z],
  ['Real', [z], [3]],
  ['Imag', [z], [-4]],
  ['ComplexAbs', [z], [5]],
  ['Conj', [z], complex([3], [4])],
  ['Erfc', [[0.5, -1]], [0.4795, 1.8427]],
  ['Softsign', [[3, -1]], [0.75, -0.5]],
  ['Angle', [z], [Math.atan2(-4, 3)]],
  ['Complex', [3, [1, 2]], complex([3, 3], [1, 2])],
]);

const compared = [[1, 2, 3], 2];
const truths = [
  [T, T, F],
  [T, F, F],
];
const choices = [
  [T, F],
  [
    [1, 2],
    [3, 4],
  ],
  [
    [5, 6],
    [7, 8],
  ],
];

describeRows('logical', [
  ['Equal', compared, [F, T, F], { incompatible_shape_error: true }],
  ['NotEqual', compared, [T, F, T]],
  ['Greater', compared, [F, F, T]],
  ['GreaterEqual', compared, [F, T, T]],
  ['Less', compared, [T, F, F]],
  ['LessEqual', compared, [T, T, F]],
  ['LogicalAnd', truths, [T, F, F]],
  ['LogicalOr', truths, [T, T, F]],
  ['LogicalNot', [[T, F]], [F, T]],
  ['BitwiseAnd', [int([6]), int([3])], int([2])],
  [
    'Select',
    choices,
    [
      [1, 2],
      [7, 8],
    ],
  ],
  [
    'SelectV2',
    choices,
    [
      [1, 6],
      [3, 8],
    ],
  ],
  [
    'Equal',
    [
      [1, 2, 3],
      [1, 2],
    ],
    F,
    { incompatible_shape_error: false },
  ],
  [
    'NotEqual',
    [
      [1, 2, 3],
      [1, 2],
    ],
    T,
    { incompatible_shape_error: false },
  ],
  ['NotEqual', compared, [T, F, T], { incompatible_shape_error: false }],
  ['BitwiseOr', [int([6, -8]), int([3, 2 ** 31 - 1])], int([7, -1])],
  ['BitwiseXor', [int([6, -1]), int([3, 5])], int([5, -6])],
  ['BitwiseAnd', [int([6, 5]), int(3)], int([2, 1])],
]);
