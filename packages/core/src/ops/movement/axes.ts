import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { describeValue, fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { resolveAxes, resolveAxis, type Shape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { reshape } from '../views';

function withNewAxis(shape: Shape, axis: number): number[] {
  return shape.toSpliced(resolveAxis(axis, shape.length + 1), 0, 1);
}

/** The same values with one more axis, of size 1. */
const ExpandDims = defineOp({
  name: 'ExpandDims',
  inputs: { input: slot.any },
  outputs: oneOutput,
  attrs: { dim: attr.int().default(0) },
  infer: ({ input }, { dim }) => ({ shape: withNewAxis(input.shape, dim), dtype: input.dtype }),
  decompose: ({ input }, { dim }) => reshape(input, withNewAxis(input.shape, dim)),
});

/**
 * Inserts an axis of size 1. Nothing is copied.
 * @example expandDims([1, 2], 1).print(); // [[1], [2]]
 */
export const expandDims = publicOp(
  'expandDims',
  <T extends Tensor>(x: TensorInput, axis?: number): T =>
    ExpandDims.call({ input: toTensor(x, 'x') }, { dim: axis }) as T,
);

/**
 * Removes the given axes, which must have size 1, or else all axes of that size. Nothing is copied.
 * @example squeeze([[1], [2]]).print(); // [1, 2]
 */
export const squeeze = publicOp(
  'squeeze',
  <T extends Tensor>(x: TensorInput, axis?: number | readonly number[]): T => {
    const input = toTensor(x, 'x');
    const { shape } = input;
    const named = resolveAxes(axis ?? [], shape.length);
    for (const i of named) if (shape[i] !== 1) fail(`axis ${i} of shape [${shape}] must have size 1`);
    return reshape(
      input,
      shape.filter((size, i) => (named.length > 0 ? !named.includes(i) : size !== 1)),
    ) as T;
  },
);

/**
 * Throws unless the tensor has this shape, in which `null` stands for any size. The result is `x` itself.
 * @example ensureShape(zeros([2, 1]), [null, 1]).print(); // [[0], [0]]
 */
export const ensureShape = publicOp(
  'ensureShape',
  <T extends Tensor>(x: TensorInput<T>, shape: readonly (number | null)[]): T => {
    const input = toTensor(x, 'x');
    if (shape?.length !== input.rank || input.shape.some((size, axis) => size !== (shape[axis] ?? size))) {
      fail(`expected shape ${describeValue(shape)}, but found [${input.shape}]`);
    }
    input.throwIfDisposed();
    return input;
  },
);
