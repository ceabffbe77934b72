import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { checkValues } from '../../replay/rehearsal';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Tensor } from '../../tensor/tensor';
import { cast } from '../cast';
import { countingBools, inexact } from '../data-types';
import { mul, neg, square, sub } from './arithmetic';
import { type BinaryOp, binaryOp, type UnaryOp, unaryOp } from './factories';
import { zerosLike } from './like';
import { logicalNot, where } from './logical';
import { round } from './rounding';
import * as analytic from './analytic';

const isInteger = ({ dtype }: Tensor): boolean => dtype === 'int32' || dtype === 'bool';

function checkDivisor(a: Tensor, b: Tensor): void {
  if (isInteger(a) && isInteger(b) && a.size > 0) checkValues(b, refuseZeros);
}

function refuseZeros(divisors: ArrayLike<number>): void {
  for (let i = 0; i < divisors.length; i++) {
    if (divisors[i] === 0) fail(`integer division by zero: element ${i} of b is 0`);
  }
}

const realDiv: BinaryOp = binaryOp('div', {
  kernel: 'RealDiv',
  gives: inexact,
  gradient: { a: (dy, _a, b) => div(dy, b), b: (dy, _a, b, y) => neg(mul(dy, div(y, b))) },
  complex: (a, b) => analytic.quotient(a, b),
});

/**
 * `a / b`, with broadcasting. Two integers give an integer, as in `floorDiv`.
 * @example div([1, 3], 2).print(); // [0.5, 1.5]
 */
export const div: BinaryOp = publicOp('div', <T extends Tensor>(a: TensorInput, b: TensorInput): T => {
  const dividend = toTensor(a, 'a');
  const divisor = toTensor(b, 'b');
  return (isInteger(dividend) && isInteger(divisor) ? floorDiv : realDiv)(dividend, divisor);
});

function divideUnlessZero(a: Tensor, b: Tensor): Tensor {
  const isZero = logicalNot(cast(b, 'bool'));
  const quotient = div(a, where(isZero, true, b));
  return where(isZero, false, quotient);
}

/**
 * As `div`, but 0 wherever `b` is 0.
 * @example divNoNan([1, 3], [0, 2]).print(); // [0, 1.5]
 */
export const divNoNan: BinaryOp = binaryOp('divNoNan', {
  gives: countingBools,
  gradient: { a: (dy, _a, b) => divNoNan(dy, b), b: (dy, _a, b, y) => neg(mul(dy, divNoNan(y, b))) },
  decompose: divideUnlessZero,
  complex: divideUnlessZero,
});

/**
 * `a / b` rounded down, with broadcasting.
 * @example floorDiv([7, -7], 2).print(); // [3, -4]
 */
export const floorDiv: BinaryOp = binaryOp('floorDiv', {
  gives: countingBools,
  check: checkDivisor,
  // This is also `div` for integers, whose gradient is that of the real quotient. Of floats it is flat.
  gradient: {
    a: (dy, _a, b, y) => (isInteger(y) ? div(dy, b) : zerosLike(dy)),
    b: (dy, a, b, y) => (isInteger(y) ? neg(mul(dy, div(a, square(b)))) : zerosLike(dy)),
  },
});

/**
 * What is left of `a` after a division by `b` that rounds down, with broadcasting. It has the sign of `b`.
 * @example mod([7, -7], 3).print(); // [1, 2]
 */
export const mod: BinaryOp = binaryOp('mod', {
  gives: countingBools,
  check: checkDivisor,
  gradient: { a: (dy) => dy, b: (dy, a, b, y) => mul(dy, round(div(sub(y, a), b))) },
});

/**
 * `1 / x`, element by element.
 * @example reciprocal([2, -4]).print(); // [0.5, -0.25]
 */
export const reciprocal: UnaryOp = unaryOp('reciprocal', {
  gives: inexact,
  gradient: (dy, _x, y) => neg(mul(dy, square(y))),
  complex: (z) => div(1, z),
});
