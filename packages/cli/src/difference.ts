import type { DataType, Tensor } from '@isotensor/core';
import { formatNumber, formatShape } from './report/text';

/** A tensor's values on the host. */
export interface Snapshot {
  readonly dtype: DataType;
  readonly shape: readonly number[];
  readonly values: ArrayLike<number | string>;
}

export interface Difference {
  /** The largest difference over the largest finite value of the reference. Infinite for what is not a matter of rounding. */
  readonly error: number;
  /** Where that is, in words. */
  readonly detail: string;
}

/** Below this, a whole tensor is rounding noise, or what a GPU may flush to zero. */
const SMALLEST_SCALE = 1e-6;

export function snapshotOf(tensor: Tensor): Snapshot {
  return { dtype: tensor.dtype, shape: tensor.shape, values: tensor.dataSync<DataType>() };
}

export function differenceOf(reference: Snapshot, other: Snapshot): Difference {
  const [expected, found] = [reference, other].map(({ dtype, shape }) => `${dtype} ${formatShape(shape)}`);
  if (expected !== found) return { error: Infinity, detail: `${expected} against ${found}` };
  const isRounded = reference.dtype === 'float32' || reference.dtype === 'complex64';
  let [scale, largest, place] = [SMALLEST_SCALE, 0, -1];
  for (let i = 0; i < reference.values.length; i++) {
    const [a, b] = [reference.values[i] as number, other.values[i] as number];
    if (Number.isFinite(a)) scale = Math.max(scale, Math.abs(a));
    if (a === b || Object.is(a, b)) continue;
    const gap = (isRounded && Math.abs(a - b)) || Infinity;
    if (gap > largest) [largest, place] = [gap, i];
  }
  if (place < 0) return { error: 0, detail: 'the same' };
  const [a, b] = [reference, other].map(({ values }) => values[place]);
  const show = (value: number | string): string =>
    typeof value === 'string'
      ? JSON.stringify(value.slice(0, 40))
      : String(Number(value.toPrecision(isRounded ? 8 : 10)));
  return { error: largest / scale, detail: `element ${place} is ${show(a)} against ${show(b)}` };
}

export function formatError(error: number): string {
  return Number.isFinite(error) ? formatNumber(Number(error.toPrecision(2))) : 'unequal';
}
