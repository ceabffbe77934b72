import { cx, dotProduct, filled, NdArray, pairwise, sizeOf, spec } from '../../authoring';
import type { Complex, Draw, Spec } from '../../authoring';
import { factors, NUMBERS } from './lanes';

type Options = [axis: number | undefined, exclusive: boolean | undefined, reverse: boolean | undefined];

function options(draw: Draw, rank: number): Options {
  return [draw.optional(draw.axis(rank)), draw.optional(draw.bool()), draw.optional(draw.bool())];
}

/** For each element, what `next` has made of `initial` by the time that the scan reaches it. */
function running<T>(
  { shape, size }: NdArray,
  [axis = 0, exclusive, reverse]: Options,
  initial: T,
  next: (state: T, offset: number) => T,
): T[] {
  const at = (axis + shape.length) % shape.length;
  const [length, stride] = [shape[at], sizeOf(shape.slice(at + 1))];
  const states = new Array<T>(size);
  for (let line = 0; line * length < size; line++) {
    const first = Math.floor(line / stride) * length * stride + (line % stride);
    for (let step = 0, state = initial; step < length; step++) {
      const offset = first + (reverse ? length - 1 - step : step) * stride;
      const before = state;
      state = next(state, offset);
      states[offset] = exclusive ? before : state;
    }
  }
  return states;
}

function scanned(
  x: NdArray,
  how: Options,
  initial: number,
  combine: (a: number, b: number) => number,
): NdArray {
  const values = running(x, how, initial, (state, i) => combine(state, x.values[i]));
  return new NdArray(x.shape, x.dtype === 'bool' ? 'int32' : x.dtype, values);
}

const isWhole = ({ dtype }: NdArray): boolean => dtype === 'int32' || dtype === 'bool';
const refuses = { 'an axis out of range': [filled([2, 3]), 2], 'a scalar': [filled([])] };

export const scanSpecs: Spec[] = [
  spec('cumsum', {
    dtypes: NUMBERS,
    args: (draw) => {
      const x = draw.tensor(draw.shape({ minRank: 1 }));
      return [x, ...options(draw, x.rank)];
    },
    reference: (x, ...how) => {
      if (isWhole(x)) return scanned(x, how, 0, (a, b) => (a + b) | 0);
      return scanned(x, how, 0, (a, b) => a + b).withScale(
        scanned(x, how, 0, (a, b) => a + Math.abs(b)),
        scanned(x, how, 0, (a, b) => a + Number(b !== 0)),
      );
    },
    planewise: true,
    accuracy: pairwise(),
    examples: [[filled([100_000], 'float32', Math.fround(0.1)), 0, false, false]],
    refuses,
    effort: 2,
  }),
  spec('cumprod', {
    dtypes: NUMBERS,
    args: (draw) => {
      const x = factors(draw, draw.shape({ minRank: 1 }));
      return [x, ...options(draw, x.rank)];
    },
    reference: (x, ...how) => {
      if (isWhole(x)) return scanned(x, how, 1, Math.imul);
      const { values, imag } = x;
      const roundings = scanned(x, how, 0, (count) => count + (imag ? 4 : 1));
      if (!imag) return scanned(x, how, 1, (a, b) => a * b).withScale(0, roundings);
      const products = running<Complex>(x, how, [1, 0], (z, i) => cx.mul(z, [values[i], imag[i]]));
      const [re, im] = [0, 1].map((plane) => Float64Array.from(products, (z) => z[plane]));
      return new NdArray(x.shape, x.dtype, re, im).withScale(0, roundings);
    },
    accuracy: dotProduct(),
    refuses,
    effort: 2,
  }),
];
