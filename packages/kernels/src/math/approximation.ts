// What the elementary functions are built from. Their coefficients are minimax fits for relative error,
// rounded to float32 one by one, with the later ones fitted again after each.
import { type Float, float, type Int } from '../language';
import { bitsOf } from './bits';

/** By Horner's rule, from the constant term up. */
export function polynomial(x: Float, coefficients: readonly number[]): Float {
  const highest = float(coefficients[coefficients.length - 1]);
  return coefficients.slice(0, -1).reduceRight((sum, coefficient) => sum.mulAdd(x, coefficient), highest);
}

/** `x + x³ · polynomial(x²)`. Adding `x` last keeps the rounding errors of the rest small beside it. */
export function oddSeries(x: Float, coefficients: readonly number[]): Float {
  const square = x.mul(x);
  return polynomial(square, coefficients).mul(square).mulAdd(x, x);
}

/** The rounded sum, and what the rounding lost. That is exact if `large` is the larger, or if nothing is lost. */
export function sumAndError(large: Float, small: Float): [sum: Float, error: Float] {
  const sum = large.add(small).rounded();
  return [sum, large.sub(sum).rounded().add(small).rounded()];
}

/** Floats near this are one apart, so adding it rounds to a whole number, which lands in the low bits. */
const ROUNDER = 1.5 * 2 ** 23;

/** The whole number `n` nearest to `x · factor`, below 2²¹, and an integer with `n + bias` in its low bits. */
export function nearest(x: Float, factor: number, bias = 0): { n: Float; bits: Int } {
  const shifted = x.mulAdd(factor, ROUNDER + bias).rounded();
  return { n: shifted.sub(ROUNDER + bias).rounded(), bits: bitsOf(shifted) };
}

/** `x - n · step`, for a step given as a sum of pieces. All but the last are short enough to multiply exactly. */
export function minusMultiple(x: Float, n: Float, pieces: readonly number[]): Float {
  return pieces.reduce((rest, piece) => n.mulAdd(-piece, rest).rounded(), x);
}

/** ln 2 as a piece of 16 bits and the rest. */
export const LN2_HIGH = 0.693145751953125;
export const LN2_LOW = Math.LN2 - LN2_HIGH;
