import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { loop, merged, type Problems, restrided, type View } from '@isotensor/kernels';
import type { Texture } from '../gl/textures';
import { texelKernel } from '../texels/kernel';
import { coordinatesOf, texelsFor } from '../texels/source';
import { dot, inWholeTexels } from './repack';
import {
  addProducts,
  heightFor,
  solveInTiles,
  stepsPerPart,
  type SumType,
  tileGrid,
  zeroTile,
} from './tiles';
import { withScratch, type Workshop } from './workshop';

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

const sumTiles = texelKernel<{ type: SumType; height: number }, { a: Texture; b: Texture }, Sizes>(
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

export function matMul(shop: Workshop, problem: Problems['matMul'], output: TensorSpec): Tensor | undefined {
  const [left, right] = withMergedBatch([problem.a, problem.b]);
  const [batch, [rows, depth]] = [left.shape.slice(0, -2), left.shape.slice(-2)];
  if (depth === 0) return undefined;
  const height = heightFor(shop, rows);
  const shape = { groups: sizeFromShape(batch), rows, columns: right.shape[batch.length + 1], height };
  const [grid, steps] = [tileGrid(shape), texelsFor(depth)];
  const perPart = stepsPerPart(shop, grid, steps);
  const tiling = { ...shape, parts: Math.ceil(steps / perPart) };
  return withScratch(shop, (keep) => {
    const [a, b] = [inWholeTexels(shop, keep, left, 'left'), inWholeTexels(shop, keep, right, 'right')];
    return solveInTiles(shop, keep, tiling, problem.epilogue, output, (target, fragments) =>
      sumTiles(shop.gpu, target, fragments, {
        mode: { type: output.dtype as SumType, height },
        buffers: { a: a.texture, b: b.texture },
        args: {
          ...{ grid: [...batch, ...grid.slice(1)], rows, steps, perPart },
          ...{ aOffset: a.offset, aStrides: a.strides, bOffset: b.offset, bStrides: b.strides },
        },
      }),
    );
  });
}
