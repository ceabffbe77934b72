// The shapes of joining, splitting, and moving blocks between space and the batch.
import { sum } from '../helpers/util-namespace';
import type { Pair, TensorInfo } from '../types';
import { upTo } from './up-to';

/** Throws unless the shapes can be joined along `axis`. */
export function assertParamsConsistent(shapes: number[][], axis: number): void {
  const [first] = shapes;
  const fits = (shape: number[]): boolean =>
    shape.length === first.length && shape.every((size, i) => i === axis || size === first[i]);
  if (!(axis >= 0 && axis < first.length && shapes.every(fits))) {
    throw new Error(`concat: the shapes ${JSON.stringify(shapes)} cannot be joined along axis ${axis}`);
  }
}

/** The shape of what joining gives. */
export function computeOutShape(shapes: number[][], axis: number): number[] {
  return shapes[0].with(axis, sum(shapes.map((shape) => shape[axis])));
}

/** The size of each piece of a split. One may be given as -1. */
export function prepareSplitSize({ shape }: TensorInfo, pieces: number[] | number, axis = 0): number[] {
  const size = shape[axis];
  const given = typeof pieces === 'number' ? new Array<number>(pieces).fill(size / pieces) : pieces;
  const known = given.filter((length) => length !== -1);
  const sizes = given.map((length) => (length === -1 ? size - sum(known) : length));
  if (given.length - known.length > 1 || sum(sizes) !== size || !sizes.every(Number.isInteger)) {
    throw new Error(`split: an axis of size ${size} cannot be cut into ${JSON.stringify(pieces)} pieces`);
  }
  return sizes;
}

/** The shape in which each axis of a block stands apart. `count` is the number of elements in a block. */
export function getReshaped(shape: number[], block: number[], count: number, batchToSpace = true): number[] {
  const [batch, ...rest] = shape;
  if (batchToSpace) return [...block, batch / count, ...rest];
  return [batch, ...rest.flatMap((size, i) => (i < block.length ? [size / block[i], block[i]] : size))];
}

/** The permutation that takes the axes of a block from the batch into space, or back. */
export function getPermuted(rank: number, blockRank: number, batchToSpace = true): number[] {
  const spatial = upTo(blockRank);
  const rest = upTo(rank).slice(2 * blockRank + 1);
  if (batchToSpace) return [blockRank, ...spatial.flatMap((i) => [blockRank + 1 + i, i]), ...rest];
  return [...spatial.map((i) => 2 * i + 2), 0, ...spatial.map((i) => 2 * i + 1), ...rest];
}

/** The shape after that permutation, with the axes of the block merged in. */
export function getReshapedPermuted(
  shape: number[],
  block: number[],
  count: number,
  batchToSpace = true,
): number[] {
  const [batch, ...rest] = shape;
  const factor = (i: number): number => block[i] ?? 1;
  return batchToSpace
    ? [batch / count, ...rest.map((size, i) => size * factor(i))]
    : [batch * count, ...rest.map((size, i) => size / factor(i))];
}

/** Where the cropped part begins, along the batch and the axes of a block. */
export function getSliceBeginCoords(crops: number[][], blockRank: number): number[] {
  return [0, ...upTo(blockRank).map((i) => crops[i][0])];
}

/** The size of the cropped part, along the same axes. */
export function getSliceSize(shape: number[], crops: number[][], blockRank: number): number[] {
  return [shape[0], ...upTo(blockRank).map((i) => shape[i + 1] - sum(crops[i]))];
}

/** A point that is given in fractions of an image, in pixels: x and then y. */
export function getImageCenter(center: number | Pair, height: number, width: number): Pair {
  const [x, y] = typeof center === 'number' ? [center, center] : center;
  return [x * width, y * height];
}
