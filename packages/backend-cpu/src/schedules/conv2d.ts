import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Convolution, merged, restrided, type View, viewOf } from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { target } from '../tier';
import { activationArguments } from './epilogue';
import { type Mode, multiply } from './gemm';
import { panelsOf } from './packing';
import { padded } from './padded';
import { inBytes } from './template';
import { tileFor } from './tile';

/** A product whose rows are the output's pixels, read in place from the image: there is no im2col copy. */
export function conv2d(problem: Convolution, spec: TensorSpec): Tensor | undefined {
  const { x, filter, window, epilogue } = problem;
  const { batch, outHeight, outWidth, outChannels, filterHeight, filterWidth, inChannels } = window;
  const image = x.size > 0 ? padded(x, window) : undefined;
  if (!image) return undefined;
  const [perImage, perRow, perPixel] = image.strides;
  const [pixels] = merged([
    restrided(
      image,
      [batch, outHeight, outWidth],
      [perImage, perRow * window.strideY, perPixel * window.strideX],
    ),
  ]);
  const taps = linesOf(
    restrided(
      image,
      [filterHeight, filterWidth, inChannels],
      [perRow * window.dilationY, perPixel * window.dilationX, 1],
    ),
  );
  const m = batch * outHeight * outWidth;
  const depth = filterHeight * filterWidth * inChannels;
  const tile = tileFor(m, outChannels);
  const output = uninitialized(spec);
  const mode: Mode = { type: 'float32', activation: epilogue.activation };
  multiply(tile, mode, {
    batch: [],
    m,
    n: outChannels,
    left: addressOf(image),
    leftBatchStrides: [],
    rowShape: pixels.shape,
    rowStrides: inBytes(pixels.strides),
    segmentShape: taps.shape.slice(0, -1),
    segmentStrides: inBytes(taps.strides.slice(0, -1)),
    segmentLength: taps.shape[taps.shape.length - 1],
    right: panelsOf(viewOf(filter, [depth, outChannels]), tile.vectors),
    rightBatchStrides: [],
    panelStride: 4 * depth * tile.vectors * target().lanes,
    output: addressOf(output),
    bias: epilogue.bias ? addressOf(epilogue.bias) : 0,
    scale: epilogue.scale ? addressOf(epilogue.scale) : 0,
    residual: epilogue.residual ? addressOf(epilogue.residual) : 0,
    activationArgs: activationArguments(epilogue),
  });
  return output;
}

/** The view with its last axis as long as it can be while its elements are neighbours. */
function linesOf(view: View): View {
  const [lines] = merged([view]);
  return lines.strides.at(-1) === 1 ? lines : restrided(lines, [...lines.shape, 1], [...lines.strides, 1]);
}
