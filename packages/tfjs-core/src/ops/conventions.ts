// The ops whose result has another dtype or shape in TensorFlow.js than in core.
import * as core from '@isotensor/core';
import type { Tensor, TensorInput } from '@isotensor/core';
import { publicOp } from '@isotensor/core/internal';

/** `a / b` rounded down, with broadcasting. The result is int32, whatever the operands are. */
export const floorDiv = publicOp('floorDiv', <T extends Tensor>(a: TensorInput, b: TensorInput): T => {
  const quotient = core.floorDiv<T>(a, b);
  return quotient.dtype === 'int32' ? quotient : core.cast(quotient, 'int32');
});

/** Where each value would go in its sorted row. The result is a matrix, with a row for each of those. */
export const searchSorted = publicOp(
  'searchSorted',
  (sortedSequence: TensorInput, values: TensorInput, side?: 'left' | 'right'): Tensor => {
    const places = core.searchSorted(sortedSequence, values, side);
    const rows = core.util.sizeFromShape(places.shape.slice(0, -1));
    return core.reshape(places, [rows, places.shape[places.rank - 1]]);
  },
);

/** `searchSorted` from the left. */
export function lowerBound(sortedSequence: TensorInput, values: TensorInput): Tensor {
  return searchSorted(sortedSequence, values, 'left');
}

/** `searchSorted` from the right. */
export function upperBound(sortedSequence: TensorInput, values: TensorInput): Tensor {
  return searchSorted(sortedSequence, values, 'right');
}
