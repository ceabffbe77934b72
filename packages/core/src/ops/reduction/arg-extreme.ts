import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { reducedShape, resolveAxis, sizeFromShape } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';

const argExtreme = {
  inputs: { x: slot.real },
  outputs: oneOutput,
  attrs: { axis: attr.int().default(0) },
  infer({ x }: { x: TensorSpec }, { axis }: { axis: number }): TensorSpec {
    const shape = reducedShape(x.shape, [resolveAxis(axis, x.shape.length)], false);
    if (x.shape.at(axis) === 0 && sizeFromShape(shape) > 0) {
      fail(`axis ${axis} of shape [${x.shape}] has no element to choose`);
    }
    return { shape, dtype: 'int32' };
  },
  gradient: {},
};

/** Where the greatest element is. */
export const ArgMax = defineOp({ ...argExtreme, name: 'ArgMax' });

/**
 * The position of the greatest element along an axis: the first, if several are. NaN is ignored.
 * @example argMax([[1, 4], [3, 2]], 1).print(); // [1, 0]
 */
export const argMax = publicOp(
  'argMax',
  <T extends Tensor>(x: TensorInput, axis = 0): T => ArgMax.call({ x: toTensor(x, 'x') }, { axis }) as T,
);

/** Where the least element is. */
export const ArgMin = defineOp({ ...argExtreme, name: 'ArgMin' });

/**
 * The position of the least element along an axis: the first, if several are. NaN is ignored.
 * @example argMin([[1, 4], [3, 2]], 1).print(); // [0, 1]
 */
export const argMin = publicOp(
  'argMin',
  <T extends Tensor>(x: TensorInput, axis = 0): T => ArgMin.call({ x: toTensor(x, 'x') }, { axis }) as T,
);
