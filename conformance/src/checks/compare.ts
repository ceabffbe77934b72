import type { Accuracy } from '../accuracy';
import type { NdArray } from '../reference/nd-array';
import { indexOf, sameShape } from '../reference/shape';
import { formatElement } from './format';

// Rounding gives infinity from here on, so errors near the end of the range are measured against it.
const OVERFLOW = 2 ** 128;

function distance(actual: number, expected: number): number {
  if (!Number.isFinite(expected)) return Infinity;
  const clamp = (x: number): number => Math.min(Math.max(x, -OVERFLOW), OVERFLOW);
  return Math.abs(clamp(actual) - clamp(expected));
}

export interface Difference {
  readonly text: string;
  /** The first wrong element, where the shape and the dtype are right. */
  readonly offset?: number;
}

export function compare(actual: NdArray, expected: NdArray, accuracy: Accuracy): Difference | undefined {
  if (actual.dtype !== expected.dtype || !sameShape(actual.shape, expected.shape)) {
    return { text: `is ${actual.dtype}[${actual.shape}], expected ${expected.dtype}[${expected.shape}]` };
  }
  const isFloat = expected.dtype === 'float32' || expected.dtype === 'complex64';
  const tolerance = isFloat ? accuracy.tolerance?.(expected) : undefined;
  const signedZeros = isFloat && accuracy.signedZeros && !(expected.imag && tolerance);
  const agrees = (found: number, wanted: number, offset: number): boolean => {
    const rounded = isFloat ? Math.fround(wanted) : wanted;
    if (found === rounded) return wanted !== 0 || !signedZeros || Object.is(found, wanted);
    if (Number.isNaN(found) || Number.isNaN(wanted)) return Number.isNaN(found) && Number.isNaN(wanted);
    return tolerance !== undefined && distance(found, wanted) <= tolerance(offset);
  };

  let [offset, count] = [-1, 0];
  for (let i = expected.size - 1; i >= 0; i--) {
    const found = actual.values[i];
    if (found === expected.values[i] && found !== 0 && !actual.imag) continue;
    const imagAgrees = !actual.imag || !expected.imag || agrees(actual.imag[i], expected.imag[i], i);
    if (!imagAgrees || !agrees(found, expected.values[i], i)) [offset, count] = [i, count + 1];
  }
  if (count === 0) return undefined;
  const allowed = tolerance ? ` ± ${tolerance(offset).toPrecision(2)} (${accuracy.name})` : '';
  const values = `${formatElement(actual, offset)}, expected ${formatElement(expected, offset)}${allowed}`;
  return {
    offset,
    text: `at [${indexOf(expected.shape, offset)}] is ${values}; wrong: ${count} of ${expected.size}`,
  };
}
