import type { Complex } from './complex';
import { broadcastOffsets, forEachIndex, offsetOf, sameShape, sizeOf } from './shape';
import type { Index, Shape } from './shape';

export type DType = 'float32' | 'int32' | 'bool' | 'complex64' | 'string';

export const NUMERIC_DTYPES: readonly DType[] = ['float32', 'int32', 'complex64'];
export const ALL_DTYPES: readonly DType[] = ['float32', 'int32', 'bool', 'complex64', 'string'];

/** What the rounding error of each element is measured against. */
export interface ErrorScale {
  /** For a sum, the sum of the magnitudes of its terms. */
  readonly magnitudes: Float64Array;
  /** For a sum, the number of its terms that are not zero. */
  readonly terms?: Float64Array;
}

// A string is held as its number in this table, so that a reference that moves numbers moves strings too.
const texts = [''];
const textIds = new Map([['', 0]]);

export function idOfText(text: string): number {
  const id = textIds.get(text) ?? texts.push(text) - 1;
  textIds.set(text, id);
  return id;
}

/** The arrays of the references: float64 values, labelled with the dtype that the tensor has. */
export class NdArray {
  readonly shape: Shape;
  readonly values: Float64Array;

  /** Values are taken as they are. `build` and `array` also bring them into the dtype's range. */
  constructor(
    shape: Shape,
    readonly dtype: DType,
    values: ArrayLike<number>,
    readonly imag?: Float64Array,
    readonly scale?: ErrorScale,
  ) {
    if (values.length !== sizeOf(shape)) throw new Error(`${values.length} values for shape [${shape}].`);
    this.shape = [...shape];
    this.values = values instanceof Float64Array ? values : new Float64Array(values);
    if (dtype === 'complex64') this.imag ??= new Float64Array(values.length);
  }

  get rank(): number {
    return this.shape.length;
  }

  get size(): number {
    return this.values.length;
  }

  /** The element at an index (its real part). Outside the array: `outside` if given, or else an error. */
  at(index: Index, outside?: number): number {
    const offset = offsetOf(this.shape, index);
    if (offset >= 0) return this.values[offset];
    if (outside === undefined) throw new Error(`Index [${index}] is outside shape [${this.shape}].`);
    return outside;
  }

  complexAt(index: Index): Complex {
    return [this.at(index), this.imag?.[offsetOf(this.shape, index)] ?? 0];
  }

  strings(): string[] {
    return Array.from(this.values, (id) => texts[id]);
  }

  /** Keeps the error scale, as is right for a function whose slope is at most 1. */
  map(f: (value: number, offset: number) => number | boolean, dtype = this.dtype): NdArray {
    const values = new Float64Array(this.size);
    for (let i = 0; i < values.length; i++) values[i] = +f(this.values[i], i);
    return new NdArray(this.shape, dtype, narrow(values, dtype), undefined, this.scale);
  }

  reshape(shape: Shape): NdArray {
    return new NdArray(shape, this.dtype, this.values, this.imag, this.scale);
  }

  /** The elements at the given offsets, of any dtype. An offset of -1 gives `outside`. */
  take(shape: Shape, offsets: ArrayLike<number>, outside = 0): NdArray {
    const pick = (plane: Float64Array, fallback = 0): Float64Array => {
      const picked = new Float64Array(offsets.length);
      for (let i = 0; i < picked.length; i++) picked[i] = offsets[i] < 0 ? fallback : plane[offsets[i]];
      return picked;
    };
    const { imag, scale } = this;
    const moved = scale && { magnitudes: pick(scale.magnitudes), terms: scale.terms && pick(scale.terms) };
    return new NdArray(shape, this.dtype, pick(this.values, outside), imag && pick(imag), moved);
  }

  /** Moves data of any dtype: `source` says where each element comes from. Beyond the edge is `outside`. */
  rearrange(shape: Shape, source: (index: Index) => Index, outside = 0): NdArray {
    const offsets = new Int32Array(sizeOf(shape));
    forEachIndex(shape, (index, i) => (offsets[i] = offsetOf(this.shape, source(index))));
    return this.take(shape, offsets, outside);
  }

  broadcastTo(shape: Shape): NdArray {
    return sameShape(shape, this.shape) ? this : this.take(shape, broadcastOffsets(this.shape, shape));
  }

  /** The real and imaginary parts, as float32 arrays. */
  planes(): [NdArray, NdArray] {
    const imag = this.imag ?? new Float64Array(this.size);
    return [new NdArray(this.shape, 'float32', this.values), new NdArray(this.shape, 'float32', imag)];
  }

  /** States what the error is measured against, and for a sum the number of terms. Both are broadcast. */
  withScale(magnitudes: NdArray | number, terms?: NdArray | number): NdArray {
    const spread = (x: NdArray | number): Float64Array =>
      typeof x === 'number' ? new Float64Array(this.size).fill(x) : x.broadcastTo(this.shape).values;
    const scale = { magnitudes: spread(magnitudes), terms: terms === undefined ? undefined : spread(terms) };
    return new NdArray(this.shape, this.dtype, this.values, this.imag, scale);
  }
}

/** Wraps int32 values and makes bool values 0 or 1, in place. Floats keep all their digits. */
export function narrow(values: Float64Array, dtype: DType): Float64Array {
  if (dtype === 'int32') for (let i = 0; i < values.length; i++) values[i] |= 0;
  if (dtype === 'bool') for (let i = 0; i < values.length; i++) values[i] = values[i] === 0 ? 0 : 1;
  return values;
}
