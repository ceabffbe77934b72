// What the ops that take indices share. Imports no op: see lowering.ts.
import { fail } from '../engine/errors';
import { checkValues } from '../replay/rehearsal';
import { type TensorInput, toTensor } from '../tensor/make';
import type { Shape } from '../tensor/shape';
import type { Tensor } from '../tensor/tensor';
import { firstNotWhole } from './arguments';

/**
 * Plain numbers become int32, unless that would change them: NaN, -0.5 and 2³² must not pass for 0.
 * A tensor stays as it is, for the op to check.
 */
export function toIndices(indices: TensorInput, name = 'indices'): Tensor {
  const tensor = toTensor(indices, name, 'int32');
  const misfit = tensor === indices ? undefined : firstNotWhole(indices);
  return misfit === undefined
    ? tensor
    : fail(`${name} must be whole numbers within int32, but found ${misfit}`);
}

/**
 * Refuses any index that is below `least` or not below its axis's size. The indices come in rows of `depth`,
 * each of which is one coordinate, and `sizes` are those of its first axes.
 */
export function checkCoordinates(
  name: string,
  values: ArrayLike<number>,
  sizes: Shape,
  depth = sizes.length,
  least = 0,
): void {
  for (let axis = 0; axis < sizes.length; axis++) {
    const size = sizes[axis];
    for (let i = axis; i < values.length; i += depth) {
      const index = values[i];
      if (index >= size || index < least) {
        fail(`${name} must be in [0, ${size})${depth > 1 ? ` for axis ${axis}` : ''}, but found ${index}`);
      }
    }
  }
}

/** As `checkCoordinates`, but only where the host holds the indices: it never waits for a GPU. */
export function checkIndices(name: string, indices: Tensor, sizes: Shape, least = 0): void {
  checkValues(indices, (values) => checkCoordinates(name, values, sizes, sizes.length, least));
}
