// The `gather_util` namespace.
import { stridesOf } from '@isotensor/core/backend';
import { sizeFromShape } from '../helpers/shapes';
import type { TensorInfo } from '../types';

/** For `gatherND`: the result's shape, the number and the size of the slices, and the strides in slices. */
export function prepareAndValidate(
  { shape }: TensorInfo,
  indices: TensorInfo,
): [number[], number, number, number[]] {
  const depth = indices.shape.at(-1) ?? Infinity;
  if (indices.dtype !== 'int32' || depth > shape.length || shape.length === 0 || shape.includes(0)) {
    throw new Error(`gatherND: ${indices.dtype} indices of shape [${indices.shape}] cannot index [${shape}]`);
  }
  const [places, slice] = [indices.shape.slice(0, -1), shape.slice(depth)];
  return [
    [...places, ...slice],
    sizeFromShape(places),
    sizeFromShape(slice),
    stridesOf(shape.slice(0, depth)),
  ];
}
