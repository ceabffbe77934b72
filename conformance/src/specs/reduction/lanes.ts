// What the references of this group share.
import { NdArray, reduce, zip } from '../../authoring';
import type { Draw } from '../../authoring';

export type Axis = number | readonly number[] | null | undefined;

export const REAL = ['float32', 'int32', 'bool'] as const;
export const NUMBERS = [...REAL, 'complex64'] as const;

export const total = (lane: Float64Array): number => lane.reduce((a, b) => a + b, 0);
export const average = (lane: Float64Array): number => total(lane) / lane.length;
export const greatest = (lane: Float64Array): number => lane.reduce((a, b) => Math.max(a, b), -Infinity);
export const least = (lane: Float64Array): number => lane.reduce((a, b) => Math.min(a, b), Infinity);

/** The arguments of a reduction. */
export function reductionArgs(draw: Draw, x = draw.tensor()): [NdArray, Axis, boolean | undefined] {
  return [x, draw.axes(x.rank), draw.optional(draw.bool())];
}

/** A float for each lane, in a shape that broadcasts to `x`. */
export function perLane(x: NdArray, axis: Axis, f: (lane: Float64Array) => number): NdArray {
  return reduce(x, axis, true, f, 'float32');
}

export function magnitudes(x: NdArray): NdArray {
  return zip(x.planes(), Math.hypot);
}

/**
 * Factors so near the unit circle that no product of them overflows, in whatever order. Zeros, infinities
 * and NaN stay, and gradients are tried at one or two zeros.
 */
export function factors(draw: Draw, shape: readonly number[]): NdArray {
  const x = draw.tensor(shape);
  if (x.dtype === 'int32') return draw.bool() ? x : x.map((value) => value | 1);
  if (x.dtype === 'bool' || x.dtype === 'string') return x;
  const zeros = draw.list(draw.forGradient ? draw.int(0, 2) : 0, () => draw.int(0, Math.max(0, x.size - 1)));
  const spread = Math.min(0.5, (draw.forGradient ? 2 : 40) / x.size);
  const sizes = magnitudes(x).values;
  const [real, imag] = x.planes().map(({ values }) =>
    values.map((value, i) => {
      if (zeros.includes(i)) return 0;
      const isOrdinary = sizes[i] > 0 && sizes[i] < Infinity;
      return isOrdinary ? Math.fround((value / sizes[i]) * Math.exp(spread * Math.sin(9 * sizes[i]))) : value;
    }),
  );
  return new NdArray(shape, x.dtype, real, x.imag && imag);
}
