// A convolution as a product whose left operand is never made: a row of it is read from the image, tap by tap.
import type { Tensor, TensorSpec } from '@isotensor/core';
import {
  type Bool,
  type Convolution,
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
import type { Texture } from '../gl/textures';
import { texelKernel } from '../texels/kernel';
import { coordinatesOf, following, LANES, texelsFor } from '../texels/source';
import { matMul } from './matmul';
import { inWholeTexels } from './repack';
import { addProducts, heightFor, solveInTiles, stepsPerPart, tileGrid, zeroTile } from './tiles';
import { withScratch, type Workshop } from './workshop';

/** Padding is read like any texel, and then cleared. That is cheaper than a branch. */
export const maskOf = (isInside: Bool): Uint => select(isInside, uint(-1), 0);
export const masked = (texel: Float, mask: Uint): Float => texel.bitsAs('uint32').and(mask).bitsAs('float32');

type Sizes = Window & { tiles: number; quads: number; depth: number; perPart: number };

const sumTiles = texelKernel<number, { x: Texture; filter: Texture }, Sizes>(
  'conv2dTiles',
  ({ mode: height, buffers: { x, filter }, args }, fragment) => {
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

export function conv2d(
  shop: Workshop,
  { x, filter, window, epilogue }: Convolution,
  output: TensorSpec,
): Tensor | undefined {
  if (x.size === 0 || filter.size === 0) return undefined;
  const { inChannels, outChannels } = window;
  const taps = window.filterHeight * window.filterWidth;
  const pixels = viewOf(x, [1, x.size / inChannels, inChannels]);
  const weights = viewOf(filter, [taps, inChannels, outChannels]);
  if (isPointwise(window)) return matMul(shop, { a: pixels, b: weights, epilogue }, output);

  const rows = window.batch * window.outHeight * window.outWidth;
  const shape = { groups: 1, rows, columns: outChannels, height: heightFor(shop, rows) };
  const [grid, depth] = [tileGrid(shape), texelsFor(inChannels)];
  const perPart = stepsPerPart(shop, grid, taps, depth + 1);
  return withScratch(shop, (keep) => {
    // Both are dense, whether they were copied or not.
    const buffers = {
      x: inWholeTexels(shop, keep, pixels, 'left').texture,
      filter: inWholeTexels(shop, keep, weights, 'right').texture,
    };
    const args = { ...window, tiles: grid[1], quads: grid[2], depth, perPart };
    const tiling = { ...shape, parts: Math.ceil(taps / perPart) };
    return solveInTiles(shop, keep, tiling, epilogue, output, (target, fragments) =>
      sumTiles(shop.gpu, target, fragments, { mode: shape.height, buffers, args }),
    );
  });
}
