// Products read whole texels. An operand whose rows are not whole texels is first copied into ones that are.
import { sizeFromShape, stridesOf } from '@isotensor/core/backend';
import { type Int, select, type View } from '@isotensor/kernels';
import type { Job, Surface } from '../job';
import { texelKernel } from '../texels/kernel';
import { coordinatesOf, ramp, texelsFor } from '../texels/source';

/** A stack of matrices. The offset and the strides count texels, and a row's texels follow each other. */
export interface Matrices {
  readonly surface: Surface;
  readonly offset: number;
  /** Those of the stack's axes, and last that of a row. */
  readonly strides: readonly number[];
}

export const dot = (coordinates: readonly Int[], strides: readonly Int[], offset: Int): Int =>
  coordinates.reduce((sum, coordinate, axis) => coordinate.mulAdd(strides[axis], sum), offset);

interface Padding {
  innerSizes: readonly number[];
  offset: number;
  strides: readonly number[];
  rows: number;
  columns: number;
}

const padWithZeros = texelKernel<null, 'x', Padding>('repack', ({ buffers: { x }, args }, fragment) => {
  const at = coordinatesOf(fragment, args.innerSizes);
  const [row, quad] = at.slice(-2);
  const columns = ramp(quad.shl(2));
  const elements = x.gather(dot(at.with(-1, columns), args.strides, args.offset));
  return [select(columns.lt(args.columns).and(row.lt(args.rows)), elements, 0)];
});

/** The left operand of a product is read a row at a time. The right one, mostly weights, four rows at a time. */
export function inWholeTexels(job: Job, view: View, side: 'left' | 'right'): Matrices {
  const { dataId, shape, offset } = view;
  const x = job.bind(dataId);
  const [rows, columns] = shape.slice(-2);
  const strides = view.strides.map((stride, axis) => (shape[axis] === 1 ? 0 : stride));
  const paddedRows = side === 'right' ? 4 * texelsFor(rows) : rows;
  const outer = strides.slice(0, -1);
  if (strides.at(-1) === 1 && rows === paddedRows && [offset, columns, ...outer].every((n) => n % 4 === 0))
    return { surface: x, offset: offset / 4, strides: outer.map((stride) => stride / 4) };

  // A matrix that the stack repeats is copied once.
  const stack = shape.slice(0, -2).map((size, axis) => (strides[axis] === 0 ? 1 : size));
  const grid = [...stack, paddedRows, texelsFor(columns)];
  const args = { innerSizes: grid.slice(1), offset, strides, rows, columns };
  const texels = sizeFromShape(grid);
  const surface = { texels, layers: 1, layout: side === 'right' ? JSON.stringify([grid, args]) : undefined };
  padWithZeros(job, surface, texels, { mode: null, buffers: { x }, args });
  return {
    surface,
    offset: 0,
    strides: stridesOf(grid)
      .slice(0, -1)
      .map((stride, axis) => (grid[axis] === 1 ? 0 : stride)),
  };
}
