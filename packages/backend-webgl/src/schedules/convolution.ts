// A convolution as a product whose left operand is never made: a row of it is read from the image, tap by tap.
import {
  type Bool,
  type Float,
  inRange,
  type Int,
  loop,
  select,
  type Uint,
  uint,
  viewOf,
  type Window,
} from '@isotensor/kernels';
import { coordinatesOf, following, LANES, texelsFor } from '../texels/source';
import { matMul } from './matmul';
import { inWholeTexels } from './repack';
import type { Schedule } from './schedule';
import { tileKernel } from './tile-kernel';
import { addProducts, heightFor, stepsPerPart, tileGrid, zeroTile } from './tiles';

/** Padding is read like any texel, and then cleared. That is cheaper than a branch. */
export const maskOf = (isInside: Bool): Uint => select(isInside, uint(-1), 0);
export const masked = (texel: Float, mask: Uint): Float => texel.bitsAs('uint32').and(mask).bitsAs('float32');

type Sizes = Window & { tiles: number; depth: number; perPart: number };

const sumTiles = tileKernel<{ height: number }, 'x' | 'filter', Sizes>(
  'conv2dTiles',
  ({ mode: { height }, buffers: { x, filter }, args }, fragment) => {
    const { inHeight, inWidth, depth, quads } = args;
    const [part, tile, quad] = coordinatesOf(fragment, [args.tiles, quads]);
    const sums = zeroTile('float32', height);

    const outSizes = [args.outHeight, args.outWidth];
    const pixels = [coordinatesOf(tile.mul(height), outSizes)];
    while (pixels.length < height) pixels.push(following(pixels[pixels.length - 1], outSizes));
    const corners = pixels.map(([item, row, column]) => {
      const [top, left] = [
        row.mul(args.strideY).sub(args.padTop),
        column.mul(args.strideX).sub(args.padLeft),
      ];
      return { top, left, start: item.mulAdd(inHeight, top).mulAdd(inWidth, left).mul(depth) };
    });

    const [from, blockStride] = [part.mul(args.perPart), quads.shl(2)];
    const columnStarts = LANES.map((k) => quads.mulAdd(k, quad));
    loop({ from, to: from.add(args.perPart).min(args.filterHeight.mul(args.filterWidth)) }, (tap) => {
      const [tapY, tapX] = coordinatesOf(tap, [args.filterWidth]);
      const [down, across] = [tapY.mul(args.dilationY), tapX.mul(args.dilationX)];
      const distance = down.mulAdd(inWidth, across).mul(depth);
      const starts = corners.map(({ start }): Int => start.add(distance));
      const masks = corners.map(({ top, left }) =>
        maskOf(inRange(top.add(down), inHeight).and(inRange(left.add(across), inWidth))),
      );
      const firstBlock = tap.mul(depth);
      loop(depth, (step) => {
        const block = firstBlock.add(step).mul(blockStride);
        addProducts(
          sums,
          (row) => masked(x.texel(starts[row].add(step)), masks[row]),
          (k) => filter.texel(columnStarts[k].add(block)),
        );
      });
    });
    return sums.map((sum) => sum.get());
  },
);

function isPointwise(window: Window): boolean {
  const { filterHeight, filterWidth, strideY, strideX, padTop, padLeft } = window;
  const keepsSize = window.inHeight === window.outHeight && window.inWidth === window.outWidth;
  return keepsSize && filterHeight * filterWidth * strideY * strideX === 1 && padTop === 0 && padLeft === 0;
}

export const conv2d: Schedule<'conv2d'> = ({ x, filter, window, epilogue }, output, gpu) => {
  if (x.size === 0 || filter.size === 0) return undefined;
  const { inChannels, outChannels } = window;
  const taps = window.filterHeight * window.filterWidth;
  const pixels = viewOf(x, [1, x.size / inChannels, inChannels]);
  const weights = viewOf(filter, [taps, inChannels, outChannels]);
  if (isPointwise(window)) return matMul({ a: pixels, b: weights, epilogue }, output, gpu);

  const rows = window.batch * window.outHeight * window.outWidth;
  const shape = { groups: 1, rows, columns: outChannels, height: heightFor(gpu, rows) };
  const [grid, depth] = [tileGrid(shape), texelsFor(inChannels)];
  const perPart = stepsPerPart(gpu, grid, taps, depth + 1);
  return (job) =>
    sumTiles(job, { ...shape, type: 'float32', parts: Math.ceil(taps / perPart) }, epilogue, {
      mode: { height: shape.height },
      // Both are dense, whether they were copied or not.
      buffers: {
        x: inWholeTexels(job, pixels, 'left').surface,
        filter: inWholeTexels(job, weights, 'right').surface,
      },
      args: { ...window, tiles: grid[1], depth, perPart },
    });
};
