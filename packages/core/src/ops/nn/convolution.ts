import { describeValue, fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Rank } from '../../tensor/rank';
import { checkRank, type Shape } from '../../tensor/shape';
import type { Tensor, Tensor2D, Tensor3D, Tensor4D, Tensor5D } from '../../tensor/tensor';
import type { PerAxis } from '../arguments';
import { inBatch } from '../batch';
import { reshape } from '../views';
import { conv2dFamily, conv3dFamily, type ConvolutionFamily, depthwiseFamily } from './convolution-family';
import { checkStridedOrDilated, type Padding, type RoundingMode, type SlidingAttrs } from './sliding';

type Options = Pick<SlidingAttrs, 'strides' | 'pad'> & Partial<SlidingAttrs>;

function convolve<T extends Tensor>(
  { forward }: ConvolutionFamily,
  rank: number,
  input: TensorInput,
  weights: TensorInput,
  options: Options,
): T {
  const filter = toTensor(weights, 'filter');
  return inBatch(toTensor(input, 'x'), rank, (x) => forward.call({ x, filter }, options));
}

function convolveTransposed<T extends Tensor>(
  { backpropInput }: ConvolutionFamily,
  rank: number,
  input: TensorInput,
  weights: TensorInput,
  outputShape: Shape,
  options: Options,
): T {
  const filter = toTensor(weights, 'filter');
  if (outputShape?.length !== rank && outputShape?.length !== rank - 1) {
    fail(`outputShape must have ${rank - 1} or ${rank} sizes, but is ${describeValue(outputShape)}`);
  }
  const inputShape = outputShape.length === rank ? [...outputShape] : [1, ...outputShape];
  return inBatch(toTensor(input, 'x'), rank, (dy) =>
    backpropInput.call({ dy, filter }, { ...options, inputShape }),
  );
}

/**
 * Slides a filter of shape [height, width, inChannels, outChannels] over an image or a batch of them.
 * `pad` is 'valid' for none, 'same' for as much as keeps the size at stride 1, a number for every side, or
 * a pair [before, after] for each of the four axes. With numbers, `dimRoundingMode` rounds the output's size.
 * @example conv2d([[[1], [2], [4]]], [[[[-1]], [[1]]]], 1, 'valid').print(); // [[[1], [2]]]
 */
export const conv2d = publicOp(
  'conv2d',
  <T extends Tensor3D | Tensor4D>(
    x: TensorInput<T>,
    filter: TensorInput<Tensor4D>,
    strides: PerAxis,
    pad: Padding,
    dataFormat: 'NHWC' | 'NCHW' = 'NHWC',
    dilations: PerAxis = 1,
    dimRoundingMode?: RoundingMode,
  ): T => {
    checkStridedOrDilated(strides, dilations);
    return convolve(conv2dFamily, 4, x, filter, { strides, pad, dataFormat, dilations, dimRoundingMode });
  },
);

/** The padding of sequences, as that of images of one row. Four pairs are such padding already. */
function rowPadding(pad: Padding, rowAxis: number): Padding {
  const none = [0, 0];
  if (typeof pad === 'number') return [none, none, none].toSpliced(rowAxis + 1, 0, [pad, pad]);
  return Array.isArray(pad) && pad.length === 3 ? pad.toSpliced(rowAxis, 0, none) : pad;
}

/**
 * Slides a filter of shape [width, inChannels, outChannels] along a sequence or a batch of them.
 * @example conv1d([[1], [2], [4]], [[[-1]], [[1]]], 1, 'valid').print(); // [[1], [2]]
 */
export const conv1d = publicOp(
  'conv1d',
  <T extends Tensor2D | Tensor3D>(
    x: TensorInput<T>,
    filter: TensorInput<Tensor3D>,
    stride: number,
    pad: Padding,
    dataFormat?: 'NWC' | 'NCW',
    dilation?: number,
    dimRoundingMode?: RoundingMode,
  ): T => {
    const weights = toTensor(filter, 'filter');
    checkRank('filter', weights.shape, 3);
    const rowAxis = ['NWC', 'NCW'].indexOf(dataFormat ?? 'NWC') + 1;
    if (rowAxis === 0) fail(`dataFormat must be "NWC" or "NCW", but is ${describeValue(dataFormat)}`);
    return inBatch(toTensor(x, 'x'), 3, (batch) => {
      const y = conv2d(
        reshape<Rank>(batch, batch.shape.toSpliced(rowAxis, 0, 1)) as Tensor4D,
        reshape<Rank>(weights, [1, ...weights.shape]) as Tensor4D,
        stride,
        rowPadding(pad, rowAxis),
        rowAxis === 1 ? 'NHWC' : 'NCHW',
        dilation,
        dimRoundingMode,
      );
      return reshape(y, y.shape.toSpliced(rowAxis, 1));
    });
  },
);

/**
 * Slides a filter of shape [depth, height, width, inChannels, outChannels] over a volume or a batch of them.
 * @example conv3d(ones<Rank.R4>([2, 2, 2, 1]), ones<Rank.R5>([2, 2, 2, 1, 1]), 1, 'valid').print(); // [[[[8]]]]
 */
export const conv3d = publicOp(
  'conv3d',
  <T extends Tensor4D | Tensor5D>(
    x: TensorInput<T>,
    filter: TensorInput<Tensor5D>,
    strides: PerAxis,
    pad: Padding,
    dataFormat: 'NDHWC' | 'NCDHW' = 'NDHWC',
    dilations: PerAxis = 1,
  ): T => convolve(conv3dFamily, 5, x, filter, { strides, pad, dataFormat, dilations }),
);

/**
 * Convolves each channel on its own, with a filter of shape [height, width, inChannels, multiplier].
 * Channel `c` gives the output channels from `c * multiplier`. The options are those of `conv2d`.
 * @example depthwiseConv2d([[[1, 1]]], [[[[2], [3]]]], 1, 'same').print(); // [[[2, 3]]]
 */
export const depthwiseConv2d = publicOp(
  'depthwiseConv2d',
  <T extends Tensor3D | Tensor4D>(
    x: TensorInput<T>,
    filter: TensorInput<Tensor4D>,
    strides: PerAxis,
    pad: Padding,
    dataFormat: 'NHWC' | 'NCHW' = 'NHWC',
    dilations: PerAxis = 1,
    dimRoundingMode?: RoundingMode,
  ): T => convolve(depthwiseFamily, 4, x, filter, { strides, pad, dataFormat, dilations, dimRoundingMode }),
);

/**
 * A depthwise convolution, and then one with a filter of shape [1, 1, inChannels * multiplier, outChannels].
 * @example separableConv2d([[[1, 1]]], [[[[2], [3]]]], [[[[1], [10]]]], 1, 'valid').print(); // [[[32]]]
 */
export const separableConv2d = publicOp(
  'separableConv2d',
  <T extends Tensor3D | Tensor4D>(
    x: TensorInput<T>,
    depthwiseFilter: TensorInput<Tensor4D>,
    pointwiseFilter: TensorInput<Tensor4D>,
    strides: PerAxis,
    pad: Padding,
    dilation: PerAxis = 1,
    dataFormat: 'NHWC' | 'NCHW' = 'NHWC',
  ): T => {
    const pointwise = toTensor(pointwiseFilter, 'pointwiseFilter');
    if (pointwise.rank !== 4 || pointwise.shape[0] !== 1 || pointwise.shape[1] !== 1) {
      fail(`pointwiseFilter must have shape [1,1,inChannels,outChannels], but has [${pointwise.shape}]`);
    }
    const depthwise = toTensor(depthwiseFilter, 'depthwiseFilter');
    const filtered = depthwiseConv2d(x, depthwise, strides, pad, dataFormat, dilation);
    return conv2d(filtered, pointwise, 1, 'valid', dataFormat);
  },
);

/**
 * The transpose of the `conv2d` that takes `outputShape` to the shape of `x`. Each pixel of `x` adds a
 * multiple of the filter, of shape [height, width, outChannels, inChannels], to the result.
 * @example conv2dTranspose([[[3]]], ones([2, 2, 1, 1]), [2, 2, 1], 2, 'same').print(); // [[[3], [3]], [[3], [3]]]
 */
export const conv2dTranspose = publicOp(
  'conv2dTranspose',
  <T extends Tensor3D | Tensor4D>(
    x: TensorInput<T>,
    filter: TensorInput<Tensor4D>,
    outputShape: Shape,
    strides: PerAxis,
    pad: Padding,
    dimRoundingMode?: RoundingMode,
  ): T => convolveTransposed(conv2dFamily, 4, x, filter, outputShape, { strides, pad, dimRoundingMode }),
);

/**
 * As `conv2dTranspose`, for volumes. The filter has shape [depth, height, width, outChannels, inChannels].
 * @example conv3dTranspose([[[[3]]]], ones([2, 1, 1, 1, 1]), [2, 1, 1, 1], 1, 'valid').print(); // [[[[3]]], [[[3]]]]
 */
export const conv3dTranspose = publicOp(
  'conv3dTranspose',
  <T extends Tensor4D | Tensor5D>(
    x: TensorInput<T>,
    filter: TensorInput<Tensor5D>,
    outputShape: Shape,
    strides: PerAxis,
    pad: Padding,
  ): T => convolveTransposed(conv3dFamily, 5, x, filter, outputShape, { strides, pad }),
);
