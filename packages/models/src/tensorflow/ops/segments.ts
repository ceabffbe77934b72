// Reductions over the rows that share an id.
import * as tf from '@isotensor/core';
import { attribute, input } from '../params';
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

/** The rows of each segment are laid side by side, and filled up with a value that changes nothing. */
function folding(
  fold: (rows: tf.Tensor, axis: number) => tf.Tensor,
  neutral: Partial<Record<tf.DataType, number>>,
  ofEmpty?: number,
): Reduce {
  return (data, ids, count) => {
    const members = Array.from({ length: count }, (): number[] => []);
    ids.dataSync().forEach((id, row) => {
      if (id >= count) throw new Error(`the segment ids must be below ${count}, but found ${id}`);
      members[id]?.push(row);
    });
    const rest = data.shape.slice(ids.rank);
    const filler = neutral[data.dtype] ?? 1;
    const all = [tf.reshape(data, [ids.size, ...rest])];
    for (const value of [filler, ofEmpty ?? filler]) all.push(tf.fill([1, ...rest], value, data.dtype));
    const longest = members.reduce((most, { length }) => Math.max(most, length), 1);
    const places = tf.buffer([count, longest], 'int32');
    members.forEach((own, id) =>
      places.values
        .fill(ids.size, id * longest, (id + 1) * longest)
        .set(own.length > 0 ? own : [ids.size + 1], id * longest),
    );
    return fold(tf.gather(tf.concat(all), places.toTensor()), 1);
  };
}

const LOWEST = { float32: -3.4028234663852886e38, int32: -(2 ** 31) };
const HIGHEST = { float32: -LOWEST.float32, int32: 2 ** 31 - 1 };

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
  ...Object.entries({
    Max: folding(tf.max, LOWEST),
    Min: folding(tf.min, HIGHEST),
    Prod: folding(tf.prod, {}),
  }).map(([kind, reduce]) =>
    rows(`UnsortedSegment${kind}`, {
      params: { data, ids: input.tensor(1), count: input.number(2) },
      overflows: kind === 'Prod' ? ['data'] : undefined,
      run: ({ data, ids, count }) => reduce(data, ids, count),
    }),
  ),
  sorted('SegmentSum', sum),
  sorted('SegmentMean', mean),
  sorted('SegmentMax', folding(tf.max, LOWEST, 0)),
  sorted('SegmentMin', folding(tf.min, HIGHEST, 0)),
  sorted('SegmentProd', folding(tf.prod, {})),
  rows('RaggedBincount', {
    params: {
      splits: input.numbers(0),
      values: input.tensor(1),
      size: input.number(2),
      weights: input.tensor(3),
      isBinary: attribute.bool('binary_output', false),
    },
    overflows: ['weights'],
    run({ splits, values, size, weights, isBinary }) {
      const bins = values.dataSync();
      if (splits[0] !== 0 || splits.at(-1) !== bins.length || bins.some((bin) => bin < 0)) {
        throw new Error('the splits must cover the values, and those must not be negative');
      }
      const ids = new Int32Array(bins.length).fill(-1);
      for (let row = 0; row + 1 < splits.length; row++) {
        for (let i = splits[row]; i < splits[row + 1]; i++) if (bins[i] < size) ids[i] = row * size + bins[i];
      }
      const counted = weights.size > 0 && !isBinary ? weights : tf.ones([ids.length], weights.dtype);
      const shape = [splits.length - 1, size];
      const totals = tf.reshape(sum(counted, tf.tensor1d(ids, 'int32'), shape[0] * size), shape);
      return isBinary ? tf.sign(totals) : totals;
    },
  }),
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
