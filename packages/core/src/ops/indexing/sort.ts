import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { checkDataType } from '../../tensor/dtype';
import { type TensorInput, toTensor } from '../../tensor/make';
import { resolveAxis, sameShape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { checkMinRank, toComparand } from '../arguments';
import { commonDataType, withDataType } from '../data-types';
import { equal } from '../elementwise';
import { toIndices } from '../indices';
import { expandDims, transpose } from '../movement';
import { any } from '../reduction';
import { gather, ungather } from './gather';

/** The largest values along the last axis, and their positions. */
export const TopK = defineOp({
  name: 'TopK',
  inputs: { x: slot.real },
  outputs: { values: {}, indices: {} },
  attrs: { k: attr.int().atLeast(0).default(1), sorted: attr.bool().default(true) },
  infer({ x }, { k }) {
    const length = checkMinRank('x', x.shape, 1)[x.shape.length - 1];
    if (k > length) fail(`k must be at most ${length}, the size of the last axis, but is ${k}`);
    const shape = x.shape.with(-1, k);
    return [
      { shape, dtype: x.dtype },
      { shape, dtype: 'int32' },
    ];
  },
  gradient: { x: ([dy], { x, indices }) => ungather(dy, x.shape, indices, -1, x.rank - 1) },
});

/**
 * The `k` largest values along the last axis, largest first, and their positions. NaN counts as the largest,
 * and of equal values the first comes first. They are in that order even where `sorted` is false.
 * @example topk([3, 9, 5], 2).indices.print(); // [1, 2]
 */
export const topk = publicOp(
  'topk',
  <T extends Tensor>(x: TensorInput<T>, k?: number, sorted?: boolean): { values: T; indices: T } => {
    const [values, indices] = TopK.call({ x: toTensor(x, 'x') }, { k, sorted }) as T[];
    return { values, indices };
  },
);

/** The positions that sort the last axis. */
export const ArgSort = defineOp({
  name: 'ArgSort',
  inputs: { x: slot.real },
  outputs: oneOutput,
  attrs: { descending: attr.bool().default(false) },
  infer: ({ x: { shape } }) => ({ shape: checkMinRank('x', shape, 1), dtype: 'int32' }),
  gradient: {},
});

/** Applies a function of the last axis along any axis. */
function along<T extends Tensor>(x: T, axis: number, ofLastAxis: (rows: Tensor) => Tensor): T {
  const [own, last] = [resolveAxis(axis, x.rank), x.rank - 1];
  if (own === last) return ofLastAxis(x) as T;
  const swap = [...x.shape.keys()].with(own, last).with(last, own);
  return transpose(ofLastAxis(transpose(x, swap)), swap) as T;
}

/**
 * The int32 positions that put the values along an axis in order. NaN counts as the largest, and equal values
 * keep their order, also when `descending`.
 * @example argSort([3, 1, 2]).print(); // [1, 2, 0]
 */
export const argSort = publicOp(
  'argSort',
  <T extends Tensor>(x: TensorInput<T>, axis: number = -1, descending?: boolean): T =>
    along(toTensor(x, 'x'), axis, (rows) => ArgSort.call({ x: rows }, { descending })),
);

/**
 * The values along an axis, in the order that `argSort` gives.
 * @example sort([3, 1, 2]).print(); // [1, 2, 3]
 */
export const sort = publicOp(
  'sort',
  <T extends Tensor>(x: TensorInput<T>, axis: number = -1, descending?: boolean): T =>
    along(toTensor(x, 'x'), axis, (rows) => gather(rows, argSort(rows, -1, descending), -1, rows.rank - 1)),
);

/** Where values would go in sorted rows. */
export const SearchSorted = defineOp({
  name: 'SearchSorted',
  inputs: { sortedSequence: slot.real, values: slot.real },
  outputs: oneOutput,
  attrs: { side: attr.oneOf(['left', 'right']).default('left') },
  infer({ sortedSequence: { shape, dtype }, values }) {
    checkDataType('values', values.dtype, [dtype]);
    const isBatched =
      shape.length === values.shape.length && sameShape(shape.slice(0, -1), values.shape.slice(0, -1));
    if (shape.length === 0 || (shape.length > 1 && !isBatched)) {
      fail(
        `sortedSequence must be a vector, or have a row for each row of values [${values.shape}], but is [${shape}]`,
      );
    }
    return { shape: values.shape, dtype: 'int32' };
  },
  gradient: {},
});

/**
 * For each of `values`, the position in `sortedSequence` at which it would keep the order of `sort`: before
 * its equals for `left`, and after them for `right`. There is one sequence, or one for each row of `values`.
 * @example searchSorted([1, 3, 3, 5], [3, 6], 'right').print(); // [3, 4]
 */
export const searchSorted = publicOp(
  'searchSorted',
  (sortedSequence: TensorInput, values: TensorInput, side?: 'left' | 'right'): Tensor => {
    const sequence = toComparand(sortedSequence, 'sortedSequence', values);
    const sought = toComparand(values, 'values', sortedSequence);
    const dtype = commonDataType(sequence, sought);
    return SearchSorted.call(
      { sortedSequence: withDataType(sequence, dtype), values: withDataType(sought, dtype) },
      { side },
    );
  },
);

/**
 * How many of `sortedSequence` are less than each of `values`. See `searchSorted`.
 * @example lowerBound([1, 3, 3, 5], [3]).print(); // [1]
 */
export const lowerBound = publicOp('lowerBound', (sortedSequence: TensorInput, values: TensorInput): Tensor =>
  searchSorted(sortedSequence, values, 'left'),
);

/**
 * How many of `sortedSequence` are no greater than each of `values`. See `searchSorted`.
 * @example upperBound([1, 3, 3, 5], [3]).print(); // [3]
 */
export const upperBound = publicOp('upperBound', (sortedSequence: TensorInput, values: TensorInput): Tensor =>
  searchSorted(sortedSequence, values, 'right'),
);

/**
 * Whether each target, a position on the last axis of `predictions`, is among those that `topk` gives.
 * @example (await inTopKAsync([[1, 5, 3], [7, 2, 4]], [2, 1], 2)).print(); // [true, false]
 */
export async function inTopKAsync<T extends Tensor, U extends Tensor>(
  predictions: TensorInput<T>,
  targets: TensorInput<U>,
  k = 1,
): Promise<U> {
  return inTopK(predictions, targets, k) as U;
}

const inTopK = publicOp(
  'inTopKAsync',
  (predictions: TensorInput, targets: TensorInput, k: number): Tensor => {
    const [scores, classes] = [toTensor(predictions, 'predictions'), toIndices(targets, 'targets')];
    if (scores.rank < 2 || !sameShape(scores.shape.slice(0, -1), classes.shape)) {
      fail(
        `predictions [${scores.shape}] must be a batch of rows, one for each of targets [${classes.shape}]`,
      );
    }
    attr.int().atLeast(1).check('k', k);
    return any(equal(topk(scores, k).indices, expandDims(classes, -1)), -1);
  },
);
