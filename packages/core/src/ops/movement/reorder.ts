import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { resolveAxes } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { checkFlag } from '../arguments';
import { conj } from '../complex';
import { movesData } from '../lowering';

/** The axes in another order. */
export const Transpose = defineOp({
  name: 'Transpose',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { perm: attr.ints() },
  infer({ x: { shape, dtype } }, { perm }) {
    if (perm.length !== shape.length || shape.some((_, axis) => !perm.includes(axis))) {
      fail(`perm must name each axis of shape [${shape}] once, but is [${perm}]`);
    }
    return { shape: perm.map((axis) => shape[axis]), dtype };
  },
  gradient: {
    x: (dy, _, { perm }): Tensor =>
      transpose(
        dy,
        perm.map((_, axis) => perm.indexOf(axis)),
      ),
  },
  ...movesData('x'),
});

/**
 * Reorders the axes: axis `i` of the result is axis `perm[i]` of `x`. Without `perm` their order is reversed.
 * `conjugate` also conjugates complex numbers.
 * @example transpose([[1, 2], [3, 4]]).print(); // [[1, 3], [2, 4]]
 */
export const transpose = publicOp(
  'transpose',
  <T extends Tensor>(x: TensorInput<T>, perm?: readonly number[], conjugate?: boolean): T => {
    const input = toTensor(x, 'x');
    checkFlag('conjugate', conjugate);
    const y = Transpose.call({ x: input }, { perm: perm ?? [...input.shape.keys()].reverse() });
    return (conjugate && y.dtype === 'complex64' ? conj(y) : y) as T;
  },
);

/** The elements in the opposite order along some axes. */
export const Reverse = defineOp({
  name: 'Reverse',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { dims: attr.intOrInts().optional() },
  infer({ x }, { dims }) {
    resolveAxes(dims, x.shape.length);
    return x;
  },
  gradient: { x: (dy, _, { dims }): Tensor => reverse(dy, dims) },
  ...movesData('x'),
});

/**
 * Reverses the elements along the given axes, or along all of them.
 * @example reverse([[1, 2], [3, 4]], 1).print(); // [[2, 1], [4, 3]]
 */
export const reverse = publicOp(
  'reverse',
  <T extends Tensor>(x: TensorInput<T>, axis?: number | readonly number[]): T =>
    Reverse.call({ x: toTensor(x, 'x') }, { dims: axis }) as T,
);
