import { NdArray } from '../../authoring';
import type { Draw } from '../../authoring';

export function flatInts(values: ArrayLike<number>, shape: readonly number[] = [values.length]): NdArray {
  return new NdArray(shape, 'int32', values);
}

/** `count` whole numbers below `bound`, in rising order. */
export function drawSorted(draw: Draw, count: number, bound: number): number[] {
  return [...draw.indices([count], bound).values].sort((a, b) => a - b);
}

/** Offsets that cut `count` items into rows, some of them empty. */
export function drawSplits(draw: Draw, count: number): number[] {
  const rows = draw.int(count > 0 ? 1 : 0, Math.ceil(count / 2) + 1);
  return rows > 0 ? [0, ...drawSorted(draw, rows - 1, count + 1), count] : [0];
}

export function cut<T>(items: readonly T[], splits: ArrayLike<number>): T[][] {
  return Array.from({ length: splits.length - 1 }, (_, row) => items.slice(splits[row], splits[row + 1]));
}

export function splitsOf(rows: readonly { length: number }[]): NdArray {
  let total = 0;
  return flatInts([0, ...rows.map(({ length }) => (total += length))]);
}

/** The rows of `values` with these numbers, in `shape`. Where the number is -1, `fallback` is broadcast in. */
export function pickRows(
  values: NdArray,
  rows: ArrayLike<number>,
  shape: readonly number[],
  fallback?: NdArray,
): NdArray {
  const element = values.shape.slice(1);
  const spare = fallback?.broadcastTo(element);
  const join = (a?: Float64Array, b?: Float64Array): Float64Array | undefined =>
    a && Float64Array.from([...a, ...(b ?? [])]);
  const count = values.shape[0];
  const table = spare
    ? new NdArray(
        [count + 1, ...element],
        values.dtype,
        join(values.values, spare.values) ?? [],
        join(values.imag, spare.imag),
      )
    : values;
  const picked = table.rearrange([rows.length, ...element], (index) =>
    index.with(0, rows[index[0]] < 0 ? count : rows[index[0]]),
  );
  return picked.reshape([...shape, ...element]);
}
