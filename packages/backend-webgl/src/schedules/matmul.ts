import { sizeFromShape } from '@isotensor/core/backend';
import { loop, merged, restrided, type View } from '@isotensor/kernels';
import { coordinatesOf, texelsFor } from '../texels/source';
import { dot, inWholeTexels } from './repack';
import type { Schedule } from './schedule';
import { tileKernel } from './tile-kernel';
import { addProducts, heightFor, stepsPerPart, type SumType, tileGrid, zeroTile } from './tiles';

interface Sizes {
  /** [...batch, tiles, quads] */
  grid: readonly number[];
  rows: number;
  steps: number;
  perPart: number;
  aOffset: number;
  aStrides: readonly number[];
  bOffset: number;
  bStrides: readonly number[];
}

const sumTiles = tileKernel<{ type: SumType; height: number }, 'a' | 'b', Sizes>(
  'matMulTiles',
  ({ mode: { type, height }, buffers: { a, b }, args }, fragment) => {
    const [part, ...at] = coordinatesOf(fragment, args.grid);
    const [batch, [tile, quad]] = [at.slice(0, -2), at.slice(-2)];
    const [aStride, bStride] = [args.aStrides[batch.length], args.bStrides[batch.length]];
    const [aStart, bStart] = [
      dot(batch, args.aStrides, args.aOffset),
      dot(batch, args.bStrides, args.bOffset),
    ];
    const sums = zeroTile(type, height);
    const rowStarts = sums.map((_, row) =>
      tile.mulAdd(height, row).min(args.rows.sub(1)).mulAdd(aStride, aStart),
    );
    const [blockStride, columnStarts] = [
      bStride.shl(2),
      [0, 1, 2, 3].map((k) => bStride.mulAdd(k, bStart.add(quad))),
    ];
    const from = part.mul(args.perPart);
    loop({ from, to: from.add(args.perPart).min(args.steps) }, (step) => {
      const block = step.mul(blockStride);
      addProducts(
        sums,
        (row) => a.texel(rowStarts[row].add(step)),
        (k) => b.texel(columnStarts[k].add(block)),
      );
    });
    return sums.map((sum) => sum.get());
  },
);

/** The same stacks of matrices, with as few axes as serve both. One is always left. */
function withMergedBatch(views: readonly View[]): View[] {
  const stacks = merged(
    views.map((view) => restrided(view, view.shape.slice(0, -2), view.strides.slice(0, -2))),
  );
  return views.map((view, i) =>
    restrided(
      view,
      [...stacks[i].shape, ...view.shape.slice(-2)],
      [...stacks[i].strides, ...view.strides.slice(-2)],
    ),
  );
}

export const matMul: Schedule<'matMul'> = (problem, output, gpu) => {
  const [left, right] = withMergedBatch([problem.a, problem.b]);
  const [batch, [rows, depth]] = [left.shape.slice(0, -2), left.shape.slice(-2)];
  if (depth === 0) return undefined;
  const height = heightFor(gpu, rows);
  const shape = { groups: sizeFromShape(batch), rows, columns: right.shape[batch.length + 1], height };
  const [grid, steps] = [tileGrid(shape), texelsFor(depth)];
  const perPart = stepsPerPart(gpu, grid, steps);
  const type = output.dtype as SumType;
  return (job) => {
    const [a, b] = [inWholeTexels(job, left, 'left'), inWholeTexels(job, right, 'right')];
    sumTiles(job, { ...shape, type, parts: Math.ceil(steps / perPart) }, problem.epilogue, {
      mode: { type, height },
      buffers: { a: a.surface, b: b.surface },
      args: {
        ...{ grid: [...batch, ...grid.slice(1)], rows, steps, perPart },
        ...{ aOffset: a.offset, aStrides: a.strides, bOffset: b.offset, bStrides: b.strides },
      },
    });
  };
};
