import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Gathering, gathering, GatherNd, GatherV2 } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { constant, guarded, inRange } from '../../language';
import { param, portable, viewOf } from '../../portable';
import { rowsAt } from './coordinates';

const pick = portable(
  'gather',
  { x: param.tensor, indices: param.intTensor },
  ({ x, indices }, { at: [item, outer, i, ...inner] }) => {
    const index = indices.at(item, i);
    return guarded(inRange(index, x.shape[2]), () => x.at(item, outer, index, ...inner), constant(x.type, 0));
  },
);

/** An index out of range gives zeros. */
export function gatherSlices(
  x: Tensor,
  indices: Tensor,
  { batch, outer, length, count, inner }: Omit<Gathering, 'shape'>,
  output: TensorSpec,
): Tensor {
  // Slices of one element leave the last axis of the grid to the indices.
  const slice = inner === 1 ? [] : [inner];
  const args = { x: viewOf(x, [batch, outer, length, ...slice]), indices: viewOf(indices, [batch, count]) };
  return pick(output, args, [batch, outer, count, ...slice]);
}

/** The given rows of `x`, which has `length` rows of `width` elements. */
function gatherRows(x: Tensor, rows: Tensor, length: number, width: number, output: TensorSpec): Tensor {
  return gatherSlices(x, rows, { batch: 1, outer: 1, length, count: rows.size, inner: width }, output);
}

defineKernel(GatherV2, ({ x, indices }, attrs, output) =>
  gatherSlices(x, indices, gathering(x.shape, indices.shape, attrs), output),
);

defineKernel(GatherNd, ({ params, indices }, _, output) => {
  const { rows, rowCount, width } = rowsAt(indices, indices.shape, params.shape);
  return gatherRows(params, rows, rowCount, width, output);
});
