// Joining and cutting. Whatever the axis, each piece is a range of the columns of a matrix.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Shape, sizeFromShape, view } from '@isotensor/core/backend';
import { Concat, Pack, SplitV, Unpack } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { sliced, viewOf } from '../../portable';
import { assemble } from './assemble';
import { materialized } from './copy';

/** The rows of that matrix are the axes before `axis`, which may count from the back. */
function rowCount(shape: Shape, axis: number): number {
  return sizeFromShape(shape.slice(0, axis)) || 1;
}

function join({ xs }: { xs: Tensor[] }, { axis }: { axis: number }, output: TensorSpec): Tensor {
  const present = xs.filter(({ size }) => size > 0);
  if (present.length <= 1) return view(present[0] ?? xs[0], output.shape);
  const rows = rowCount(output.shape, axis);
  let columns = 0;
  const pieces = present.map((x) => {
    const piece = { source: viewOf(x, [rows, x.size / rows]), origin: [0, columns] };
    columns += x.size / rows;
    return piece;
  });
  return assemble({ grid: [rows, columns], pieces, fill: 0 }, output);
}

function cut(x: Tensor, axis: number, outputs: readonly TensorSpec[]): Tensor[] {
  const rows = rowCount(x.shape, axis);
  const matrix = viewOf(x, [rows, x.size / rows]);
  let start = 0;
  return outputs.map((output) => {
    const columns = sizeFromShape(output.shape) / rows;
    const piece = sliced(matrix, [0, start], [rows, columns]);
    start += columns;
    return materialized(x, piece, output);
  });
}

defineKernel(Concat, join);
defineKernel(Pack, join);
defineKernel(SplitV, ({ x }, { axis }, outputs) => cut(x, axis, outputs));
defineKernel(Unpack, ({ value }, { axis }, outputs) => cut(value, axis, outputs));
