// The ways in which routines walk over their items.
import { type Int, local, loop, type Value, when } from '@isotensor/kernels';
import { coordinatesOf, upTo } from '@isotensor/kernels/internal';
import { elementAt, splat, store, storeFirst } from './instructions';

/** Counts through the positions [from, to) of a shape. It divides once, and then carries like an odometer. */
export function forEachCoordinate(
  shape: readonly Int[],
  from: Int,
  to: Int,
  visit: (at: Int[], index: Int) => void,
): void {
  const digits = coordinatesOf(from, shape).map((digit) => local(digit));
  const increment = (axis: number): void => {
    digits[axis].update((digit) => digit.add(1));
    if (axis === 0) return;
    when(digits[axis].get().eq(shape[axis]), () => {
      digits[axis].set(from.like(0));
      increment(axis - 1);
    });
  };
  loop({ from, to }, (index) => {
    visit(
      digits.map((digit) => digit.get()),
      index,
    );
    increment(shape.length - 1);
  });
}

/** Visits the rows that hold the elements [begin, end): their coordinates, first index, and range of columns. */
export function forEachRow(
  grid: readonly Int[],
  begin: Int,
  end: Int,
  visit: (row: Int[], first: Int, from: Int, to: Int) => void,
): void {
  if (grid.length === 1) return visit([], begin.like(0), begin, end);
  const width = grid[grid.length - 1];
  forEachCoordinate(grid.slice(0, -1), begin.div(width), end.sub(1).div(width).add(1), (row, index) => {
    const first = index.mul(width);
    visit(row, first, begin.sub(first).max(0), end.sub(first).min(width));
  });
}

/** A vector of a row. Only its first `count` lanes are in the row, if that is given. */
export interface Span {
  readonly index: Int;
  readonly count?: Int;
}

/** Covers [0, length) with groups of whole vectors, a power of two at a time, and then with single vectors. */
export function forEachVector(
  lanes: number,
  group: number,
  length: Int,
  visit: (spans: Span[]) => void,
): void {
  const step = group * lanes;
  const whole = length.and(-step);
  loop({ to: whole, step }, (first) => visit(upTo(group).map((v) => ({ index: first.add(v * lanes) }))));
  loop({ from: whole, to: length, step: lanes }, (index) => visit([{ index, count: length.sub(index) }]));
}

export function storeSpans(row: Int, spans: readonly Span[], values: readonly Value[]): void {
  spans.forEach(({ index, count }, v) => {
    if (count) storeFirst(count, elementAt(row, index), values[v]);
    else store(elementAt(row, index), splat(values[v]));
  });
}

/** Covers [from, to) with steps of `size`, and then with single steps. */
export function inSteps(size: number, from: Int, to: Int, visit: (index: Int, size: number) => void): void {
  const rest = to.sub(to.sub(from).rem(size));
  loop({ from, to: rest, step: size }, (index) => visit(index, size));
  loop({ from: rest, to }, (index) => visit(index, 1));
}

/** The sum of each coordinate times its stride. */
export function offsetOf(at: readonly Int[], strides: readonly Int[], start: Int): Int {
  return strides.reduce((sum, stride, axis) => sum.add(at[axis].mul(stride)), start);
}
