import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import type { AttrValues } from '../../definition/types';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { type Shape, sizeFromShape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { movesData } from '../lowering';
import { reshape } from '../views';
import { pad } from './pad';
import { reverse } from './reorder';
import { sliceAlong, unslice } from './slice';

const mask = attr
  .int()
  .atLeast(0)
  .lessThan(2 ** 32)
  .default(0);
const attrs = {
  begin: attr.ints(),
  end: attr.ints(),
  strides: attr.ints().default([]),
  beginMask: mask,
  endMask: mask,
  ellipsisMask: mask,
  newAxisMask: mask,
  shrinkAxisMask: mask,
};

/** What is read along each axis of the input, and the shape that the result is given. */
export interface StridedBox {
  readonly origin: number[];
  readonly steps: number[];
  readonly sizes: number[];
  readonly shape: number[];
}

/** Works out a subscript as NumPy would. Entry `i` of it has bit `i` of each mask. */
export function stridedBox(input: Shape, subscript: AttrValues<typeof attrs>): StridedBox {
  const { begin, end, strides, beginMask, endMask, ellipsisMask, newAxisMask, shrinkAxisMask } = subscript;
  if (end.length !== begin.length || (strides.length > 0 && strides.length !== begin.length)) {
    fail(`begin [${begin}], end [${end}] and strides [${strides}] must have one length`);
  }
  if (ellipsisMask & (ellipsisMask - 1)) fail(`ellipsisMask may have one bit set, but is ${ellipsisMask}`);
  const unnamed = input.length - begin.filter((_, i) => !(((ellipsisMask | newAxisMask) >> i) & 1)).length;
  if (unnamed < 0) fail(`begin [${begin}] has more axes than shape [${input}]`);

  const box: StridedBox = { origin: [], steps: [], sizes: [], shape: [] };
  const take = (start: number, step: number, size: number): number => {
    // Without two elements there is no step, and a huge one would overflow in a kernel.
    box.origin.push(size > 0 ? start : 0);
    box.steps.push(size > 1 ? step : 1);
    box.sizes.push(size);
    return size;
  };
  const takeWhole = (count: number): void => {
    for (const size of input.slice(box.sizes.length, box.sizes.length + count))
      box.shape.push(take(0, 1, size));
  };

  begin.forEach((first, i) => {
    const has = (bits: number): boolean => ((bits >> i) & 1) === 1;
    const [length, step] = [input[box.sizes.length], strides[i] ?? 1];
    if (has(ellipsisMask)) takeWhole(unnamed);
    else if (has(newAxisMask)) box.shape.push(1);
    else if (step === 0) fail(`strides must not be 0, but are [${strides}]`);
    else if (has(shrinkAxisMask)) {
      if (first < -length || first >= length)
        fail(`begin[${i}] must be in [${-length}, ${length}), but is ${first}`);
      take(first < 0 ? first + length : first, 1, 1);
    } else {
      const [low, high] = step > 0 ? [0, length] : [-1, length - 1];
      const bound = (index: number): number =>
        Math.min(Math.max(index < 0 ? index + length : index, low), high);
      const start = bound(has(beginMask) ? -step * Infinity : first);
      const stop = bound(has(endMask) ? step * Infinity : end[i]);
      box.shape.push(take(start, step, Math.max(Math.ceil((stop - start) / step), 0)));
    }
  });
  takeWhole(input.length);
  return box;
}

/** Puts `step - 1` zeros between neighbours along an axis. */
function spread(x: Tensor, axis: number, step: number): Tensor {
  const { shape } = x;
  const rows = reshape(x, [sizeFromShape(shape.slice(0, axis + 1)), 1, sizeFromShape(shape.slice(axis + 1))]);
  const spaced = reshape(
    pad(rows, [
      [0, 0],
      [0, step - 1],
      [0, 0],
    ]),
    shape.with(axis, shape[axis] * step),
  );
  return sliceAlong(spaced, axis, 0, (shape[axis] - 1) * step + 1);
}

/** The elements that a subscript of ranges with steps picks. */
export const StridedSlice = defineOp({
  name: 'StridedSlice',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs,
  infer: ({ x }, subscript) => ({ shape: stridedBox(x.shape, subscript).shape, dtype: x.dtype }),
  gradient: {
    x(dy, { x }, subscript): Tensor {
      const { origin, steps, sizes } = stridedBox(x.shape, subscript);
      const forwards = reverse(
        reshape(dy, sizes),
        [...steps.keys()].filter((axis) => steps[axis] < 0),
      );
      const box = steps.reduce<Tensor>(
        (dense, step, axis) => (Math.abs(step) > 1 ? spread(dense, axis, Math.abs(step)) : dense),
        forwards,
      );
      const corner = origin.map((start, axis) => (steps[axis] < 0 ? start + 1 - box.shape[axis] : start));
      return unslice(box, corner, x.shape);
    },
  },
  ...movesData('x'),
});

/**
 * NumPy's `x[begin[0]:end[0]:strides[0], …]`. Negative positions count from the end, and a negative stride runs
 * backwards. Bit `i` of a mask changes entry `i`: `beginMask` and `endMask` leave that bound open,
 * `ellipsisMask` makes it `...`, `newAxisMask` a new axis of size 1, and `shrinkAxisMask` the index `begin[i]`.
 * @example stridedSlice([1, 2, 3, 4, 5], [4], [0], [-2]).print(); // [5, 3]
 */
export const stridedSlice = publicOp(
  'stridedSlice',
  (
    x: TensorInput,
    begin: readonly number[],
    end: readonly number[],
    strides?: readonly number[],
    beginMask?: number,
    endMask?: number,
    ellipsisMask?: number,
    newAxisMask?: number,
    shrinkAxisMask?: number,
  ): Tensor =>
    StridedSlice.call(
      { x: toTensor(x, 'x') },
      { begin, end, strides, beginMask, endMask, ellipsisMask, newAxisMask, shrinkAxisMask },
    ),
);
