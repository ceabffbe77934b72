import type { Tensor } from '@isotensor/core';
import { sliced, type View, viewOf, type Window } from '@isotensor/kernels';
import { assemble } from './assemble';

/** An image that padding would grow more than this is left to the portable kernel, which skips the padding. */
const MAX_PADDED_GROWTH = 16;

/**
 * The image with the zeros around it that the window reaches. The copy is small beside the product, and it
 * leaves the inner loop without a test, and with a whole row of the filter to run along.
 */
export function padded(x: Tensor, window: Window): View | undefined {
  const { batch, inHeight, inWidth, inChannels, padTop, padLeft } = window;
  const image = viewOf(x, [batch, inHeight, inWidth, inChannels]);
  const height = (window.outHeight - 1) * window.strideY + (window.filterHeight - 1) * window.dilationY + 1;
  const width = (window.outWidth - 1) * window.strideX + (window.filterWidth - 1) * window.dilationX + 1;
  if (padTop === 0 && padLeft === 0 && height <= inHeight && width <= inWidth) return image;
  const taps = window.filterHeight * window.filterWidth;
  if (Math.min(padTop, padLeft) < 0 || height * width > MAX_PADDED_GROWTH * (inHeight * inWidth + taps))
    return undefined;
  const grid = [batch, height, width, inChannels];
  const reached = [
    batch,
    Math.min(inHeight, height - padTop),
    Math.min(inWidth, width - padLeft),
    inChannels,
  ];
  if (Math.min(...reached) <= 0) return undefined;
  const piece = { source: sliced(image, [0, 0, 0, 0], reached), origin: [0, padTop, padLeft, 0] };
  return viewOf(assemble({ grid, pieces: [piece], fill: 0 }, { shape: grid, dtype: 'float32' }));
}
