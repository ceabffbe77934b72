// 3×3 convolutions by Winograd's F(2×2, 3×3): 16 products for a patch of four outputs, in place of 36.
// This file decides where that pays and cuts the work up; `winograd-block.ts` has the code.
//
// The larger patches would save more, but mix pixels into outputs whose windows do not hold them.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Convolution, viewOf, type Window } from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { threadCount } from '../threads/scheduler';
import { target } from '../tier';
import { LINE } from '../vector/instructions';
import { activationArguments } from './epilogue';
import { tileFor } from './tile';
import { panelsOf } from './packing';
import { POINTS, runBlocks } from './winograd-block';

/** A block has enough patches to pay for transforming the filter again, and few enough for the L2 cache. */
const MAX_BLOCK_PATCHES = 56;
const FILTER_SLICE_BYTES = 128 * 1024;
const MIN_SLICE_CHANNELS = 64;
const MIN_CHANNELS = 16;
/** A thread that takes fewer output channels of a block spends too long on transforming its pixels. */
const MIN_SHARE_CHANNELS = 64;
/** What transforming a vector's worth of a filter, or of a patch, costs beside one multiply-add. */
const TRANSFORM_COST = 64;

/** A dilated patch takes pixels that are `dilation` apart, so the patches of a run interleave. */
const patchesAlong = (length: number, dilation: number): number =>
  Math.floor(length / (2 * dilation)) * dilation + Math.min(length % (2 * dilation), dilation);

function gridOf({ batch, outHeight, outWidth, dilationY, dilationX }: Window): number[] {
  return [batch, patchesAlong(outHeight, dilationY), patchesAlong(outWidth, dilationX)];
}

export function winogradPays(window: Window): boolean {
  const { filterHeight, filterWidth, strideY, strideX, inChannels, outChannels } = window;
  if (filterHeight !== 3 || filterWidth !== 3 || strideY !== 1 || strideX !== 1) return false;
  if (inChannels < MIN_CHANNELS || window.inHeight * window.inWidth === 0) return false;
  const [batch, down, across] = gridOf(window);
  const patches = batch * down * across;
  const transforms = Math.ceil(patches / MAX_BLOCK_PATCHES) + patches / inChannels + patches / outChannels;
  return (
    POINTS * patches + TRANSFORM_COST * transforms < 0.9 * 9 * batch * window.outHeight * window.outWidth
  );
}

/** An odd number of cache lines, so that the sixteen points do not fight over one set of the cache. */
const spread = (bytes: number): number => (Math.ceil(bytes / LINE) | 1) * LINE;

/** Into how many equal parts `count` must be cut for none to be above `most`, and their size. */
function cut(count: number, most: number): [parts: number, size: number] {
  const size = Math.ceil(count / Math.ceil(count / most));
  return [Math.ceil(count / size), size];
}

export function winograd({ x, filter, window, epilogue }: Convolution, spec: TensorSpec): Tensor {
  const { inChannels, outChannels } = window;
  const grid = gridOf(window);
  const patches = grid[0] * grid[1] * grid[2];
  const { rows: tallest, vectors } = tileFor(MAX_BLOCK_PATCHES ** 2, outChannels);
  // The last tile of patches is filled up with repeats, which a shorter tile may need fewer of.
  const costOf = (height: number): number => Math.ceil(patches / height) * (height + 0.5);
  const rows = [tallest, tallest - 1, tallest - 2].reduce((best, height) =>
    height >= 4 && costOf(height) < costOf(best) ? height : best,
  );
  const [blocks, tiles] = cut(Math.ceil(patches / rows), Math.floor(MAX_BLOCK_PATCHES / rows));
  const blockPatches = tiles * rows;

  const width = vectors * target().lanes;
  const panels = Math.ceil(outChannels / width);
  const threads = threadCount();
  const wanted = Math.max(
    threads / blocks,
    Math.min((4 * (threads - 1)) / blocks, outChannels / MIN_SHARE_CHANNELS),
  );
  const [shares, sharePanels] = cut(panels, Math.ceil(panels / Math.ceil(wanted)));
  const [slices, slice] = cut(
    inChannels,
    Math.max(FILTER_SLICE_BYTES / (4 * POINTS * width), MIN_SLICE_CHANNELS),
  );

  const [pixelStride, filterStride] = [spread(4 * inChannels), spread(4 * slice * width)];
  const filtersAt = (1 + blockPatches * POINTS) * pixelStride;
  const sumsAt = filtersAt + POINTS * filterStride;
  const perThread = sumsAt + 4 * blockPatches * POINTS * width;
  const scratch = uninitialized({ shape: [threads, perThread / 4], dtype: 'float32' });
  const output = uninitialized(spec);
  const { activation, bias, residual } = epilogue;
  runBlocks(
    {
      rows,
      vectors,
      activation,
      hasBias: bias !== undefined,
      hasScale: epilogue.scale !== undefined,
      hasResidual: residual !== undefined,
    },
    {
      window,
      cuts: { grid, patches, blockPatches, shares, sharePanels, slices, slice },
      scratch: { start: addressOf(scratch), perThread, filtersAt, sumsAt, pixelStride, filterStride },
      image: addressOf(x),
      output: addressOf(output),
      bias: bias ? addressOf(bias) : 0,
      scale: epilogue.scale ? addressOf(epilogue.scale) : 0,
      residual: residual ? addressOf(residual) : 0,
      activationArgs: activationArguments(epilogue),
      filter: panelsOf(viewOf(filter, [9 * inChannels, outChannels]), vectors),
    },
    blocks * shares,
    (blockPatches * POINTS * inChannels * sharePanels * vectors) / 2,
  );
  return output;
}
