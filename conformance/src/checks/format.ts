import { NdArray } from '../reference/nd-array';

const SHOWN_ELEMENTS = 24;

/** The fewest digits that give the same float32. */
function formatFloat(value: number): string {
  if (Object.is(value, -0)) return '-0';
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(Number(value.toPrecision(9)));
}

export function formatElement(x: NdArray, offset: number): string {
  const value = x.values[offset];
  if (x.dtype === 'string') return JSON.stringify(x.take([], [offset]).strings()[0]);
  if (x.imag) return `(${formatFloat(value)}, ${formatFloat(x.imag[offset])})`;
  return x.dtype === 'float32' ? formatFloat(value) : String(value);
}

/** An argument or a result, with the start of each array's contents. */
export function format(value: unknown): string {
  if (value instanceof NdArray) {
    const shown = Array.from({ length: Math.min(value.size, SHOWN_ELEMENTS) }, (_, i) =>
      formatElement(value, i),
    );
    return `${value.dtype}[${value.shape}] {${shown.join(', ')}${value.size > shown.length ? ', …' : ''}}`;
  }
  if (Array.isArray(value)) return `[${value.map(format).join(', ')}]`;
  if (typeof value === 'function') return value.name || 'function';
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  return `{ ${Object.entries(value)
    .map(([key, each]) => `${key}: ${format(each)}`)
    .join(', ')} }`;
}

export function formatCall(op: string, args: readonly unknown[]): string {
  return `${op}(${args.map(format).join(', ')})`;
}
