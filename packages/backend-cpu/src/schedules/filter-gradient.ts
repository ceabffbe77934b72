import type { Tensor, TensorSpec } from '@isotensor/core';
import { merged, type Problems, restrided, viewOf } from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { target } from '../tier';
import { multiply } from './gemm';
import { panelsOf } from './packing';
import { padded } from './padded';
import { inBytes } from './template';
import { tileFor } from './tile';

/** The pixels that one pass sums. Theirs of `x` and of `dy` stay in the cache for all of its tiles. */
const PASS_PIXELS = 512;

/**
 * A product whose rows are the filter's taps and channels, and whose depth is the pixels, read in place from the
 * image. Each pass adds its sums to those before it.
 */
export function conv2dFilterGradient(
  { x, dy, window }: Problems['conv2dFilterGradient'],
  spec: TensorSpec,
): Tensor | undefined {
  const { batch, outHeight, outWidth, outChannels, filterHeight, filterWidth, inChannels } = window;
  const image = x.size > 0 && dy.size > 0 ? padded(x, window) : undefined;
  if (!image) return undefined;
  const [perImage, perRow, perPixel] = image.strides;
  const [taps] = merged([
    restrided(
      image,
      [filterHeight, filterWidth, inChannels],
      [perRow * window.dilationY, perPixel * window.dilationX, 1],
    ),
  ]);
  const strides = [perImage, perRow * window.strideY, perPixel * window.strideX];
  const [m, pixels] = [filterHeight * filterWidth * inChannels, batch * outHeight * outWidth];
  const tile = tileFor(m, outChannels);
  const panelRowBytes = 4 * tile.vectors * target().lanes;
  const output = uninitialized(spec);
  const [left, sums] = [addressOf(image), addressOf(output)];
  const panels = panelsOf(viewOf(dy, [pixels, outChannels]), tile.vectors);

  // A pass is some whole images, or else some rows of one.
  const rowsPerPass = Math.ceil(PASS_PIXELS / outWidth);
  const imagesPerPass = Math.ceil(rowsPerPass / outHeight);
  for (let item = 0; item < batch; item += imagesPerPass) {
    for (let row = 0; row < outHeight; row += rowsPerPass) {
      const done = (item * outHeight + row) * outWidth;
      multiply(
        tile,
        { type: 'float32', isStrided: true, activation: 'linear' },
        {
          batch: [],
          m,
          n: outChannels,
          left: left + 4 * (item * strides[0] + row * strides[1]),
          leftBatchStrides: [],
          rowShape: taps.shape,
          rowStrides: inBytes(taps.strides),
          segmentShape: [
            Math.min(imagesPerPass, batch - item),
            Math.min(rowsPerPass, outHeight - row),
            outWidth,
          ],
          segmentStrides: inBytes(strides),
          segmentLength: 1,
          right: panels + done * panelRowBytes,
          rightBatchStrides: [],
          panelStride: pixels * panelRowBytes,
          output: sums,
          bias: 0,
          scale: 0,
          residual: done > 0 ? sums : 0,
          activationArgs: [],
        },
      );
    }
  }
  return output;
}
