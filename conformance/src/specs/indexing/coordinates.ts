import { array, build, offsetOf, sizeOf } from '../../authoring';
import type { Draw, NdArray } from '../../authoring';

export function ints(literal: Parameters<typeof array>[0]): NdArray {
  return array(literal, 'int32');
}

/** Indices that are outside an axis of two elements, however they are multiplied or added up, and then 1. */
export const FAR_INDICES = [-1, 2, 2 ** 30, -(2 ** 31), 2 ** 31 - 1, 1];
/** The same as columns of row 0, and then as rows of column 1. Two coordinates are inside: [0, 1] and [1, 1]. */
export const FAR_COORDINATES = ints([...FAR_INDICES.map((i) => [0, i]), ...FAR_INDICES.map((i) => [i, 1])]);

/** Positions below `bound`: anywhere, or crowded onto a few, which makes long runs of duplicates. */
export function drawPositions(draw: Draw, shape: readonly number[], bound: number): NdArray {
  const few = draw.bool(0.25) ? Math.min(bound, draw.int(1, 3)) : bound;
  const first = draw.int(0, bound - few);
  return draw.indices(shape, Math.max(few, 1)).map((position) => first + position);
}

export interface Coordinates {
  /** That of the tensor that is indexed. */
  shape: number[];
  /** The coordinates lie along its last axis. */
  indices: NdArray;
  /** That of the elements or slices that they pick. */
  picked: number[];
}

export function drawCoordinates(draw: Draw, minListRank: number): Coordinates {
  const shape = draw.shape({ minRank: 1 });
  const depth = draw.bool(0.05) ? 0 : draw.int(1, shape.length);
  const [indexed, slice] = [shape.slice(0, depth), shape.slice(depth)];
  const maxRank = Math.max(minListRank, Math.min(3, 8 - slice.length));
  const list = draw.shape({
    minRank: minListRank,
    maxRank,
    budget: draw.budget / Math.max(1, sizeOf(slice)),
  });
  if (sizeOf(indexed) === 0) list[0] = 0;
  const columns = indexed.map((length) => drawPositions(draw, list, length).values);
  const indices = build([...list, depth], (_, i) => columns[i % depth][Math.floor(i / depth)], 'int32');
  return { shape, indices, picked: [...list, ...slice] };
}

/** For each element that the coordinates pick from `shape`, its offset there. */
export function pickedOffsets(indices: NdArray, shape: readonly number[]): Int32Array {
  const depth = indices.shape[indices.rank - 1];
  const [indexed, width] = [shape.slice(0, depth), sizeOf(shape.slice(depth))];
  const rows = Array.from({ length: sizeOf(indices.shape.slice(0, -1)) }, (_, i) =>
    offsetOf(indexed, [...indices.values.subarray(i * depth, (i + 1) * depth)]),
  );
  return new Int32Array(rows.length * width).map((_, i) => rows[Math.floor(i / width)] * width + (i % width));
}
