// A texel of a transpose takes one lane from each of four texels. As a tile, four of them take all the lanes.
import { sizeFromShape } from '@isotensor/core/backend';
import { merged } from '@isotensor/kernels';
import { coordinatesOf, laneOf, LANES, pack } from '../texels/source';
import { dot } from './repack';
import type { Schedule } from './schedule';
import { tileKernel } from './tile-kernel';

/** A smaller one gains less than its second draw costs. */
const MIN_SIZE = 2 ** 16;

interface Sizes {
  /** [...batch, tiles, quads], but for the first. */
  innerSizes: readonly number[];
  /** These count texels. */
  offset: number;
  strides: readonly number[];
  columnStride: number;
}

const turnSquares = tileKernel<object, 'x', Sizes>('transposeTiles', ({ buffers: { x }, args }, fragment) => {
  const corner = dot(coordinatesOf(fragment, args.innerSizes), args.strides, args.offset);
  const columns = LANES.map((column) => x.texel(args.columnStride.mulAdd(column, corner)).bitsAs('int32'));
  return LANES.map((row) => pack(columns.map((column) => laneOf(column, row))));
});

/** For matrices whose columns are whole texels of the source. */
export const copy: Schedule<'copy'> = (problem, _, gpu) => {
  if (sizeFromShape(problem.source.shape) < MIN_SIZE || gpu.maxLayers < 4) return undefined;
  const [{ dataId, shape, strides, offset }] = merged([problem.source]);
  const [batch, [rows, columns]] = [shape.slice(0, -2), shape.slice(-2)];
  const others = strides.toSpliced(-2, 1);
  if (strides.at(-2) !== 1 || [rows, columns, offset, ...others].some((count) => count % 4 !== 0))
    return undefined;
  const columnStride = strides[batch.length + 1] / 4;
  const tiling = { type: 'int32', groups: sizeFromShape(batch), rows, columns, height: 4, parts: 1 } as const;
  return (job) =>
    turnSquares(
      job,
      tiling,
      { activation: 'linear' },
      {
        mode: {},
        buffers: { x: job.bind(dataId) },
        args: {
          innerSizes: [...batch, rows / 4, columns / 4].slice(1),
          offset: offset / 4,
          strides: [...others.slice(0, -1).map((stride) => stride / 4), 1, 4 * columnStride],
          columnStride,
        },
      },
    );
};
