import { attr } from '../../definition/attr';
import { fail } from '../../engine/errors';
import { checkRank, sameShape } from '../../tensor/shape';
import type { TensorSpec } from '../../tensor/tensor';

export const imageSize = attr.custom<readonly [number, number]>(
  'a height and a width',
  (size) => Array.isArray(size) && size.length === 2,
);

export const interpolation = attr.oneOf(['bilinear', 'nearest']);

/** Gives the number of boxes, for each of which the input called `name` has one element. */
export function checkBoxes(boxes: TensorSpec, name: string, perBox: TensorSpec): number {
  const [count] = checkRank(name, perBox.shape, 1);
  if (!sameShape(boxes.shape, [count, 4])) {
    fail(`boxes must have shape [${count},4], to go with ${name}, but has [${boxes.shape}]`);
  }
  return count;
}
