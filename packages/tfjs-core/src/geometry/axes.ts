// Reductions, and the permutations that bring their axes last.
import { nearestDivisor } from '../helpers/util-namespace';
import { upTo } from './up-to';

export function getInnerMostAxes(count: number, rank: number): number[] {
  return upTo(count).map((i) => rank - count + i);
}

export function axesAreInnerMostDims(axes: number[], rank: number): boolean {
  return axes.every((axis, i) => axis === rank - axes.length + i);
}

export function assertAxesAreInnerMostDims(caller: string, axes: number[], rank: number): void {
  if (!axesAreInnerMostDims(axes, rank)) {
    throw new Error(`${caller}: expected the last axes of rank ${rank}, but found [${axes}]`);
  }
}

/** Deals `inner` out to `axes`, and `outer` to the other axes. */
export function combineLocations(outer: number[], inner: number[], axes: number[]): number[] {
  let [i, o] = [0, 0];
  return upTo(outer.length + inner.length).map((axis) => (axes.includes(axis) ? inner[i++] : outer[o++]));
}

/** The sizes of the axes that stay, and of those that are reduced. */
export function computeOutAndReduceShapes(shape: number[], axes: number[]): [number[], number[]] {
  return [shape.filter((_, axis) => !axes.includes(axis)), axes.map((axis) => shape[axis])];
}

export function expandShapeToKeepDim(shape: number[], axes: number[]): number[] {
  return combineLocations(shape, new Array<number>(axes.length).fill(1), axes);
}

/** The permutation that brings `axes` last, or null if they are. */
export function getAxesPermutation(axes: number[], rank: number): number[] | null {
  if (axesAreInnerMostDims(axes, rank)) return null;
  return [...upTo(rank).filter((axis) => !axes.includes(axis)), ...axes];
}

export function getUndoAxesPermutation(permutation: number[]): number[] {
  return upTo(permutation.length).sort((a, b) => permutation[a] - permutation[b]);
}

export function isIdentityPermutation(permutation: number[]): boolean {
  return axesAreInnerMostDims(permutation, permutation.length);
}

/** A line of up to this many elements is reduced in one pass. */
export const PARALLELIZE_THRESHOLD = 30;

export interface ReduceInfo {
  batchSize: number;
  inSize: number;
  outSize: number;
  windowSize: number;
}

/** How many elements one pass reduces: a divisor of `size`, near its root. */
export function computeOptimalWindowSize(size: number): number {
  return size > PARALLELIZE_THRESHOLD ? nearestDivisor(size, Math.floor(Math.sqrt(size))) : size;
}
