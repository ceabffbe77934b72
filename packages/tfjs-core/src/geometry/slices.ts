// The `slice_util` namespace. A mask has a bit for each entry of `begin`, the first entry's lowest.
import { stridedBox, StridedSlice } from '@isotensor/core/internal';
import { locToIndex } from '../helpers/shapes';
import { clamp } from '../helpers/util-namespace';
import type { TensorInfo } from '../types';
import { upTo } from './up-to';

type Ranges = Record<'begin' | 'end' | 'strides', number[]>;

export type SliceInfo = Ranges & {
  /** The result's shape without its new axes. */
  finalShapeSparse: number[];
  finalShape: number[];
  isIdentity: boolean;
  /** Whether only the first axis is cut. */
  sliceDim0: boolean;
  /** Whether every stride is 1. */
  isSimpleSlice: boolean;
};

const has = (mask: number, bit: number): boolean => (mask & (1 << bit)) !== 0;

export function maskToAxes(mask: number): number[] {
  return upTo(32).filter((bit) => has(mask, bit));
}

export function assertParamsValid({ shape }: TensorInfo, begin: number[], size: number[]): void {
  const isComplete = begin.length === shape.length && size.length === shape.length;
  if (!isComplete || shape.some((length, axis) => begin[axis] + size[axis] > length)) {
    throw new Error(`slice: a part of size [${size}] from [${begin}] does not lie within [${shape}]`);
  }
}

/** `begin` and `size` with an entry for every axis, and no -1. */
export function parseSliceParams(
  { shape }: TensorInfo,
  begin: number | number[],
  size?: number | number[],
): number[][] {
  const [starts, sizes] = [[begin].flat(), [size ?? []].flat()];
  if (starts.includes(-1) || sizes.some((length) => length < -1)) {
    throw new Error(
      `slice: begin must not be negative, nor size below -1, but they are [${begin}] and [${size}]`,
    );
  }
  const first = shape.map((_, axis) => starts[axis] ?? 0);
  return [first, shape.map((length, axis) => (sizes[axis] >= 0 ? sizes[axis] : length - first[axis]))];
}

export function computeOutShape(begin: number[], end: number[], strides: number[]): number[] {
  return begin.map((start, axis) => Math.ceil((end[axis] - start) / strides[axis]));
}

/** Whether a slice is one run of neighbouring elements. */
export function isSliceContinous(shape: number[], begin: number[], size: number[]): boolean {
  const wide = size.findIndex((length) => length > 1);
  return (
    wide < 0 || size.every((length, axis) => axis <= wide || (begin[axis] <= 0 && length === shape[axis]))
  );
}

export function computeFlatOffset(begin: number[], strides: number[]): number {
  return begin.length > 0 ? locToIndex(begin, begin.length, strides.slice(0, begin.length - 1)) : 1;
}

export function stridesForAxis(strides: number[], axis: number, ellipsisMask: number): number {
  return has(ellipsisMask, axis) ? 1 : (strides[axis] ?? 1);
}

/** An index counted from the front. One that is masked or missing is `open`. */
function bound(mask: number, indices: number[], size: number, axis: number, open: number): number {
  const index = has(mask, axis) ? open : (indices[axis] ?? open);
  return index < 0 ? index + size : index;
}

export function startForAxis(
  beginMask: number,
  begin: number[],
  strides: number[],
  shape: number[],
  axis: number,
  ellipsisMask: number,
): number {
  const open = strides[axis] < 0 ? Infinity : -Infinity;
  return clamp(0, bound(beginMask | ellipsisMask, begin, shape[axis], axis, open), shape[axis] - 1);
}

export function stopForAxis(
  endMask: number,
  end: number[],
  strides: number[],
  shape: number[],
  axis: number,
  ellipsisMask: number,
): number {
  const back = Number(strides[axis] < 0);
  const stop = bound(endMask | ellipsisMask, end, shape[axis], axis, back ? -Infinity : Infinity);
  return clamp(0 - back, stop, shape[axis] - back);
}

/** For each axis, the entry that speaks of it: -1 for those that an ellipsis at `at` stands for. */
function entriesOfAxes(rank: number, at: number, elided: number): number[] {
  return upTo(rank).map((axis) =>
    axis <= at && (axis < at || !elided) ? axis : axis < at + elided ? -1 : axis - elided + 1,
  );
}

export function stridesWithElidedDims(
  strides: number[],
  at: number,
  elided: number,
  shape: number[],
): number[] {
  const entries = entriesOfAxes(Math.max(shape.length, strides.length), at, Math.max(elided, 0));
  return entries.map((entry, axis) => strides[elided > 0 ? entry : axis] ?? 1);
}

export function startIndicesWithElidedDims(
  beginMask: number,
  at: number,
  elided: number,
  begin: number[],
  shape: number[],
): number[] {
  return entriesOfAxes(shape.length, at, elided).map((entry) =>
    entry < 0 || has(beginMask, entry) ? 0 : begin[entry],
  );
}

export function stopIndicesWithElidedDims(
  endMask: number,
  at: number,
  elided: number,
  end: number[],
  shape: number[],
): number[] {
  return entriesOfAxes(shape.length, at, elided).map((entry, axis) => {
    const size = shape[axis];
    return entry < 0 ? size : clamp(0, bound(endMask, end, size, entry, size), size);
  });
}

/** The ranges of a strided slice, with an entry for every axis. */
export function getNormalizedAxes(
  shape: number[],
  ellipsisAxes: number[],
  interpolated: number,
  begin: number[],
  end: number[],
  strides: number[],
  beginMask: number,
  endMask: number,
  ellipsisMask: number,
): Ranges {
  if (ellipsisAxes.length === 0 || interpolated <= 0) {
    return {
      begin: shape.map((_, axis) => startForAxis(beginMask, begin, strides, shape, axis, ellipsisMask)),
      end: shape.map((_, axis) => stopForAxis(endMask, end, strides, shape, axis, ellipsisMask)),
      strides: shape.map((_, axis) => stridesForAxis(strides, axis, ellipsisMask)),
    };
  }
  const ellipsis = [ellipsisAxes[0], interpolated + 1] as const;
  return {
    begin: startIndicesWithElidedDims(beginMask, ...ellipsis, begin, shape),
    end: stopIndicesWithElidedDims(endMask, ...ellipsis, end, shape),
    strides: stridesWithElidedDims(strides, ...ellipsis, shape),
  };
}

/** All that a kernel needs to know of a strided slice. */
export function sliceInfo(
  shape: number[],
  begin: number[],
  end: number[],
  strides: number[] | null | undefined,
  beginMask: number,
  endMask: number,
  ellipsisMask: number,
  newAxisMask: number,
  shrinkAxisMask: number,
): SliceInfo {
  const given = { begin, end, strides, beginMask, endMask, ellipsisMask, newAxisMask, shrinkAxisMask };
  const subscript = StridedSlice.resolveAttrs(given);
  const { origin, steps, sizes, shape: finalShape } = stridedBox(shape, subscript);
  const isWhole = (axis: number): boolean => steps[axis] === 1 && sizes[axis] === shape[axis];
  return {
    begin: origin,
    end: origin
      .map((start, axis) => start + steps[axis] * sizes[axis])
      .map((stop, axis) => clamp(-1, stop, shape[axis])),
    strides: steps,
    finalShape,
    finalShapeSparse: sizesOfKeptAxes(shape, subscript),
    isIdentity: upTo(shape.length).every(isWhole),
    sliceDim0: steps.every((step, axis) => (axis === 0 ? step === 1 : isWhole(axis))),
    isSimpleSlice: steps.every((step) => step === 1),
  };
}

/** The result's shape, had the subscript added no axis. */
function sizesOfKeptAxes(shape: number[], subscript: Parameters<typeof stridedBox>[1]): number[] {
  const { ellipsisMask, newAxisMask } = subscript;
  const kept = [...subscript.begin.keys()].filter((i) => has(ellipsisMask, i) || !has(newAxisMask, i));
  const entries = (list: readonly number[]): number[] => (list.length > 0 ? kept.map((i) => list[i]) : []);
  const bits = (mask: number): number =>
    kept.reduce((packed, i, at) => packed | (Number(has(mask, i)) << at), 0);
  return stridedBox(shape, {
    begin: entries(subscript.begin),
    end: entries(subscript.end),
    strides: entries(subscript.strides),
    beginMask: bits(subscript.beginMask),
    endMask: bits(subscript.endMask),
    ellipsisMask: bits(ellipsisMask),
    newAxisMask: 0,
    shrinkAxisMask: bits(subscript.shrinkAxisMask),
  }).shape;
}
