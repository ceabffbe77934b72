import type { DataType, Tensor } from '@isotensor/core';
import { formatNumber } from './text';

const FIRST_VALUES = 8;
const MAX_STRING_LENGTH = 40;

interface Statistics {
  /** These four leave out what is not finite. */
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  /** The position of `max` among the flat values. */
  readonly argMax: number;
  readonly nonFinite: number;
}

export interface TensorSummary extends Partial<Statistics> {
  readonly dtype: DataType;
  readonly shape: readonly number[];
  /** The first few. Complex numbers alternate their parts. */
  readonly values: readonly (number | string)[];
}

function statisticsOf(values: ArrayLike<number>): Statistics {
  let [min, max, sum, argMax, finite] = [Infinity, -Infinity, 0, -1, 0];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!Number.isFinite(value)) continue;
    if (value > max) [max, argMax] = [value, i];
    min = Math.min(min, value);
    sum += value;
    finite++;
  }
  return { min, max, mean: sum / finite, argMax, nonFinite: values.length - finite };
}

export async function summarize(tensor: Tensor): Promise<TensorSummary> {
  const { dtype, shape, size } = tensor;
  const all = await tensor.data<DataType>();
  const isReal = size > 0 && dtype !== 'string' && dtype !== 'complex64';
  const values = Array.from<number | string>(all.slice(0, FIRST_VALUES));
  return { dtype, shape, ...(isReal && statisticsOf(all as ArrayLike<number>)), values };
}

function formatValue(value: number | string, dtype: DataType): string {
  if (typeof value === 'number') return dtype === 'bool' ? String(value === 1) : formatNumber(value);
  return JSON.stringify(value.length > MAX_STRING_LENGTH ? `${value.slice(0, MAX_STRING_LENGTH)}…` : value);
}

function coordinatesOf(position: number, shape: readonly number[]): number[] {
  let rest = position;
  const backwards = shape.toReversed().map((size) => {
    const coordinate = rest % size;
    rest = (rest - coordinate) / size;
    return coordinate;
  });
  return backwards.reverse();
}

export function describeValues(summary: TensorSummary): string[] {
  const { dtype, shape, values, min = NaN, max = NaN, mean = NaN, argMax = -1, nonFinite = 0 } = summary;
  const count = shape.reduce((size, length) => size * length, dtype === 'complex64' ? 2 : 1);
  const shown = values.map((value) => formatValue(value, dtype)).join(', ');
  const lines = [count > values.length ? `${shown}, …` : shown || 'no values'];
  if (count > values.length && argMax >= 0) {
    const place = coordinatesOf(argMax, shape).join(', ');
    lines.push(
      `min ${formatNumber(min)}, mean ${formatNumber(mean)}, max ${formatNumber(max)} at [${place}]`,
    );
  }
  if (nonFinite > 0) lines.push(`NaN or infinite: ${nonFinite} of ${count}`);
  return lines;
}
