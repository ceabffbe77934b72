import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Rank } from '../../tensor/rank';
import type { Shape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import type { PerAxis } from '../arguments';
import { movesData } from '../lowering';
import { pad } from './pad';

/** One number for each axis. A lone number is for the first axis, and the axes left out get `rest`. */
function forEachAxis(name: string, given: PerAxis, shape: Shape, rest: number): number[] {
  const list = typeof given === 'number' ? [given] : given;
  if (list.length > shape.length) fail(`${name} [${list}] has more axes than shape [${shape}]`);
  return shape.map((_, axis) => list[axis] ?? rest);
}

/** Where a slice begins along each axis. */
export function sliceOrigin(shape: Shape, begin: PerAxis): number[] {
  return forEachAxis('begin', begin, shape, 0);
}

/** A box of elements. */
export const Slice = defineOp({
  name: 'Slice',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { begin: attr.intOrInts().atLeast(0), size: attr.intOrInts().atLeast(-1).default([]) },
  infer({ x }, { begin, size }) {
    const origin = sliceOrigin(x.shape, begin);
    const shape = forEachAxis('size', size, x.shape, -1).map((length, axis) => {
      const room = x.shape[axis] - origin[axis];
      if (room < 0 || length > room)
        fail(`begin [${begin}] and size [${size}] reach past shape [${x.shape}]`);
      return length < 0 ? room : length;
    });
    return { shape, dtype: x.dtype };
  },
  gradient: { x: (dy, { x }, { begin }): Tensor => unslice(dy, sliceOrigin(x.shape, begin), x.shape) },
  ...movesData('x'),
});

/** Zeros of `shape`, with `box` laid in from `origin`. */
export function unslice(box: Tensor, origin: readonly number[], shape: Shape): Tensor {
  return pad(
    box,
    origin.map((start, axis) => [start, shape[axis] - start - box.shape[axis]]),
  );
}

/**
 * The box of `size` elements that starts at `begin`. A size of -1 reaches to the end of its axis, and axes
 * that are left out are taken whole.
 * @example slice([[1, 2, 3], [4, 5, 6]], [0, 1], [1, -1]).print(); // [[2, 3]]
 */
export const slice = publicOp(
  'slice',
  <R extends Rank, T extends Tensor<R>>(x: TensorInput<T>, begin: PerAxis, size?: PerAxis): T =>
    Slice.call({ x: toTensor(x, 'x') }, { begin, size }) as T,
);

/** The elements from `start` along one axis, and all along the others. */
export function sliceAlong(x: Tensor, axis: number, start: number, length: number): Tensor {
  return slice(
    x,
    x.shape.map((_, i) => (i === axis ? start : 0)),
    x.shape.with(axis, length),
  );
}
