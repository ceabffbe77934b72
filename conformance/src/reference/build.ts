import type { Complex } from './complex';
import { idOfText, narrow, NdArray } from './nd-array';
import type { DType } from './nd-array';
import { broadcastShape, forEachIndex, sizeOf } from './shape';
import type { Index, Shape } from './shape';
import { leavesOf, mapLeaves } from './tree';

export function build(
  shape: Shape,
  element: (index: Index, offset: number) => number | boolean,
  dtype: DType = 'float32',
): NdArray {
  const values = new Float64Array(sizeOf(shape));
  forEachIndex(shape, (index, i) => (values[i] = +element(index, i)));
  return new NdArray(shape, dtype, narrow(values, dtype));
}

export function buildComplex(shape: Shape, element: (index: Index, offset: number) => Complex): NdArray {
  const imag = new Float64Array(sizeOf(shape));
  const real = build(shape, (index, i) => {
    const z = element(index, i);
    imag[i] = z[1];
    return z[0];
  });
  return new NdArray(shape, 'complex64', real.values, imag);
}

export function filled(shape: Shape, dtype: DType = 'float32', value = 1): NdArray {
  return build(shape, () => (dtype === 'string' ? idOfText(String(value)) : value), dtype);
}

type Nested = number | boolean | string | readonly Nested[];

/** An array from a literal. Its dtype is float32, bool or string, as the literal has it, unless given. */
export function array(literal: Nested, dtype?: DType): NdArray {
  const shape: number[] = [];
  for (let level = literal; typeof level === 'object'; level = level[0]) shape.push(level.length);
  const flat = ([literal] as unknown[]).flat(Infinity);
  const values = Float64Array.from(flat, (x) => (typeof x === 'string' ? idOfText(x) : Number(x)));
  dtype ??= typeof flat[0] === 'string' ? 'string' : typeof flat[0] === 'boolean' ? 'bool' : 'float32';
  return new NdArray(shape, dtype, narrow(values, dtype));
}

export function ofStrings(shape: Shape, strings: readonly string[]): NdArray {
  return new NdArray(shape, 'string', strings.map(idOfText));
}

/** Joins two planes. An error scale is the sum of theirs. */
export function ofPlanes(real: NdArray, imag: NdArray): NdArray {
  const join = (a: Float64Array, b?: Float64Array): Float64Array => a.map((x, i) => x + (b?.[i] ?? 0));
  const scale = real.scale && {
    magnitudes: join(real.scale.magnitudes, imag.scale?.magnitudes),
    terms: real.scale.terms?.map((count, i) => Math.max(count, imag.scale?.terms?.[i] ?? 0)),
  };
  return new NdArray(real.shape, 'complex64', real.values, imag.values, scale);
}

/** Applies a function to the elements of arrays that are broadcast together. */
export function zip(
  operands: readonly NdArray[],
  f: (...elements: number[]) => number | boolean,
  dtype: DType = 'float32',
): NdArray {
  const shape = broadcastShape(...operands.map((x) => x.shape));
  const [first, ...others] = operands.map((x) => x.broadcastTo(shape).values);
  const result = new NdArray(shape, dtype, first);
  if (others.length === 1) return result.map((a, i) => f(a, others[0][i]));
  const elements = operands.map(() => 0);
  return result.map((a, i) => {
    elements[0] = a;
    for (let j = 0; j < others.length; j++) elements[j + 1] = others[j][i];
    return f(...elements);
  });
}

/**
 * Extends a real reference to complex64, for an op that treats both planes alike: one that moves or sums.
 * Arrays of int32 and bool, such as indices and masks, go to both planes unchanged.
 */
export function planewise<Args extends unknown[], Result>(
  reference: (...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => {
    let isComplex = false;
    mapLeaves(args, NdArray, (x) => (isComplex ||= x.dtype === 'complex64'));
    if (!isComplex) return reference(...args);
    const [real, imag] = [0, 1].map((plane) => {
      const toPlane = (x: NdArray): NdArray => (x.imag || x.dtype === 'float32' ? x.planes()[plane] : x);
      return reference(...(mapLeaves(args, NdArray, toPlane) as Args));
    });
    const imags = leavesOf(imag, NdArray);
    const join = (x: NdArray, path: string): NdArray =>
      x.dtype === 'float32' ? ofPlanes(x, imags.get(path) ?? x) : x;
    return mapLeaves(real, NdArray, join) as Result;
  };
}
