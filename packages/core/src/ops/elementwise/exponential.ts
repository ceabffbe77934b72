import { slot } from '../../definition/slots';
import { countingBools, inexact } from '../data-types';
import { add, mul, neg, square, sub } from './arithmetic';
import { equal, lessEqual } from './comparison';
import { div } from './division';
import { type BinaryOp, binaryOp, type UnaryOp, unaryOp } from './factories';
import { logicalAnd, where } from './logical';
import * as analytic from './analytic';

/**
 * e to the power of each element.
 * @example exp([0, 1]).print(); // [1, 2.7183]
 */
export const exp: UnaryOp = unaryOp('exp', {
  gives: inexact,
  gradient: (dy, _x, y) => mul(dy, y),
  complex: (z) => analytic.exp(z),
});

/**
 * `exp(x) - 1`, accurate also where `x` is near 0.
 * @example expm1([0, 1]).print(); // [0, 1.7183]
 */
export const expm1: UnaryOp = unaryOp('expm1', {
  gives: inexact,
  gradient: (dy, x) => mul(dy, exp(x)),
  complex: (z) => analytic.expm1(z),
});

/**
 * The natural logarithm of each element.
 * @example log([1, 10]).print(); // [0, 2.3026]
 */
export const log: UnaryOp = unaryOp('log', {
  takes: slot.floatOrComplex,
  gradient: (dy, x) => div(dy, x),
  complex: (z) => analytic.log(z),
});

/**
 * `log(1 + x)`, accurate also where `x` is near 0.
 * @example log1p([0, 1]).print(); // [0, 0.6931]
 */
export const log1p: UnaryOp = unaryOp('log1p', {
  gives: inexact,
  gradient: (dy, x) => div(dy, add(x, 1)),
  complex: (z) => analytic.log1p(z),
});

/**
 * The square root of each element.
 * @example sqrt([4, 9]).print(); // [2, 3]
 */
export const sqrt: UnaryOp = unaryOp('sqrt', {
  takes: slot.floatOrComplex,
  gradient: (dy, _x, y) => div(dy, add(y, y)),
  complex: (z) => analytic.sqrt(z),
});

/**
 * `1 / sqrt(x)`, element by element.
 * @example rsqrt([4, 16]).print(); // [0.5, 0.25]
 */
export const rsqrt: UnaryOp = unaryOp('rsqrt', {
  takes: slot.floatOrComplex,
  gradient: (dy, x, y) => mul(mul(dy, -0.5), div(y, x)),
  complex: (z) => div(1, sqrt(z)),
});

/**
 * `a` to the power of `b`, with broadcasting. Integers wrap, and lose the fraction that a negative power has.
 * @example pow([2, 3], 3).print(); // [8, 27]
 */
export const pow: BinaryOp = binaryOp('pow', {
  gives: countingBools,
  gradient: {
    // a⁰ is flat at 0 too, where the formula would multiply 0 by infinity.
    a: (dy, a, b) => mul(mul(dy, b), pow(where(logicalAnd(equal(a, 0), equal(b, 0)), 1, a), sub(b, 1))),
    b: (dy, a, _b, y) => mul(mul(dy, y), log(where(lessEqual(a, 0), 1, a))),
  },
  complex: (a, b) => analytic.pow(a, b),
});

/**
 * The Gauss error function of each element.
 * @example erf([0, 1]).print(); // [0, 0.8427]
 */
export const erf: UnaryOp = unaryOp('erf', {
  gives: inexact,
  gradient: (dy, x) => mul(dy, mul(exp(neg(square(x))), 2 / Math.sqrt(Math.PI))),
});

/**
 * `1 - erf(x)`, which stays accurate where it is tiny.
 * @example erfc([0, 1]).print(); // [1, 0.1573]
 */
export const erfc: UnaryOp = unaryOp('erfc', {
  gives: inexact,
  gradient: (dy, x) => mul(dy, mul(exp(neg(square(x))), -2 / Math.sqrt(Math.PI))),
});
