// A tile is neighbours in a row of the image, which share the filter and most of their pixels.
import { bufferOf } from '@isotensor/core/backend';
import { inRange, loop, type Value, type Window } from '@isotensor/kernels';
import { coordinatesOf } from '../texels/source';
import { masked, maskOf } from './convolution';
import type { Schedule } from './schedule';
import { tileKernel } from './tile-kernel';
import { tileGrid, type Tiling, zeroTile } from './tiles';

/** A row of the filter is unrolled, so each of these widths is a shader of its own for each stride. */
const WIDTHS = [3, 5, 7];
const MAX_STRIDE = 2;

interface Mode {
  height: number;
  width: number;
  stride: number;
}

const sumTiles = tileKernel<Mode, 'x' | 'filter', Window & { tiles: number }>(
  'depthwiseTiles',
  ({ mode: { height, width, stride }, buffers: { x, filter }, args }, fragment) => {
    const { inHeight, inWidth, quads } = args;
    const [item, row, tile, quad] = coordinatesOf(fragment, [args.outHeight, args.tiles, quads]);
    const [top, left] = [row.mul(args.strideY).sub(args.padTop), tile.mul(height * stride).sub(args.padLeft)];
    const span = Array.from({ length: (height - 1) * stride + width }, (_, i) => i);
    const columnMasks = span.map((i) => maskOf(inRange(left.add(i), inWidth)));
    const sums = zeroTile('float32', height);

    loop(args.filterHeight, (tapY) => {
      const y = tapY.mulAdd(args.dilationY, top);
      const rowMask = maskOf(inRange(y, inHeight));
      let weight = tapY.mul(width).mulAdd(quads, quad);
      const weights = span
        .slice(0, width)
        .map((i) => filter.texel(i > 0 ? (weight = weight.add(quads)) : weight));
      const totals: Value[] = sums.map((sum) => sum.get());
      let index = item.mulAdd(inHeight, y).mulAdd(inWidth, left).mulAdd(quads, quad);
      for (const i of span) {
        const pixel: Value = masked(x.texel(index), columnMasks[i].and(rowMask));
        totals.forEach((total, place) => {
          const factor = weights[i - place * stride];
          if (factor) totals[place] = pixel.mulAdd(factor, total);
        });
        index = index.add(quads);
      }
      sums.forEach((sum, place) => sum.set(totals[place]));
    });
    return sums.map((sum) => sum.get());
  },
);

/** What it leaves, the portable kernel does a texel at a time if the channels are whole texels. */
export const depthwiseConv2d: Schedule<'depthwiseConv2d'> = ({ x, filter, window, epilogue }, _, gpu) => {
  const { inChannels, outChannels, outWidth, filterWidth: width, strideX: stride } = window;
  const isUsual = WIDTHS.includes(width) && stride <= MAX_STRIDE && window.dilationX === 1;
  const height = gpu.maxLayers;
  if (height === 1) return undefined;
  if (!isUsual || inChannels !== outChannels || inChannels % 4 !== 0 || 2 * outWidth < height)
    return undefined;
  const tiling: Tiling = {
    type: 'float32',
    groups: window.batch * window.outHeight,
    rows: outWidth,
    columns: outChannels,
    height,
    parts: 1,
  };
  return (job) =>
    sumTiles(job, tiling, epilogue, {
      mode: { height, width, stride },
      buffers: { x: job.bind(bufferOf(x)), filter: job.bind(bufferOf(filter)) },
      args: { ...window, tiles: tileGrid(tiling)[1] },
    });
};
