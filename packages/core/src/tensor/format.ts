// The text of `toString` and `print`. Its layout is TensorFlow.js's, since people keep it in snapshots.
import type { DataType, TypedArray } from './dtype';
import { type Shape, sizeFromShape, stridesOf } from './shape';

/** A longer axis shows only its ends. */
const MAX_SHOWN = 20;
const SHOWN_AT_EACH_END = 3;
const GAP = -1;
const MARGIN = '    ';

type Values = TypedArray | string[];

function formatNumber(value: number): string {
  // Seven decimals, but what is not zero never looks like zero.
  return String(Number(value.toFixed(7)) || Number(value.toPrecision(3)));
}

function formatElement(values: Values, index: number, dtype: DataType): string {
  if (Array.isArray(values)) return `'${values[index]}'`;
  if (dtype === 'bool') return String(values[index] !== 0);
  if (dtype !== 'complex64') return formatNumber(values[index]);
  const imag = values[2 * index + 1];
  return `${formatNumber(values[2 * index])} ${imag < 0 ? '-' : '+'} ${formatNumber(Math.abs(imag))}j`;
}

function shownPositions(length: number): number[] {
  const from = (start: number, count: number): number[] => Array.from({ length: count }, (_, i) => start + i);
  if (length <= MAX_SHOWN) return from(0, length);
  return [...from(0, SHOWN_AT_EACH_END), GAP, ...from(length - SHOWN_AT_EACH_END, SHOWN_AT_EACH_END)];
}

function formatValues(values: Values, shape: Shape, dtype: DataType): string {
  const last = shape.length - 1;
  if (last < 0) return Array.isArray(values) ? values[0] : formatElement(values, 0, dtype);

  const size = sizeFromShape(shape);
  const widths = shownPositions(shape[last]).map((column) => {
    let width = 0;
    for (let i = column; column !== GAP && i < size; i += shape[last]) {
      width = Math.max(width, formatElement(values, i, dtype).length);
    }
    return width;
  });
  const strides = stridesOf(shape);
  const open = shape.slice(0, last).includes(0) ? ' [' : '[';

  const block = (axis: number, start: number): string => {
    const items = shownPositions(shape[axis]).map((position, i) => {
      if (position === GAP) return '...';
      const index = start + position * strides[axis];
      return axis < last ? block(axis + 1, index) : formatElement(values, index, dtype).padEnd(widths[i]);
    });
    const lineBreak = '\n'.repeat(last - axis) + MARGIN + ' '.repeat(axis + 1);
    return `${open}${items.join(axis < last ? `,${lineBreak}` : ', ')}]`;
  };
  return block(0, 0);
}

export function formatTensor(values: Values, shape: Shape, dtype: DataType, verbose: boolean): string {
  const facts = verbose ? [`dtype: ${dtype}`, `rank: ${shape.length}`, `shape: [${shape}]`, 'values:'] : [];
  return `${['Tensor', ...facts].join('\n  ')}\n${MARGIN}${formatValues(values, shape, dtype)}`;
}
