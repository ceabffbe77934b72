import { dotProduct, filled, spec } from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';
import {
  convolve,
  convolveTransposed,
  drawConvolution,
  drawFilter,
  outChannelsOf,
  outputShapeOf,
} from './convolve';
import type { Freedom } from './windows';

export const IMAGES: Freedom = { formats: ['NHWC', 'NCHW'], dilations: 'any', rounding: true };

const [image, weights] = [filled([1, 4, 4, 2]), filled([2, 2, 2, 3])];
const pairs = (...amounts: number[]): number[][] => amounts.map((amount) => [amount, amount]);

const BAD_IMAGES = {
  'an x of rank 2': [filled([4, 2]), weights, 1, 'same'],
  'a filter of rank 3': [image, filled([2, 2, 2]), 1, 'same'],
  'a filter for other channels': [image, filled([2, 2, 3, 3]), 1, 'same'],
  'an empty window': [image, filled([0, 2, 2, 3]), 1, 'same'],
  'whole numbers': [filled([1, 4, 4, 2], 'int32'), weights, 1, 'same'],
  'a stride of 0': [image, weights, 0, 'same'],
  'a dilation past int32': [image, weights, 1, 'same', 'NHWC', 2 ** 32],
  'three strides': [image, weights, [1, 1, 1], 'same'],
  'an unknown padding': [image, weights, 1, 'full'],
  'negative padding': [image, weights, 1, -1],
  'too few pairs of padding': [image, weights, 1, pairs(1, 1)],
  'an unknown format': [image, weights, 1, 'same', 'HWCN'],
  'a dilation of 0': [image, weights, 1, 'same', 'NHWC', 0],
  'rounding without numbers': [image, weights, 1, 'same', 'NHWC', 1, 'ceil'],
};

function forward(op: string, rank: number, freedom: Freedom, refuses: Spec['refuses'], effort: number): Spec {
  return spec(op, {
    args: (draw) => {
      const { x, filter, strides, pad, dataFormat, dilations, dimRoundingMode } = drawConvolution(
        draw,
        rank,
        freedom,
      );
      const bare = (value: typeof strides): typeof strides => (rank === 1 ? [value].flat()[0] : value);
      return [x, filter, bare(strides), pad, dataFormat, bare(dilations), dimRoundingMode];
    },
    reference: (x, filter, strides, pad, dataFormat, dilations, dimRoundingMode) =>
      convolve({ x, filter, strides, pad, dataFormat, dilations, dimRoundingMode }, !freedom.dense),
    accuracy: dotProduct(),
    refuses,
    effort,
  });
}

function transposed(op: string, rank: number, effort: number): Spec {
  const ones = new Array<number>(rank).fill(1);
  const [x, filter] = [filled([1, ...ones, 2]), filled([...ones, 3, 2])];
  return spec(op, {
    args: (draw) => {
      const given = drawConvolution(draw, rank, { dense: true, rounding: rank === 2 });
      const { strides, pad, dimRoundingMode } = given;
      return [
        draw.tensor(outputShapeOf(given, false)),
        given.filter,
        given.x.shape,
        strides,
        pad,
        dimRoundingMode,
      ];
    },
    reference: (x, filter, shape, strides, pad, dimRoundingMode) =>
      convolveTransposed({ x, filter, strides, pad, dimRoundingMode }, shape),
    accuracy: dotProduct(),
    refuses: {
      'an output shape with other channels': [x, filter, [1, ...ones, 2], 1, 'same'],
      'an output shape that does not convolve to x': [x, filter, [1, ...ones.with(0, 3), 3], 2, 'same'],
      'an output shape of another rank': [x, filter, [1, 3], 1, 'same'],
    },
    effort,
  });
}

function drawPointwise(draw: Draw, depthwise: NdArray): NdArray {
  return drawFilter(draw, [1, 1, outChannelsOf(depthwise, true), draw.int(1, 5)]);
}

const separable = spec('separableConv2d', {
  args: (draw) => {
    const { x, filter, strides, pad, dilations, dataFormat } = drawConvolution(draw, 2, {
      ...IMAGES,
      rounding: false,
    });
    return [x, filter, drawPointwise(draw, filter), strides, pad, dilations, dataFormat];
  },
  reference: (x, filter, pointwise, strides, pad, dilations, dataFormat) => {
    const both = (map: (value: number) => number): NdArray => {
      const first = convolve(
        { x: x.map(map), filter: filter.map(map), strides, pad, dilations, dataFormat },
        true,
      );
      return convolve({ x: first, filter: pointwise.map(map), pad: 'valid', dataFormat }, false);
    };
    return both(Number).withScale(both(Math.abs), filter.shape[0] * filter.shape[1] + pointwise.shape[2] + 1);
  },
  accuracy: dotProduct(),
  refuses: { 'a pointwise filter that is not 1 by 1': [image, weights, filled([2, 1, 6, 1]), 1, 'same'] },
  effort: 0.5,
});

export const convolutionSpecs: Spec[] = [
  forward(
    'conv1d',
    1,
    { formats: ['NWC', 'NCW'], dilations: 'alone', rounding: true, dense: true },
    {
      'a filter of rank 4': [filled([1, 4, 2]), weights, 1, 'same'],
      'an unknown format': [filled([1, 4, 2]), filled([2, 2, 3]), 1, 'same', 'NHWC'],
    },
    0.5,
  ),
  forward(
    'conv2d',
    2,
    { ...IMAGES, dilations: 'alone', dense: true },
    { ...BAD_IMAGES, 'strides beside dilations': [image, weights, 2, 'same', 'NHWC', 2] },
    4,
  ),
  forward(
    'conv3d',
    3,
    { formats: ['NDHWC', 'NCDHW'], dilations: 'any', dense: true },
    { 'a filter of rank 4': [filled([1, 2, 2, 2, 2]), weights, 1, 'same'] },
    1,
  ),
  forward('depthwiseConv2d', 2, IMAGES, BAD_IMAGES, 3),
  transposed('conv2dTranspose', 2, 2),
  transposed('conv3dTranspose', 3, 1),
  separable,
];
