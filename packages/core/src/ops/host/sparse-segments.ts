import { defineOp } from '../../definition/define-op';
import { oneOutput, slot, taking } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { checkRank } from '../../tensor/shape';
import type { Tensor, Tensor1D } from '../../tensor/tensor';
import { checkMinRank } from '../arguments';
import { ones, scalar } from '../creation';
import { div, less, maximum, mod, neg, sub, where } from '../elementwise';
import { gather, unsortedSegmentSum } from '../indexing';
import { toIndices } from '../indices';
import { run } from '../lowering';
import { checkRising } from './partitions';

type SegmentOp = (
  data: TensorInput,
  indices: TensorInput<Tensor1D>,
  segmentIds: TensorInput<Tensor1D>,
) => Tensor;

/** Only the number of segments is read on the host. The data stays on its device. */
function segmentOp(kind: 'Sum' | 'Mean'): SegmentOp {
  const name = `SparseSegment${kind}`;
  defineOp({
    name,
    inputs: { data: taking('float32', 'int32', 'complex64'), indices: slot.int, segmentIds: slot.int },
    outputs: oneOutput,
    check({ data, indices, segmentIds }) {
      checkMinRank('data', data.shape, 1);
      if (
        checkRising('segmentIds', segmentIds, 2 ** 31 - 2).length !==
        checkRank('indices', indices.shape, 1)[0]
      ) {
        fail(`there are ${segmentIds.size} segmentIds for ${indices.size} indices`);
      }
    },
    decompose({ data, indices, segmentIds }): Tensor {
      const count = (segmentIds.dataSync().at(-1) ?? -1) + 1;
      const add = (rows: Tensor): Tensor => unsortedSegmentSum(rows, segmentIds as Tensor1D, count);
      // The sums come first, so that a result too large is refused before its rows are counted.
      const sums = add(gather(data, indices));
      if (kind === 'Sum') return sums;
      const oneEach = ones(
        data.shape.map((_, axis) => (axis === 0 ? indices.size : 1)),
        'int32',
      );
      const sizes = maximum(add(oneEach), scalar(1, 'int32'));
      if (data.dtype !== 'int32') return div(sums, sizes);
      // Towards zero, and exactly: taking off the remainder, with the sign of the sum, leaves a multiple.
      return div(sub(sums, mod(sums, where(less(sums, 0), neg(sizes), sizes))), sizes);
    },
  });
  return publicOp<SegmentOp>(`sparseSegment${kind}`, (data, indices, segmentIds) =>
    run(name, {
      data: toTensor(data, 'data'),
      indices: toIndices(indices),
      segmentIds: toIndices(segmentIds, 'segmentIds'),
    }),
  );
}

/**
 * Adds row `indices[i]` of `data` to row `segmentIds[i]` of the result. The ids must be sorted, and a row that
 * none names is zero.
 * @example sparse.sparseSegmentSum([1, 2, 4], [0, 2, 1], [0, 0, 2]).print(); // [5, 0, 2]
 */
export const sparseSegmentSum = segmentOp('Sum');

/**
 * As `sparseSegmentSum`, with the mean of each segment. That of int32 loses its fraction.
 * @example sparse.sparseSegmentMean([1, 2, 4], [0, 2, 1], [0, 0, 2]).print(); // [2.5, 0, 2]
 */
export const sparseSegmentMean = segmentOp('Mean');
