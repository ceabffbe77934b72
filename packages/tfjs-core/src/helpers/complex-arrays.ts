// Complex numbers in plain arrays, where real and imaginary parts take turns.
import type { TypedArray } from '@isotensor/core';

type Parts<T> = { real: T; imag: T };

export function getComplexWithIndex(values: Float32Array, index: number): Parts<number> {
  return { real: values[2 * index], imag: values[2 * index + 1] };
}

export function assignToTypedArray(values: TypedArray, real: number, imag: number, index: number): void {
  values[2 * index] = real;
  values[2 * index + 1] = imag;
}

export function mergeRealAndImagArrays(real: Float32Array, imag: Float32Array): Float32Array {
  if (real.length !== imag.length)
    throw new Error(`Found ${real.length} real parts, and ${imag.length} imaginary.`);
  return new Float32Array(2 * real.length).map((_, i) => (i % 2 ? imag : real)[i >> 1]);
}

function tabulate(count: number, at: (index: number) => Parts<number>): Parts<Float32Array> {
  const [real, imag] = [new Float32Array(count), new Float32Array(count)];
  for (let i = 0; i < real.length; i++) ({ real: real[i], imag: imag[i] } = at(i));
  return { real, imag };
}

export function splitRealAndImagArrays(values: Float32Array): Parts<Float32Array> {
  return tabulate(values.length >> 1, (i) => getComplexWithIndex(values, i));
}

export function complexWithEvenIndex(values: Float32Array): Parts<Float32Array> {
  return tabulate((values.length + 2) >> 2, (i) => getComplexWithIndex(values, 2 * i));
}

export function complexWithOddIndex(values: Float32Array): Parts<Float32Array> {
  return complexWithEvenIndex(values.subarray(2));
}

/** The factor of step `k` in a Fourier transform of length `n`. */
export function exponent(k: number, n: number, inverse: boolean): Parts<number> {
  const angle = 2 * Math.PI * (k / n) * (inverse ? 1 : -1);
  return { real: Math.cos(angle), imag: Math.sin(angle) };
}

/** The first half of those factors. */
export function exponents(n: number, inverse: boolean): Parts<Float32Array> {
  return tabulate(n >> 1, (k) => exponent(k, n, inverse));
}
