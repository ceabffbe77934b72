// Reductions over the rows that share an id.
import * as tf from '@isotensor/core';
import { input } from '../params';
import { type OpRow, rows } from '../row';

const data = input.tensor(0);

type Reduce = (data: tf.Tensor, ids: tf.Tensor, count: number) => tf.Tensor;

const sum: Reduce = (data, ids, count) => tf.unsortedSegmentSum(data, ids as tf.Tensor1D, count);

/** The sums over a function of the segments' sizes. */
function scaledSum(scale: (sizes: tf.Tensor) => tf.Tensor): Reduce {
  return (data, ids, count) => {
    const sums = sum(data, ids, count);
    const sizes = tf.maximum(sum(tf.onesLike(ids), ids, count), tf.scalar(1, 'int32'));
    const divisors = tf.reshape(scale(sizes), sums.shape.slice().fill(1, 1));
    if (data.dtype !== 'int32') return tf.div(sums, tf.cast(divisors, 'float32'));
    return tf.mul(tf.sign(sums), tf.floorDiv(tf.abs(sums), divisors));
  };
}

const mean = scaledSum((sizes) => sizes);
const overRoot = scaledSum((sizes) => tf.sqrt(tf.cast(sizes, 'float32')));

/** How many segments there are, which must come in order. */
function countSorted(ids: tf.Tensor): number {
  const values = ids.dataSync();
  if (values.some((id, i) => id < (values[i - 1] ?? 0))) throw new Error('the segment ids must rise from 0');
  return (values.at(-1) ?? -1) + 1;
}

function sorted(tfOpName: string, reduce: Reduce): OpRow[] {
  return rows(tfOpName, {
    params: { data, ids: input.tensor(1) },
    overflows: ['data'],
    run: ({ data, ids }) => reduce(data, ids, countSorted(ids)),
  });
}

export const segments = [
  rows('UnsortedSegmentSum', {
    params: { x: data, segmentIds: input.tensor(1), numSegments: input.number(2) },
    overflows: ['x'],
    lower: ({ numSegments, ...inputs }, emit) => emit('UnsortedSegmentSum', inputs, { numSegments }),
  }),
  sorted('SegmentSum', sum),
  sorted('SegmentMean', mean),
].flat();

const chosen = { data, indices: input.tensor(1), segmentIds: input.tensor(2) };
// It only chooses the form of a gradient.
const ignored = ['sparse_gradient'];

export const sparseSegments = [
  ...['SparseSegmentSum', 'SparseSegmentMean'].map((type) =>
    rows(type, { params: chosen, ignored, overflows: ['data'], lower: (inputs, emit) => emit(type, inputs) }),
  ),
  rows('SparseSegmentSqrtN', {
    params: chosen,
    ignored,
    run: ({ data, indices, segmentIds }) =>
      overRoot(tf.gather(data, indices), segmentIds, countSorted(segmentIds)),
  }),
  ...Object.entries({ Sum: sum, Mean: mean, SqrtN: overRoot }).map(([kind, reduce]) =>
    rows(`SparseSegment${kind}WithNumSegments`, {
      params: { ...chosen, count: input.number(3) },
      ignored,
      overflows: ['data'],
      run: ({ data, indices, segmentIds, count }) => reduce(tf.gather(data, indices), segmentIds, count),
    }),
  ),
].flat();
