import { attr } from '../../definition/attr';
import { fail } from '../../engine/errors';
import type { Shape } from '../../tensor/shape';
import type { TensorSpec } from '../../tensor/tensor';

export const imageSize = attr.custom<readonly [number, number]>(
  'a height and a width',
  (size) => Array.isArray(size) && size.length === 2,
);

/** Gives the shape of an input that has the rank that it needs. */
export function checkRank(name: string, { shape }: TensorSpec, rank: number): Shape {
  if (shape.length !== rank) fail(`${name} must have rank ${rank}, but has shape [${shape}]`);
  return shape;
}
