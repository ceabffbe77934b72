// The convolutions at the sizes where fast kernels change their course, and their gradients judged as values:
// finite differences are too slow for large inputs, and too coarse for a single lost term.
import * as tf from '@isotensor/core';
import { dotProduct, filled, spec } from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';
import { activate, finished, drawEpilogue, drawResidual, runFused } from '../linalg/matmul';
import type { Epilogue } from '../linalg/matmul';
import { IMAGES } from './convolution';
import {
  convolve,
  convolveTransposed,
  drawConvolution,
  drawFilter,
  filterGradient,
  outChannelsOf,
  outputShapeOf,
} from './convolve';
import type { Convolution } from './convolve';
import type { WindowOptions } from './windows';

type Fused = Convolution & Epilogue;

function fusedReference(given: Fused, depthwise: boolean): NdArray {
  const aligned = (x?: NdArray): NdArray | undefined =>
    given.dataFormat === 'NCHW' && x?.rank === 1 ? x.reshape([x.size, 1, 1]) : x;
  const epilogue = { ...given, preluActivationWeights: aligned(given.preluActivationWeights) };
  return activate(convolve(given, depthwise, aligned(given.bias)), epilogue);
}

function withEpilogue(draw: Draw, given: Convolution, depthwise: boolean): Fused {
  return {
    ...given,
    ...drawEpilogue(draw, outChannelsOf(given.filter, depthwise), outputShapeOf(given, depthwise)),
  };
}

/** A few pixels, with channels around the widths of vectors and depths around those of cache blocks. */
function drawTiles(draw: Draw, depthwise: boolean): Convolution {
  const taps = draw.pick(1, 3, 3, 5);
  const wide = draw.pick(4, 8, 16, 16, 32, 64, 128) + draw.int(-1, 1);
  const deep = Math.floor(draw.pick(25, 100, 256, 512) / taps ** 2) + draw.int(0, 1);
  const [channels, last] = depthwise ? [wide, 1] : [deep, wide];
  const strides = draw.pick(1, 1, 2);
  const x = draw.tensor([1, draw.int(1, depthwise ? 6 : 3), draw.int(1, 13) * strides, channels]);
  return { x, filter: drawFilter(draw, [taps, taps, channels, last]), strides, pad: 'same' };
}

/** Enough work for threads, and for the matrix of patches to come in several parts. */
function drawHeavy(draw: Draw, rank: number, depthwise: boolean): Convolution {
  const [batch, ...lengths] =
    rank === 2 ? [3, draw.int(48, 50), draw.int(48, 50)] : [1, draw.int(22, 23), 10, 11];
  const channels = depthwise ? draw.int(31, 33) : draw.int(18, 19);
  const x = draw.tensor([batch, ...lengths, channels], { edges: 'none' });
  const taps = lengths.map(() => 3);
  const filter = drawFilter(draw, [...taps, channels, depthwise ? 1 : draw.int(3, 5)]);
  return { x, filter, strides: 1, pad: 'same' };
}

/** A 3×3 layer with enough channels and pixels for the methods that trade products for sums, such as Winograd's. */
function drawDeep(draw: Draw): Convolution {
  const channels = draw.pick(16, 32, 64) + draw.int(0, 1);
  const x = draw.tensor([draw.int(1, 2), draw.int(9, 13), draw.int(9, 13), channels]);
  const filter = drawFilter(draw, [3, 3, channels, draw.int(31, 33)]);
  return { x, filter, strides: 1, pad: draw.pick('same', 'same', 'valid') };
}

/** One input for each kind of case. */
const ONCE = 0.01;

function fusedSpecs(op: string, depthwise: boolean): Spec[] {
  const base = { x: filled([1, 3, 3, 2]), filter: filled([2, 2, 2, 2]), strides: 1, pad: 'same' };
  const judged = { reference: (given: Fused) => fusedReference(given, depthwise), accuracy: dotProduct(4) };
  return [
    spec(op, {
      args: (draw) => [
        withEpilogue(draw, drawConvolution(draw, 2, { ...IMAGES, dense: !depthwise }), depthwise),
      ],
      ...judged,
      refuses: {
        'a bias that does not broadcast': [{ ...base, bias: filled([5]) }],
        'a bias that enlarges the result': [{ ...base, bias: filled([2, 1, 1, 1]) }],
        'an unknown activation': [{ ...base, activation: 'swish' }],
        'prelu without its weights': [{ ...base, activation: 'prelu' }],
      },
      effort: 2,
    }),
    spec(op, {
      variant: 'tiles',
      args: (draw) => [withEpilogue(draw, drawTiles(draw, depthwise), depthwise)],
      ...judged,
      gradient: false,
      effort: 1.5,
    }),
    spec(op, {
      variant: 'with a residual',
      args: (draw) => {
        const given = drawTiles(draw, depthwise);
        return [{ ...given, ...drawResidual(draw, outputShapeOf(given, depthwise)) }];
      },
      call: (given) => runFused(depthwise ? 'FusedDepthwiseConv2D' : 'FusedConv2D', given),
      reference: (given) => finished(given, (addends) => convolve(given, depthwise, addends)),
      accuracy: dotProduct(4),
      gradient: false,
      effort: 0.5,
    }),
    spec(op.replace('fused.', ''), {
      variant: 'tiles',
      args: (draw) => {
        const { x, filter, strides } = drawTiles(draw, depthwise);
        return [x, filter, strides, 'same'];
      },
      reference: (x, filter, strides, pad) => convolve({ x, filter, strides, pad }, depthwise),
      accuracy: dotProduct(),
      gradient: false,
      effort: 0.5,
    }),
    spec(op, {
      variant: 'threads',
      args: (draw) => [withEpilogue(draw, drawHeavy(draw, 2, depthwise), depthwise)],
      ...judged,
      edges: 'none',
      gradient: false,
      effort: ONCE,
    }),
  ];
}

function backwardSpecs(op: 'conv2d' | 'conv3d' | 'depthwiseConv2d', rank: number): Spec[] {
  const depthwise = op === 'depthwiseConv2d';
  const convolution = tf[op] as (...args: unknown[]) => tf.Tensor;
  const backward = (variant: string, drawOne: (draw: Draw) => Convolution, effort: number): Spec =>
    spec(op, {
      variant,
      args: (draw) => {
        const given = drawOne(draw);
        const { x, filter, ...options } = given;
        return [x, filter, draw.tensor(outputShapeOf(given, depthwise)), options as WindowOptions];
      },
      call: (x, filter, dy, { strides, pad, dataFormat, dilations, dimRoundingMode }) =>
        tf.grads((a, b) => convolution(a, b, strides, pad, dataFormat, dilations, dimRoundingMode))(
          [x, filter],
          dy,
        ),
      reference: (x, filter, dy, options) => [
        convolveTransposed({ x: dy, filter, ...options }, x.shape, depthwise),
        filterGradient({ x, filter, ...options }, dy, depthwise),
      ],
      accuracy: dotProduct(),
      edges: 'none',
      gradient: false,
      effort,
    });
  const freedom = { ...(rank === 2 && IMAGES), dilations: 'alone', dense: !depthwise } as const;
  return [
    backward('backward', (draw) => drawConvolution(draw, rank, freedom), 1),
    ...(depthwise ? [] : [backward('backward in parts', (draw) => drawHeavy(draw, rank, false), ONCE)]),
  ];
}

const transposedInParts = spec('conv2dTranspose', {
  variant: 'in parts',
  args: (draw) => [draw.tensor([3, 24, draw.int(24, 26), 2]), drawFilter(draw, [4, 4, 40, 2])],
  call: (x, filter) =>
    tf.conv2dTranspose(
      x as tf.Tensor4D,
      filter as tf.Tensor4D,
      [3, 48, 2 * (x as tf.Tensor4D).shape[2], 40],
      2,
      'same',
    ),
  reference: (x, filter) =>
    convolveTransposed({ x, filter, strides: 2, pad: 'same' }, [3, 48, 2 * x.shape[2], 40]),
  accuracy: dotProduct(),
  edges: 'none',
  gradient: false,
  effort: ONCE,
});

/** The last layer of an upscaler or a generator: a filter of whole strides, and few channels out. */
const transposedToPixels = spec('conv2dTranspose', {
  variant: 'whole strides',
  args: (draw) => {
    const strides = [draw.int(1, 3), draw.int(2, 4)];
    const taps = strides.map((stride) => stride * draw.int(1, 3));
    const shape = [draw.int(1, 2), ...taps.map((size) => size + draw.int(0, 6)), draw.int(1, 4)];
    const given = {
      x: filled(shape),
      filter: drawFilter(draw, [...taps, shape[3], draw.int(1, 9)]),
      strides,
      pad: draw.pick('same', 'valid'),
    };
    return [draw.tensor(outputShapeOf(given, false)), given.filter, shape, strides, given.pad];
  },
  reference: (x, filter, shape, strides, pad) => convolveTransposed({ x, filter, strides, pad }, shape),
  accuracy: dotProduct(),
  gradient: false,
  effort: 0.5,
});

const deep = spec('fused.conv2d', {
  variant: 'deep 3x3',
  args: (draw) => [withEpilogue(draw, drawDeep(draw), false)],
  reference: (given) => fusedReference(given, false),
  accuracy: dotProduct(4),
  gradient: false,
  effort: 0.1,
});

export const convolutionKernelSpecs: Spec[] = [
  ...fusedSpecs('fused.conv2d', false),
  deep,
  ...fusedSpecs('fused.depthwiseConv2d', true),
  ...backwardSpecs('conv2d', 2),
  ...backwardSpecs('conv3d', 3),
  ...backwardSpecs('depthwiseConv2d', 2),
  transposedInParts,
  transposedToPixels,
];
