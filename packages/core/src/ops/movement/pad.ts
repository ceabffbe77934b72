import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Shape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { complex, imag, real } from '../complex';
import { add } from '../elementwise';
import { byNumber, movesData } from '../lowering';
import { reverse } from './reorder';
import { slice, sliceAlong, unslice } from './slice';

/** How much goes before and after each axis. */
export type Paddings = readonly (readonly number[])[];

function paddedShape(shape: Shape, paddings: Paddings): Shape {
  if (paddings.length !== shape.length) {
    fail(`paddings must have a pair for each axis of shape [${shape}], but has ${paddings.length}`);
  }
  return paddings.map(([before, after], axis) => before + shape[axis] + after);
}

/** A tensor with a border of one value. */
export const PadV2 = defineOp({
  name: 'PadV2',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { paddings: attr.intPairs().atLeast(0), constantValue: attr.float().default(0) },
  infer({ x: { shape, dtype } }, { paddings, constantValue }) {
    if (dtype === 'string' && constantValue !== 0) fail(`strings cannot be padded with ${constantValue}`);
    return { shape: paddedShape(shape, paddings), dtype };
  },
  gradient: {
    x: (dy, { x }, { paddings }): Tensor =>
      slice(
        dy,
        paddings.map(([before]) => before),
        x.shape,
      ),
  },
  complex: ({ x }, { paddings, constantValue }): Tensor =>
    complex(pad(real(x), paddings, constantValue), pad(imag(x), paddings)),
  string: byNumber('x'),
});

/**
 * Puts `paddings[i]`, a pair of counts, of `constantValue` before and after axis `i`. Strings are padded with
 * empty ones.
 * @example pad([1, 2], [[1, 2]]).print(); // [0, 1, 2, 0, 0]
 */
export const pad = publicOp(
  'pad',
  <T extends Tensor>(x: TensorInput<T>, paddings: Paddings, constantValue?: number): T =>
    PadV2.call({ x: toTensor(x, 'x') }, { paddings, constantValue }) as T,
);

/** Adds the borders along one axis back onto the elements that they mirror. */
function foldBorders(dy: Tensor, axis: number, [before, after]: readonly number[], skipped: number): Tensor {
  const length = dy.shape[axis] - before - after;
  let folded = sliceAlong(dy, axis, before, length);
  const borders = [
    { start: 0, width: before, mirrors: skipped },
    { start: before + length, width: after, mirrors: length - skipped - after },
  ];
  for (const { start, width, mirrors } of borders) {
    if (width === 0) continue;
    const origin = dy.shape.map((_, i) => (i === axis ? mirrors : 0));
    folded = add(folded, unslice(reverse(sliceAlong(dy, axis, start, width), axis), origin, folded.shape));
  }
  return folded;
}

/** A tensor with a border that mirrors it. */
export const MirrorPad = defineOp({
  name: 'MirrorPad',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { paddings: attr.intPairs().atLeast(0), mode: attr.oneOf(['reflect', 'symmetric']) },
  infer({ x }, { paddings, mode }) {
    const shape = paddedShape(x.shape, paddings);
    paddings.forEach((pair, axis) => {
      const most = Math.max(x.shape[axis] - Number(mode === 'reflect'), 0);
      if (Math.max(...pair) > most)
        fail(`the paddings of axis ${axis} must be at most ${most}, but are [${pair}]`);
    });
    return { shape, dtype: x.dtype };
  },
  gradient: {
    x: (dy, _, { paddings, mode }): Tensor =>
      paddings.reduce<Tensor>(
        (rest, pair, axis) => foldBorders(rest, axis, pair, Number(mode === 'reflect')),
        dy,
      ),
  },
  ...movesData('x'),
});

/**
 * Pads with the mirror image of the tensor. `symmetric` repeats the element at the edge, and `reflect` does not.
 * @example mirrorPad([1, 2, 3], [[2, 1]], 'reflect').print(); // [3, 2, 1, 2, 3, 2]
 */
export const mirrorPad = publicOp(
  'mirrorPad',
  <T extends Tensor>(x: TensorInput<T>, paddings: Paddings, mode: 'reflect' | 'symmetric'): T =>
    MirrorPad.call({ x: toTensor(x, 'x') }, { paddings, mode }) as T,
);
