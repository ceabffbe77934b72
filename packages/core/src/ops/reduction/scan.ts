import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { resolveAxis } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import { asFloat, countingBools } from '../data-types';
import { perPlane } from '../lowering';
import { complexCumprod, cumprodGradient } from './composed-products';

const scan = {
  inputs: { x: slot.numeric },
  outputs: oneOutput,
  attrs: {
    axis: attr.int().default(0),
    exclusive: attr.bool().default(false),
    reverse: attr.bool().default(false),
  },
  infer({ x: { shape, dtype } }: { x: TensorSpec }, { axis }: { axis: number }): TensorSpec {
    resolveAxis(axis, shape.length);
    return { shape, dtype: countingBools(dtype) };
  },
};

/** The running sums along an axis. */
export const Cumsum = defineOp({
  ...scan,
  name: 'Cumsum',
  complex: perPlane('x'),
  gradient: { x: (dy, _, { axis, exclusive, reverse }): Tensor => cumsum(dy, axis, exclusive, !reverse) },
});

/**
 * The running sums along an axis. With `exclusive` each leaves its own element out, and with `reverse` they
 * run from the end.
 * @example cumsum([1, 2, 3]).print(); // [1, 3, 6]
 */
export const cumsum = publicOp(
  'cumsum',
  <T extends Tensor>(x: TensorInput, axis = 0, exclusive = false, reverse = false): T =>
    Cumsum.call({ x: toTensor(x, 'x') }, { axis, exclusive, reverse }) as T,
);

/** The running products along an axis. */
export const Cumprod = defineOp({
  ...scan,
  name: 'Cumprod',
  complex: ({ x }, { axis, exclusive, reverse }): Tensor =>
    complexCumprod(x, resolveAxis(axis, x.rank), exclusive, reverse),
  gradient: {
    x: (dy, { x }, { axis, exclusive, reverse }): Tensor =>
      cumprodGradient(dy, asFloat(x), resolveAxis(axis, x.rank), exclusive, reverse),
  },
});

/**
 * The running products along an axis, with the options of `cumsum`.
 * @example cumprod([2, 3, 4], 0, true).print(); // [1, 2, 6]
 */
export const cumprod = publicOp(
  'cumprod',
  <T extends Tensor>(x: TensorInput, axis = 0, exclusive = false, reverse = false): T =>
    Cumprod.call({ x: toTensor(x, 'x') }, { axis, exclusive, reverse }) as T,
);
