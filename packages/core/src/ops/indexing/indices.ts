// What the ops that take indices share. Imports no op.
import { fail } from '../../engine/errors';
import { peek, type TensorInput, toTensor } from '../../tensor/make';
import type { Shape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';

/** Plain numbers become int32. A tensor stays as it is, for the op to check. */
export function toIndices(indices: TensorInput, name = 'indices'): Tensor {
  return toTensor(indices, name, 'int32');
}

/**
 * Where the host holds the indices, refuses any that is below `least` or not below its axis's size.
 * They take turns among `sizes`: each row of them is one coordinate.
 */
export function checkIndices(name: string, indices: Tensor, sizes: Shape, least = 0): void {
  const values = peek(indices);
  if (!values) return;
  const [count, depth] = [indices.size, sizes.length];
  for (let axis = 0; axis < depth; axis++) {
    const size = sizes[axis];
    for (let i = axis; i < count; i += depth) {
      const index = values[i];
      if (index >= size || index < least) {
        fail(`${name} must be in [0, ${size})${depth > 1 ? ` for axis ${axis}` : ''}, but found ${index}`);
      }
    }
  }
}
