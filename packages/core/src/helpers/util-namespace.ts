export { decodeString, encodeString } from '../tensor/host-data';
export { sizeFromShape } from '../tensor/shape';

/** A random number from `low` up to `high`. It has no seed. */
export function randUniform(low: number, high: number): number {
  return low + (high - low) * Math.random();
}

/** The hyperbolic tangent of a plain number. */
export const tanh: (x: number) => number = Math.tanh;
