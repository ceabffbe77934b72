import type { Tensor, TensorSpec } from '@isotensor/core';
import { view } from '@isotensor/core/backend';
import { merged, param, portable, type View } from '../../portable';
import { scheduled } from '../../schedules';

const read = portable('copy', { source: param.tensor }, ({ source }, { at }) => source.at(...at));

/** The elements of a view, in order, in a new buffer. */
export const copy = scheduled('copy', (problem, output) => {
  const [source] = merged([problem.source]);
  return read(output, { source }, source.shape);
});

/** The elements of a view of `x`. Where they are all of `x`, in order, its buffer is shared. */
export function materialized(x: Tensor, viewOfX: View, output: TensorSpec): Tensor {
  const [source] = merged([viewOfX]);
  const { shape, strides, offset } = source;
  const isWhole = shape.length === 1 && shape[0] === x.size && strides[0] === 1 && offset === 0;
  return isWhole ? view(x, output.shape) : copy({ source }, output);
}
