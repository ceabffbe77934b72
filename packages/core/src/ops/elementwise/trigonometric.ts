import { slot } from '../../definition/slots';
import type { Tensor } from '../../tensor/tensor';
import { inexact } from '../data-types';
import { add, mul, neg, square, sub } from './arithmetic';
import { div, divNoNan } from './division';
import { log1p, rsqrt } from './exponential';
import { type BinaryOp, binaryOp, type UnaryOp, unaryOp } from './factories';
import { hypot } from './magnitude';
import * as analytic from './analytic';

/** `1 - x²`, without the cancellation near ±1. */
const oneMinusSquare = (x: Tensor): Tensor => mul(sub(1, x), add(1, x));

/**
 * The sine of each element, which is in radians.
 * @example sin([0, Math.PI / 2]).print(); // [0, 1]
 */
export const sin: UnaryOp = unaryOp('sin', {
  takes: slot.floatOrComplex,
  gradient: (dy, x) => mul(dy, cos(x)),
  complex: (z) => analytic.rotated(sinh, z),
});

/**
 * The cosine of each element, which is in radians.
 * @example cos([0, Math.PI]).print(); // [1, -1]
 */
export const cos: UnaryOp = unaryOp('cos', {
  takes: slot.floatOrComplex,
  gradient: (dy, x) => neg(mul(dy, sin(x))),
  complex: (z) => cosh(analytic.timesI(z)),
});

/**
 * The tangent of each element, which is in radians.
 * @example tan([0, 1]).print(); // [0, 1.5574]
 */
export const tan: UnaryOp = unaryOp('tan', {
  takes: slot.floatOrComplex,
  gradient: (dy, _x, y) => mul(dy, add(square(y), 1)),
  complex: (z) => analytic.rotated(tanh, z),
});

/**
 * The inverse sine of each element, from -π/2 to π/2.
 * @example asin([0, 1]).print(); // [0, 1.5708]
 */
export const asin: UnaryOp = unaryOp('asin', {
  gives: inexact,
  gradient: (dy, x) => mul(dy, rsqrt(oneMinusSquare(x))),
  complex: (z) => analytic.asin(z),
});

/**
 * The inverse cosine of each element, from 0 to π.
 * @example acos([1, 0]).print(); // [0, 1.5708]
 */
export const acos: UnaryOp = unaryOp('acos', {
  gives: inexact,
  gradient: (dy, x) => neg(mul(dy, rsqrt(oneMinusSquare(x)))),
  complex: (z) => analytic.acos(z),
});

/**
 * The inverse tangent of each element, from -π/2 to π/2.
 * @example atan([0, 1]).print(); // [0, 0.7854]
 */
export const atan: UnaryOp = unaryOp('atan', {
  gives: inexact,
  gradient: (dy, x) => div(dy, add(square(x), 1)),
  complex: (z) => analytic.rotated(atanh, z),
});

/** `side / (side² + other²)`, with no square to overflow, and 0 at the origin. */
function overSquaredRadius(side: Tensor, other: Tensor): Tensor {
  const radius = hypot(side, other);
  return divNoNan(divNoNan(side, radius), radius);
}

/**
 * The angle of the point with y = `a` and x = `b`, from -π to π, with broadcasting.
 * @example atan2([1, -1], -1).print(); // [2.3562, -2.3562]
 */
export const atan2: BinaryOp = binaryOp('atan2', {
  gives: inexact,
  gradient: {
    a: (dy, a, b) => mul(dy, overSquaredRadius(b, a)),
    b: (dy, a, b) => neg(mul(dy, overSquaredRadius(a, b))),
  },
});

/**
 * The hyperbolic sine of each element.
 * @example sinh([0, 1]).print(); // [0, 1.1752]
 */
export const sinh: UnaryOp = unaryOp('sinh', {
  gives: inexact,
  gradient: (dy, x) => mul(dy, cosh(x)),
  complex: (z) => analytic.sinh(z),
});

/**
 * The hyperbolic cosine of each element.
 * @example cosh([0, 1]).print(); // [1, 1.5431]
 */
export const cosh: UnaryOp = unaryOp('cosh', {
  takes: slot.floatOrComplex,
  gradient: (dy, x) => mul(dy, sinh(x)),
  complex: (z) => analytic.cosh(z),
});

/**
 * The hyperbolic tangent of each element.
 * @example tanh([0, 1]).print(); // [0, 0.7616]
 */
export const tanh: UnaryOp = unaryOp('tanh', {
  takes: slot.floatOrComplex,
  gradient: (dy, _x, y) => mul(dy, sub(1, square(y))),
  complex: (z) => analytic.tanh(z),
});

/**
 * The inverse hyperbolic sine of each element.
 * @example asinh([0, 1]).print(); // [0, 0.8814]
 */
export const asinh: UnaryOp = unaryOp('asinh', {
  gives: inexact,
  gradient: (dy, x) => div(dy, hypot(x, 1)),
  complex: (z) => analytic.rotated(asin, z),
});

/**
 * The inverse hyperbolic cosine of each element.
 * @example acosh([1, 2]).print(); // [0, 1.317]
 */
export const acosh: UnaryOp = unaryOp('acosh', {
  gives: inexact,
  gradient: (dy, x) => mul(dy, mul(rsqrt(sub(x, 1)), rsqrt(add(x, 1)))),
  complex: (z) => analytic.acosh(z),
});

/**
 * The inverse hyperbolic tangent of each element.
 * @example atanh([0, 0.5]).print(); // [0, 0.5493]
 */
export const atanh: UnaryOp = unaryOp('atanh', {
  gives: inexact,
  gradient: (dy, x) => div(dy, oneMinusSquare(x)),
  complex: (z) => mul(sub(log1p(z), log1p(neg(z))), 0.5),
});
