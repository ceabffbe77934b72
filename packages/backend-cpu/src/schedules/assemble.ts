import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Shape, sizeFromShape } from '@isotensor/core/backend';
import { type Problems, sliced, type View, viewOf } from '@isotensor/kernels';
import { uninitialized } from '../memory/buffer';
import { copyInto, fillView } from './blit';

/** Concatenation and padding: each piece is written straight to its place. */
export function assemble({ grid, pieces, fill }: Problems['assemble'], spec: TensorSpec): Tensor {
  const output = uninitialized(spec);
  const whole = viewOf(output, grid);
  const covered = pieces.reduce((total, { source }) => total + sizeFromShape(source.shape), 0);
  if (covered < output.size) {
    if (pieces.length === 1) fillAround(whole, pieces[0].origin, pieces[0].source.shape, fill);
    else fillView(whole, fill);
  }
  for (const { source, origin } of pieces) copyInto(sliced(whole, origin, source.shape), source);
  return output;
}

/** Fills the slabs on both sides of a box, one axis after another. */
function fillAround(whole: View, origin: readonly number[], box: Shape, value: number): void {
  const begin = whole.shape.map(() => 0);
  const shape = [...whole.shape];
  shape.forEach((size, axis) => {
    const end = origin[axis] + box[axis];
    if (origin[axis] > 0) fillView(sliced(whole, begin, shape.with(axis, origin[axis])), value);
    if (end < size) fillView(sliced(whole, begin.with(axis, end), shape.with(axis, size - end)), value);
    [begin[axis], shape[axis]] = [origin[axis], box[axis]];
  });
}
