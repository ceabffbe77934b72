// A partitioned variable is saved in slices, and restored in slices that need not be the same.
import { sizeFromShape } from '@isotensor/core/backend';
import { keyOf } from './table';

/** A box within a tensor. A length of -1 stands for the whole axis. */
export type Slice = readonly { readonly start: number; readonly length: number }[];

export interface Box {
  readonly start: readonly number[];
  readonly shape: readonly number[];
}

/** Reads what a restore op asks for, such as `10 4 0,5:-`: the whole shape, and a range of each axis. */
export function parseSlice(text: string): Slice | undefined {
  if (text === '') return undefined;
  return (text.split(' ').at(-1) as string).split(':').map((range) => {
    const [start, length] = range === '-' ? [0, -1] : range.split(',').map(Number);
    return { start, length };
  });
}

export function boxOf(slice: Slice | undefined, whole: readonly number[]): Box {
  const ranges = slice ?? whole.map((length) => ({ start: 0, length }));
  const start = ranges.map((range) => range.start);
  const shape = ranges.map(({ length }, axis) => (length === -1 ? whole[axis] : length));
  const fits = (length: number, axis: number): boolean =>
    Number.isInteger(start[axis]) &&
    Number.isInteger(length) &&
    Math.min(start[axis], length) >= 0 &&
    start[axis] + length <= whole[axis];
  if (shape.length === whole.length && shape.every(fits)) return { start, shape };
  throw new Error(`a slice of it does not lie within its shape [${whole}]`);
}

export function overlap(a: Box, b: Box): Box {
  const start = a.start.map((from, axis) => Math.max(from, b.start[axis]));
  const end = (box: Box, axis: number): number => box.start[axis] + box.shape[axis];
  return {
    start,
    shape: start.map((from, axis) => Math.max(0, Math.min(end(a, axis), end(b, axis)) - from)),
  };
}

/** Calls `copy` for each row that two boxes share, with its first element in each of them, and its length. */
export function forSharedRows(
  from: Box,
  to: Box,
  copy: (source: number, target: number, count: number) => void,
): void {
  const { start, shape } = overlap(from, to);
  if (sizeFromShape(shape) === 0) return;
  const walk = (axis: number, source: number, target: number): void => {
    const sourceStart = source * from.shape[axis] + start[axis] - from.start[axis];
    const targetStart = target * to.shape[axis] + start[axis] - to.start[axis];
    if (axis === shape.length - 1) copy(sourceStart, targetStart, shape[axis]);
    else for (let i = 0; i < shape[axis]; i++) walk(axis + 1, sourceStart + i, targetStart + i);
  };
  if (shape.length === 0) copy(0, 0, 1);
  else walk(0, 0, 0);
}

/** A number whose bytes sort as it does: a leading 1 for each of its bytes, a 0, and its bits. -1 sorts just below 0. */
function sortable(value: number): number[] {
  if (value < 0) return [0x7f];
  let count = 1;
  while (value >= 2 ** (7 * count - 1)) count++;
  const marked = value + (2 ** count - 1) * 2 ** (7 * count);
  return Array.from({ length: count }, (_, i) => Math.floor(marked / 256 ** (count - 1 - i)) % 256);
}

/** The key under which the index has a slice: a 0, the tensor's own key with 0 and 255 escaped, the rank, the ranges. */
export function sliceKey(key: string, slice: Slice): string {
  const escaped = [...key].map((byte) => ({ '\0': '\0\xff', '\xff': '\xff\0' })[byte] ?? byte).join('');
  const rank = slice.length === 0 ? [0] : [1, slice.length];
  const ranges = slice.flatMap(({ start, length }) => [...sortable(start), ...sortable(length)]);
  return `\0${escaped}\0\x01${keyOf([...rank, ...ranges])}`;
}
