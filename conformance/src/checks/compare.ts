import { SMALLEST_NORMAL } from '../accuracy';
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

/** For a device that flushes subnormals: a result that may be subnormal may then be either zero. */
interface Underflow {
  /** What terms that were flushed on the way may have added up to. */
  readonly lost: number;
  /** Whether `expected` took subnormal inputs as zeros. One that is only passed on then stands for a zero. */
  readonly inputsFlushed: boolean;
}

const isFloat = ({ dtype }: NdArray): boolean => dtype === 'float32' || dtype === 'complex64';

/** The offsets, of all or `among` some, at which two arrays of one shape and dtype disagree. */
export function wrongOffsets(
  actual: NdArray,
  expected: NdArray,
  accuracy: Accuracy,
  { among, underflow }: { among?: readonly number[]; underflow?: Underflow } = {},
): number[] {
  const rounds = isFloat(expected);
  const tolerance = rounds ? accuracy.tolerance?.(expected) : undefined;
  const signedZeros = rounds && accuracy.signedZeros && !(expected.imag && tolerance);
  const underflows = (found: number, wanted: number, allowed: number): boolean => {
    if (!underflow || !rounds) return false;
    if (wanted === 0 && !underflow.inputsFlushed) return false;
    const isZero = found === 0 || (underflow.inputsFlushed && Math.abs(found) < SMALLEST_NORMAL);
    if (isZero && Math.abs(wanted) - allowed < SMALLEST_NORMAL) return true;
    return distance(found, wanted) <= allowed + underflow.lost;
  };
  const agrees = (found: number, wanted: number, offset: number): boolean => {
    const rounded = rounds ? Math.fround(wanted) : wanted;
    if (found === rounded)
      return wanted !== 0 || !signedZeros || Object.is(found, wanted) || underflows(found, wanted, 0);
    if (Number.isNaN(found) || Number.isNaN(wanted)) return Number.isNaN(found) && Number.isNaN(wanted);
    const allowed = tolerance?.(offset) ?? 0;
    return (
      (tolerance !== undefined && distance(found, wanted) <= allowed) || underflows(found, wanted, allowed)
    );
  };

  const wrong: number[] = [];
  for (let k = 0; k < (among?.length ?? expected.size); k++) {
    const i = among ? among[k] : k;
    const found = actual.values[i];
    if (found === expected.values[i] && found !== 0 && !actual.imag) continue;
    const imagAgrees = !actual.imag || !expected.imag || agrees(actual.imag[i], expected.imag[i], i);
    if (!imagAgrees || !agrees(found, expected.values[i], i)) wrong.push(i);
  }
  return wrong;
}

/** `known` are the wrong offsets, where they have been worked out already. */
export function compare(
  actual: NdArray,
  expected: NdArray,
  accuracy: Accuracy,
  known?: readonly number[],
): Difference | undefined {
  if (actual.dtype !== expected.dtype || !sameShape(actual.shape, expected.shape)) {
    return { text: `is ${actual.dtype}[${actual.shape}], expected ${expected.dtype}[${expected.shape}]` };
  }
  const wrong = known ?? wrongOffsets(actual, expected, accuracy);
  if (wrong.length === 0) return undefined;
  const [offset] = wrong;
  const tolerance = isFloat(expected) ? accuracy.tolerance?.(expected) : undefined;
  const allowed = tolerance ? ` ± ${tolerance(offset).toPrecision(2)} (${accuracy.name})` : '';
  const values = `${formatElement(actual, offset)}, expected ${formatElement(expected, offset)}${allowed}`;
  return {
    offset,
    text: `at [${indexOf(expected.shape, offset)}] is ${values}; wrong: ${wrong.length} of ${expected.size}`,
  };
}
