import { complex, int } from '../graph-builder';
import { describeRows, outputs } from './op-cases';

/** One image of one row of pixels, each a number or a list of channels. */
const line = (...pixels) => [[pixels.map((pixel) => [pixel].flat())]];
/** A filter of one row, from one channel to one. */
const taps = (...weights) => [weights.map((weight) => [[weight]])];

const x = line(1, 2, 4, 8);
const filter = taps(1, -1);
const valid = { strides: [1, 1, 1, 1], padding: 'VALID' };
const CONVS = 'Conv2D DepthwiseConv2d DepthwiseConv2dNative';
const FUSED = '_FusedConv2D FusedDepthwiseConv2dNative _FusedDepthwiseConv2dNative';
const fused = (...ops) => ({ ...valid, fused_ops: ops });
const pairs = { ksize: [1, 1, 2, 1], strides: [1, 1, 2, 1], padding: 'VALID' };
const pairs3d = { ksize: [1, 1, 1, 2, 1], strides: [1, 1, 1, 2, 1], padding: 'VALID' };

const pixel = line([1, 2, 3, 4]);
/** From two channels to two, which makes two groups of four channels. */
const halves = [
  [
    [
      [1, 10],
      [100, 1000],
    ],
  ],
];
/** From one channel to four, which makes two groups of two channels. */
const singles = [[[[1, 10, 100, 1000]]]];
const first = (...channels) => [channels.map((channel) => [[channel].flat()])];

describeRows('convolution', [
  [CONVS, [x, filter], line(-1, -2, -4), valid],
  [CONVS, [x, filter], line(-1, -2, -4, 8), { ...valid, padding: 'SAME' }],
  [CONVS, [x, filter], line(-3, -6), { ...valid, dilations: [1, 1, 2, 1] }],
  [
    CONVS,
    [x, filter],
    line(-1, -1, -2, -4),
    { ...valid, padding: 'EXPLICIT', explicit_paddings: [0, 0, 0, 0, 1, 0, 0, 0] },
  ],
  [
    CONVS,
    [[[[[1, 2, 4, 8]]]], filter],
    [[[[-1, -4]]]],
    { ...valid, strides: [1, 1, 1, 2], data_format: 'NCHW' },
  ],
  [FUSED, [x, filter, [3]], line(2, 1, -1), fused('BiasAdd')],
  [FUSED, [x, filter, [3]], line(2, 1, 0), fused('BiasAdd', 'Relu')],
  [FUSED, [x, filter, [3], [0.5]], line(2, 1, -0.5), fused('BiasAdd', 'Prelu')],
  [FUSED, [x, filter, [3]], line(2, 1, -0.25), { ...fused('BiasAdd', 'LeakyRelu'), leakyrelu_alpha: 0.25 }],
  [FUSED, [x, filter, [3]], line(...[2, 1, -1].map(Math.tanh)), fused('BiasAdd', 'Tanh')],
  [FUSED, [x, filter, [3], line(9, -9, 2)], line(6, 0, 1), fused('BiasAdd', 'Add', 'Relu6')],
  [
    FUSED,
    [x, filter, [4], [1], [-2], [3]],
    line(3, 1, 0),
    { ...fused('FusedBatchNorm', 'Relu'), epsilon: 1 },
  ],
  [
    'Conv2DBackpropInput DepthwiseConv2dNativeBackpropInput',
    [int([1, 1, 4, 1]), filter, line(1, 2)],
    line(1, -1, 2, -2),
    { ...valid, strides: [1, 1, 2, 1] },
  ],
  ['Conv1D', [x[0], filter[0]], line(-1, -4)[0], { stride: 2, padding: 'VALID' }],
  ['Conv3D', [[x], [filter]], [line(-1, -2, -4)], { strides: [1, 1, 1, 1, 1], padding: 'VALID' }],
  ['Dilation2D', [x, [[[5], [0]]]], line(6, 8), { ...valid, rates: [1, 1, 2, 1] }],
  ['MaxPool', [x], line(2, 8), pairs],
  ['AvgPool', [x], line(1.5, 6), pairs],
  [
    'AvgPool',
    [[[[[1, 2]], [[4, 8]]]]],
    [[[[1.5]], [[6]]]],
    { ...valid, ksize: [1, 1, 1, 2], data_format: 'NCHW' },
  ],
  ['MaxPool3D', [[x]], [line(2, 8)], pairs3d],
  ['AvgPool3D', [[x]], [line(1.5, 6)], pairs3d],
  ['MaxPoolWithArgmax', [x], outputs(line(2, 8), int(line(1, 3))), pairs],
  ['Conv2D', [pixel, halves], line([201, 4030]), valid],
  ['Conv2D', [line([1, 2]), singles], line([1, 10, 200, 2000]), valid],
  ['Conv2D', [first(1, 2, 3, 4), halves], first(201, 4030), { ...valid, data_format: 'NCHW' }],
  ['Conv3D', [[pixel], [halves]], [line([201, 4030])], { strides: [1, 1, 1, 1, 1], padding: 'VALID' }],
  ['_FusedConv2D', [pixel, halves, [-203, 1], [0.5]], line([-1, 4031]), fused('BiasAdd', 'Prelu')],
  [
    '_FusedConv2D',
    [line([1, 2]), singles, [1, -11, 3, 4]],
    line([2, 0, 203, 2004]),
    fused('BiasAdd', 'Relu'),
  ],
  [
    '_FusedConv2D',
    [first(1, 2, 3, 4), halves, [-203, -4034], first(0.5, 2)[0]],
    first(-1, -8),
    { ...fused('BiasAdd', 'Prelu'), data_format: 'NCHW' },
  ],
  [
    FUSED,
    [first([1, 2, 4]), filter, [3], first([5, -9])],
    first([7, 0]),
    { ...fused('BiasAdd', 'Add', 'Relu'), data_format: 'NCHW' },
  ],
  ['Conv2DBackpropInput', [int([1, 1, 1, 4]), halves, line([1, 2])], line([1, 100, 20, 2000]), valid],
  ['Conv2DBackpropInput', [int([1, 1, 1, 2]), singles, pixel], line([21, 4300]), valid],
  [
    'Conv3DBackpropInputV2',
    [int([1, 1, 1, 4, 1]), [filter], [line(1, 2)]],
    [line(1, -1, 2, -2)],
    { strides: [1, 1, 1, 2, 1], padding: 'VALID' },
  ],
  ['MaxPoolV2', [x, int(pairs.ksize), int(pairs.strides)], line(2, 8), { padding: 'VALID' }],
]);

const [a, b] = [
  [
    [1, 2],
    [3, 4],
  ],
  [
    [0, 1],
    [-1, 2],
  ],
];
const BATCHED = 'BatchMatMul BatchMatMulV2 BatchMatMulV3';

describeRows('matrices', [
  [
    'MatMul',
    [a, b],
    [
      [-2, 5],
      [-4, 11],
    ],
  ],
  [
    'MatMul',
    [int(a), int(b)],
    int([
      [2, 3],
      [4, 5],
    ]),
    { transpose_b: true },
  ],
  [
    BATCHED,
    [[a], [b]],
    [
      [
        [-3, 7],
        [-4, 10],
      ],
    ],
    { adj_x: true },
  ],
  [
    BATCHED,
    [complex([[0]], [[1]]), complex([[2]], [[0]])],
    complex([[0]], [[-2]]),
    { adj_x: true, T: 'DT_COMPLEX64' },
  ],
  [
    '_FusedMatMul',
    [a, b, [3, 0]],
    [
      [1, 5],
      [0, 11],
    ],
    { fused_ops: ['BiasAdd', 'Relu'], num_args: 1 },
  ],
  [
    'Transpose',
    [a, int([1, 0])],
    [
      [1, 3],
      [2, 4],
    ],
  ],
  ['Einsum', [a, b], [2, 5], { equation: 'ij,ij->i' }],
  [
    'MatrixBandPart',
    [a, int(0), int(-1)],
    [
      [1, 2],
      [0, 4],
    ],
  ],
  ['ConjugateTranspose', [complex([[1, 2]], [[3, 4]]), int([1, 0])], complex([[1], [2]], [[-3], [-4]])],
  [
    'Diag',
    [[1, 2]],
    [
      [1, 0],
      [0, 2],
    ],
  ],
  [
    'MatrixDiag',
    [[[1, 2]]],
    [
      [
        [1, 0],
        [0, 2],
      ],
    ],
  ],
  [
    'MatrixDiagV2 MatrixDiagV3',
    [[5], int(1), int(-1), int(-1), 9],
    [
      [9, 5],
      [9, 9],
    ],
  ],
  [
    'MatrixDiagV3',
    [[5], int(-1), int(-1), int(3), 9],
    [
      [9, 9, 9],
      [5, 9, 9],
    ],
  ],
  ['MatrixDiagPart', [[a]], [[1, 4]]],
  ['MatrixDiagPartV2 MatrixDiagPartV3', [a, int([-1, -1]), 0], [3]],
  [
    'MatrixSetDiag',
    [a, [7, 8]],
    [
      [7, 2],
      [3, 8],
    ],
  ],
  [
    'MatrixSetDiagV2 MatrixSetDiagV3',
    [[a], [[7]], int(1)],
    [
      [
        [1, 7],
        [3, 4],
      ],
    ],
  ],
]);

const norm = [line(1, 5), [4], [1], [-1], [3]];

describeRows('normalization', [
  [
    'FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3',
    norm,
    outputs(line(5, 13), [-1], [3]),
    { epsilon: 1, is_training: false },
  ],
  ['FusedBatchNormV3', norm, outputs(line(-1, 3), [3], [8]), { epsilon: 12, is_training: true }],
  [
    'FusedBatchNormV3',
    [first([1, 5]), ...norm.slice(1)],
    outputs(first([-1, 3]), [0], [4.25]),
    { epsilon: 12, is_training: true, exponential_avg_factor: 0.25, data_format: 'NCHW' },
  ],
  ['FusedBatchNormV3', [[[[[1, 5]]]], ...norm.slice(1)], [[[[5, 13]]]], { epsilon: 1, data_format: 'NCHW' }],
  ['LRN', [line([1, 2])], line([1 / 12, 2 / 12]), { depth_radius: 1, bias: 2, alpha: 2, beta: 1 }],
  ['Softmax', [[[0, Math.log(3)]]], [[0.25, 0.75]]],
  ['LogSoftmax', [[[0, 0]]], [[-Math.LN2, -Math.LN2]]],
  ['EuclideanNorm', [[[3, -4]], int([1])], [[5]], { keep_dims: true }],
  [
    'BatchNormWithGlobalNormalization',
    [line(1, 5), [-1], [3], [1], [4]],
    line(5, 13),
    { variance_epsilon: 1, scale_after_normalization: true },
  ],
  [
    'BatchNormWithGlobalNormalization',
    [line(1, 5), [-1], [3], [1], [4]],
    line(2, 4),
    { variance_epsilon: 1, scale_after_normalization: false },
  ],
]);

describeRows('image', [
  ['ResizeBilinear', [line(0, 4), int([1, 4])], line(0, 2, 4, 4)],
  ['ResizeBilinear', [line(0, 4), int([1, 4])], line(0, 1, 3, 4), { half_pixel_centers: true }],
  ['ResizeBilinear', [line(0, 4), int([1, 3])], line(0, 2, 4), { align_corners: true }],
  ['ResizeNearestNeighbor', [line(0, 4), int([1, 4])], line(0, 0, 4, 4)],
  [
    'CropAndResize',
    [line(0, 4), [[0, 0.5, 1, 1.5]], int([0]), int([1, 3])],
    line(2, 4, 9),
    { extrapolation_value: 9 },
  ],
  [
    'ImageProjectiveTransformV3',
    [x, [[1, 0, 1, 0, 1, 0, 0, 0]], int([1, 4]), 7],
    line(2, 4, 8, 7),
    { interpolation: 'NEAREST' },
  ],
  [
    'ImageProjectiveTransformV2',
    [x, [[1, 0, 1, 0, 1, 0, 0, 0]], int([1, 4])],
    line(2, 4, 8, 0),
    { interpolation: 'NEAREST' },
  ],
  ['ResizeBicubic', [line(0, 4), int([1, 4])], line(0, 2, 4, 4.375)],
  [
    'ResizeBicubic',
    [line(0, 4), int([1, 4])],
    line(-6 / 17, 29 / 35, 111 / 35, 74 / 17),
    { half_pixel_centers: true },
  ],
  ['ResizeBicubic', [line(0, 4), int([1, 3])], line(0, 2, 4), { align_corners: true }],
  [
    'ExtractImagePatches',
    [x],
    line([0, 2], [1, 4], [2, 8], [4, 0]),
    { ...valid, ksizes: [1, 1, 2, 1], rates: [1, 1, 2, 1], padding: 'SAME' },
  ],
  [
    'ExtractImagePatches',
    [x],
    line([1, 2], [4, 8]),
    { ksizes: pairs.ksize, strides: pairs.strides, rates: valid.strides, padding: 'VALID' },
  ],
]);

const spectrum = complex([10, -2, -2, -2], [0, 2, 0, -2]);
const signal = complex([1, 2, 3, 4], [0, 0, 0, 0]);
const ofThree = complex([6, -1.5], [0, Math.sqrt(3) / 2]);

const plane = [
  [1, 2],
  [3, 4],
];
const flat = [
  [0, 0],
  [0, 0],
];
const planeSpectrum = complex(
  [
    [10, -2],
    [-4, 0],
  ],
  flat,
);

describeRows('spectral', [
  ['FFT', [signal], spectrum],
  ['IFFT', [spectrum], signal],
  ['RFFT', [[1, 2, 3, 4], int([3])], ofThree],
  ['IRFFT', [ofThree, int([3])], [1, 2, 3]],
  ['IRFFT', [spectrum, int([4])], [1, 2, 3, 4]],
  ['FFT2D', [complex(plane, flat)], planeSpectrum],
  ['IFFT2D', [planeSpectrum], complex(plane, flat)],
  [
    'RFFT2D',
    [
      [
        [1, 2, 9],
        [3, 4, 9],
        [9, 9, 9],
      ],
      int([2, 2]),
    ],
    planeSpectrum,
  ],
  ['IRFFT2D', [planeSpectrum, int([2, 2])], plane],
]);
