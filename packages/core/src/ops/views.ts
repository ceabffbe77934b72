// Ops that share their input's buffer, whatever its dtype.
import { attr } from '../definition/attr';
import { defineOp } from '../definition/define-op';
import { oneOutput, slot } from '../definition/slots';
import { fail } from '../engine/errors';
import { publicOp } from '../engine/public-op';
import { type TensorInput, toTensor, view } from '../tensor/make';
import type { Rank, ShapeMap } from '../tensor/rank';
import { type Shape, sizeFromShape } from '../tensor/shape';
import type { Tensor } from '../tensor/tensor';

/** The same values. */
export const Identity = defineOp({
  name: 'Identity',
  inputs: { x: slot.any },
  outputs: oneOutput,
  infer: ({ x }) => x,
  decompose: ({ x }) => view(x),
  gradient: { x: (dy) => dy },
});

/**
 * A new tensor with the same values, which can be disposed on its own. Nothing is copied.
 * @example clone(tensor([1, 2])).print(); // [1, 2]
 */
export const clone = publicOp('clone', <T extends Tensor>(x: TensorInput<T>): T => {
  return Identity.call({ x: toTensor(x, 'x') }) as T;
});

/** Works out the one size that may be -1. */
export function resolveShape(from: Shape, to: Shape): Shape {
  const size = sizeFromShape(from);
  const unknown = to.indexOf(-1);
  if (unknown !== to.lastIndexOf(-1)) fail(`only one size may be -1, but the shape is [${to}]`);
  const shape = unknown < 0 ? to : to.with(unknown, size / -sizeFromShape(to));
  if (sizeFromShape(shape) !== size || !Number.isInteger(shape[unknown] ?? 0)) {
    fail(`the ${size} elements of shape [${from}] do not fit shape [${to}]`);
  }
  return shape;
}

/** The same values in another shape. */
export const Reshape = defineOp({
  name: 'Reshape',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { shape: attr.ints().atLeast(-1) },
  infer: ({ x }, { shape }) => ({ shape: resolveShape(x.shape, shape), dtype: x.dtype }),
  decompose: ({ x }, { shape }) => view(x, resolveShape(x.shape, shape)),
  gradient: { x: (dy, { x }): Tensor => reshape(dy, x.shape) },
});

/**
 * The same values in another shape. One size may be -1, and is then worked out. Nothing is copied.
 * @example reshape([1, 2, 3, 4], [2, -1]).print(); // [[1, 2], [3, 4]]
 */
export const reshape = publicOp(
  'reshape',
  <R extends Rank>(x: TensorInput, shape: Readonly<ShapeMap[R]>): Tensor<R> => {
    return Reshape.call({ x: toTensor(x, 'x') }, { shape }) as Tensor<R>;
  },
);
