// References that add things up. Beside each sum they keep what `pairwise` and `dotProduct` bound its error by.
import { narrow, NdArray } from './nd-array';
import type { DType } from './nd-array';
import { axesOf, forEachIndex, sizeOf, stridedOffsets, stridesOf } from './shape';
import type { Index, Shape } from './shape';

/** Sums whose terms come in any order, each with the row-major offset of the sum that it belongs to. */
export function scatterSums(
  shape: Shape,
  scatter: (add: (offset: number, term: number) => void) => void,
  dtype: DType = 'float32',
): NdArray {
  const [sums, magnitudes, terms] = [0, 0, 0].map(() => new Float64Array(sizeOf(shape)));
  const wraps = dtype === 'int32';
  scatter((offset, term) => {
    sums[offset] = wraps ? (sums[offset] + term) | 0 : sums[offset] + term;
    magnitudes[offset] += Math.abs(term);
    if (term !== 0) terms[offset]++;
  });
  return new NdArray(shape, dtype, narrow(sums, dtype), undefined, { magnitudes, terms });
}

/** Like `build`, for elements that are sums: call `add` with each term. */
export function buildSums(
  shape: Shape,
  element: (index: Index, add: (term: number) => void) => void,
  dtype: DType = 'float32',
): NdArray {
  const scatter = (addAt: (offset: number, term: number) => void): void => {
    let current = 0;
    const add = (term: number): void => addAt(current, term);
    forEachIndex(shape, (index, offset) => {
      current = offset;
      element(index, add);
    });
  };
  return scatterSums(shape, scatter, dtype);
}

type Axis = number | readonly number[] | null | undefined;

interface Lanes {
  /** The shape of the reduction. */
  shape: number[];
  /** The elements, with the reduced axes last: one lane of `length` for each element of `shape`. */
  lanes: NdArray;
  length: number;
}

export function lanesOf(x: NdArray, axis: Axis, keepDims = false): Lanes {
  const reduced = axesOf(axis, x.rank).sort((a, b) => a - b);
  const kept = axesOf(null, x.rank).filter((each) => !reduced.includes(each));
  const order = [...kept, ...reduced];
  const permute = (list: Shape): number[] => order.map((each) => list[each]);
  const offsets = stridedOffsets(permute(x.shape), permute(stridesOf(x.shape)));
  return {
    shape: x.shape.flatMap((length, each) => (kept.includes(each) ? [length] : keepDims ? [1] : [])),
    lanes: x.take(permute(x.shape), offsets),
    length: sizeOf(reduced.map((each) => x.shape[each])),
  };
}

/** Reduces each lane of real values to a number. */
export function reduce(
  x: NdArray,
  axis: Axis,
  keepDims: boolean | undefined,
  f: (lane: Float64Array) => number | boolean,
  dtype = x.dtype,
): NdArray {
  const { shape, lanes, length } = lanesOf(x, axis, keepDims);
  const result = new NdArray(shape, dtype, new Float64Array(sizeOf(shape)));
  return result.map((_, i) => f(lanes.values.subarray(i * length, (i + 1) * length)));
}

/** Sums real values along axes. */
export function sumAlong(x: NdArray, axis: Axis, keepDims?: boolean, dtype = x.dtype): NdArray {
  const { shape, lanes, length } = lanesOf(x, axis, keepDims);
  return scatterSums(shape, (add) => lanes.values.forEach((v, i) => add(Math.floor(i / length), v)), dtype);
}
