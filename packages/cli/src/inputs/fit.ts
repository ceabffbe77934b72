import { cast, reshape, type Tensor } from '@isotensor/core';
import type { ModelTensorInfo } from '@isotensor/models';

function withDataType(x: Tensor, { dtype = x.dtype }: ModelTensorInfo): Tensor {
  if (dtype === x.dtype) return x;
  if ([dtype, x.dtype].includes('string') || x.dtype === 'complex64') {
    throw new Error(`it holds ${x.dtype}, but the input is ${dtype}`);
  }
  const fits = (value: number): boolean =>
    dtype === 'int32' ? value === (value | 0) : value === 0 || value === 1;
  const misfit =
    dtype === 'int32' || dtype === 'bool' ? x.dataSync().find((value) => !fits(value)) : undefined;
  if (misfit !== undefined) throw new Error(`the input is ${dtype}, which cannot hold ${misfit}`);
  return cast(x, dtype);
}

function withRank(x: Tensor, { shape }: ModelTensorInfo): Tensor {
  if (!shape || shape.length === x.rank) return x;
  const isFlat = x.shape.filter((size) => size !== 1).length <= 1;
  const sizes = shape.map((size, axis) => (axis === 0 && size < 0 ? 1 : size));
  const fillsIt = sizes.every((size) => size >= 0) && sizes.reduce((a, b) => a * b, 1) === x.size;
  if (isFlat && fillsIt) return reshape(x, sizes);
  if (isFlat && shape.length === 1) return reshape(x, [x.size]);
  return x.rank < shape.length ? reshape(x, [...new Array(shape.length - x.rank).fill(1), ...x.shape]) : x;
}

/** Converts what can be converted without a guess: the dtype, a missing batch axis, a flat list of the right length. */
export function fitted(x: Tensor, port: ModelTensorInfo): Tensor {
  return withRank(withDataType(x, port), port);
}
