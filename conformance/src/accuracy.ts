import type { NdArray } from './reference/nd-array';

/**
 * Which unusual floats an op is tried on. `all`: the whole range, NaN and infinities. `finite`: the whole
 * range alone. `nonFinite`: NaN, infinities and -0 among values of ordinary size. `none`: none of them.
 */
export type Edges = 'all' | 'finite' | 'nonFinite' | 'none';

/** How far a float result may be from the reference. Results of other dtypes are always exact. */
export interface Accuracy {
  /** As the support table shows it. */
  readonly name: string;
  /** Whether 0 and -0 are told apart. */
  readonly signedZeros: boolean;
  /** The edges that such an op can answer for, unless its spec says otherwise. */
  readonly edges: Edges;
  /** Whether it promises more than a long sum taken in order can keep. */
  readonly isPairwise?: boolean;
  /** The error allowed in the element at each offset. Absent where the result must be correctly rounded. */
  readonly tolerance?: (expected: NdArray) => (offset: number) => number;
}

export const SMALLEST_NORMAL = 2 ** -126;
const EPSILON = 2 ** -23;
const bits = new DataView(new ArrayBuffer(8));

/** The distance between neighbouring float32 values at this magnitude. */
export function spacing(magnitude: number): number {
  bits.setFloat64(0, Math.min(Math.max(magnitude, SMALLEST_NORMAL), 2 ** 127));
  // Without its fraction, the number is the power of two below it.
  bits.setUint32(0, bits.getUint32(0) & 0xfff00000);
  bits.setUint32(4, 0);
  return bits.getFloat64(0) * EPSILON;
}

function modulus({ values, imag }: NdArray, offset: number): number {
  return imag ? Math.sqrt(values[offset] ** 2 + imag[offset] ** 2) : Math.abs(values[offset]);
}

function scaleOf(expected: NdArray, offset: number): number {
  if (!expected.scale) throw new Error('This accuracy class needs a reference that states its scale.');
  const magnitude = expected.scale.magnitudes[offset];
  return Math.max(Number.isFinite(magnitude) ? magnitude : 0, modulus(expected, offset), SMALLEST_NORMAL);
}

/** The reference rounded to float32, with the sign of zero. */
export const exact: Accuracy = { name: 'exact', signedZeros: true, edges: 'all' };

/** The same class, for an op that may give either zero. */
export function anyZero(accuracy: Accuracy): Accuracy {
  return { ...accuracy, signedZeros: false };
}

/** The class with more units in the last place: of its scale if it has one, and otherwise of the result. */
export function widened(accuracy: Accuracy, units: number): Accuracy {
  return {
    ...accuracy,
    name: `${accuracy.name}, and ${units} ULP for the device`,
    tolerance: (expected) => {
      const own = (accuracy.tolerance ?? ulp(0.5).tolerance)?.(expected);
      const size = (i: number): number => (expected.scale ? scaleOf(expected, i) : modulus(expected, i));
      return (i) => (own?.(i) ?? 0) + units * spacing(size(i));
    },
  };
}

/** Units in the last place of the result (of its modulus, if complex), or else an absolute error. */
export function ulp(units: number, { absolute = 0 } = {}): Accuracy {
  return {
    name: `${units} ULP${absolute ? ` or ${absolute.toPrecision(1)}` : ''}`,
    signedZeros: true,
    edges: 'all',
    tolerance: (expected) => (i) => Math.max(units * spacing(modulus(expected, i)), absolute),
  };
}

/** Units in the last place of the scale that the reference gives with `withScale`; `scale` names it. */
export function ulpOf(units: number, scale: string): Accuracy {
  return {
    name: `${units} ULP of ${scale}`,
    signedZeros: false,
    edges: 'nonFinite',
    tolerance: (expected) => (i) => units * EPSILON * scaleOf(expected, i),
  };
}

/** Units in the last place of the largest element of the result, for ops that mix all their inputs. */
export function normwise(units: number): Accuracy {
  return {
    name: `${units} ULP of the largest element`,
    signedZeros: false,
    edges: 'none',
    tolerance: (expected) => {
      const sizes = expected.values.map((_, i) => modulus(expected, i)).filter(Number.isFinite);
      const allowed = units * EPSILON * sizes.reduce((a, b) => Math.max(a, b), SMALLEST_NORMAL);
      return () => allowed;
    },
  };
}

function sumClass(name: string, extra: number, units: (terms: number) => number): Accuracy {
  return {
    name: extra ? `${name} + ${extra} ULP` : name,
    signedZeros: false,
    edges: 'nonFinite',
    tolerance: (expected) => {
      const terms = expected.scale?.terms;
      if (!terms) throw new Error(`The class "${name}" needs a reference that counts its terms.`);
      return (i) => (units(terms[i]) + extra) * EPSILON * scaleOf(expected, i);
    },
  };
}

/**
 * A sum whose error grows with the logarithm of its length. The constant leaves room for adding blocks of a
 * hundred or two terms in order. `extra` is the ULP of the work on each term, or on the sum.
 */
export function pairwise(extra = 0): Accuracy {
  const units = (n: number): number => Math.min(n / 2, 16 + 2 * Math.log2(n + 1));
  return { ...sumClass('pairwise sum', extra, units), isPairwise: true };
}

/** A sum of products in any order: each rounding adds half a unit. */
export function dotProduct(extra = 0): Accuracy {
  return sumClass('dot product', extra, (n) => (n + 1) / 2);
}
