import type { Int } from './value';

/** The quotient and the remainder of numbers that are not negative. Unsigned division is the cheaper one. */
export function divide(index: Int, size: Int): [quotient: Int, remainder: Int] {
  const quotient = index.bitsAs('uint32').div(size.bitsAs('uint32')).bitsAs('int32');
  return [quotient, index.sub(quotient.mul(size))];
}

/** The coordinates of an element of a row-major grid. The first size is not needed. */
export function coordinatesOf(index: Int, shape: readonly Int[]): Int[] {
  const at = shape.map(() => index);
  for (let axis = shape.length - 1; axis > 0; axis--)
    [at[axis - 1], at[axis]] = divide(at[axis], shape[axis]);
  return at;
}

export const sizeOf = (shape: readonly Int[]): Int => shape.reduce((size, length) => size.mul(length));

/** The numbers from 0, for code that is unrolled. */
export const upTo = (count: number): number[] => [...Array(count).keys()];
