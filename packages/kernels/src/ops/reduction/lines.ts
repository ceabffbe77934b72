// Kernels that work along one axis. Their coordinates are [line, position, ...lane]: see `layout`.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Shape, sizeFromShape } from '@isotensor/core/backend';
import { restrided, type View, viewOf } from '../../portable';
import type { Lines } from '../../schedules';

/** `x` as lines along an axis, which may be counted from either end. */
export function linesAlong(x: Tensor, axis: number): Lines {
  const at = axis < 0 ? axis + x.rank : axis;
  const [outer, inner] = [sizeFromShape(x.shape.slice(0, at)), sizeFromShape(x.shape.slice(at + 1))];
  return { x, outer, length: x.shape[at], inner };
}

export interface Layout {
  /** The grid of a kernel that gives some values for each line. */
  readonly grid: Shape;
  /** A tensor that has `length` elements for each line, in that grid's coordinates. */
  view(x: Tensor, length: number): View;
}

/** For `count` values a line. The last axis of the grid, which runs in parallel, is never an idle one. */
export function layout({ outer, inner }: Lines, count: number): Layout {
  if (inner !== 1) return { grid: [outer, count, inner], view: (x, n) => viewOf(x, [outer, n, inner]) };
  if (count !== 1) return { grid: [outer, count], view: (x, n) => viewOf(x, [outer, n]) };
  return { grid: [1, 1, outer], view: (x, n) => restrided(viewOf(x), [1, n, outer], [0, 1, n]) };
}

/** A tensor of `count` values for each line. */
export function perLine({ outer, inner }: Lines, count: number, dtype: TensorSpec['dtype']): TensorSpec {
  return { shape: [outer, count, inner], dtype };
}
