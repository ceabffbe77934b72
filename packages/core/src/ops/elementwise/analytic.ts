// Functions of complex numbers, made of real ops. Each is also differentiated through those, so a branch
// that `where` does not take must still have finite derivatives. Branch cuts are those of C99.
import type { Tensor } from '../../tensor/tensor';
import { complex, conj, imag, real } from '../complex';
import { add, maximum, mul, neg, square, sub } from './arithmetic';
import { equal, greater, isInf, less } from './comparison';
import { div, divNoNan } from './division';
import * as exponential from './exponential';
import { logicalAnd, where } from './logical';
import { abs, angle, hypot } from './magnitude';
import { clipByValue } from './rectifiers';
import * as trig from './trigonometric';

/** `z + offset`, which keeps the sign of an imaginary zero, and so the side of a branch cut. */
const shifted = (z: Tensor, offset: number): Tensor => complex(add(real(z), offset), imag(z));

export const timesI = (z: Tensor): Tensor => complex(neg(imag(z)), real(z));

/** `f(iz) / i`, which turns a circular function into its hyperbolic twin and back. */
export function rotated(f: (z: Tensor) => Tensor, z: Tensor): Tensor {
  const w = f(timesI(z));
  return complex(imag(w), neg(real(w)));
}

/** `size * factor`, where a factor of 0 also undoes a size that has overflowed. */
function scaled(size: Tensor, factor: Tensor): Tensor {
  return mul(where(logicalAnd(isInf(size), equal(factor, 0)), 1, size), factor);
}

/** The part of greater magnitude, which of the two that is, and the other part over it. */
function byMagnitude(z: Tensor): { major: Tensor; isImag: Tensor; ratio: Tensor } {
  const isImag = less(abs(real(z)), abs(imag(z)));
  const major = where(isImag, imag(z), real(z));
  return { major, isImag, ratio: divNoNan(where(isImag, real(z), imag(z)), major) };
}

/** The factor for a huge `size`, whose sums could overflow, or the one that lifts others above subnormals. */
const intoMidRange = (size: Tensor, down: number, up: number): Tensor =>
  where(greater(size, 2 ** 60), down, up);

/** Both sides are multiplied by a conjugate of `b` that is scaled to about 1, so nothing is squared. */
export function quotient(a: Tensor, b: Tensor): Tensor {
  if (b.dtype !== 'complex64') return complex(div(real(a), b), div(imag(a), b));
  const { major, isImag, ratio } = byMagnitude(b);
  const headroom = intoMidRange(maximum(abs(a), abs(major)), 0.5, 2 ** 24);
  const [re, im] = [where(isImag, ratio, 1), where(isImag, 1, ratio)].map((part) => mul(part, headroom));
  return div(mul(a, complex(re, neg(im))), add(mul(real(b), re), mul(imag(b), im)));
}

export function exp(z: Tensor): Tensor {
  const radius = exponential.exp(real(z));
  return complex(mul(radius, trig.cos(imag(z))), scaled(radius, trig.sin(imag(z))));
}

export function expm1(z: Tensor): Tensor {
  const [x, y] = [real(z), imag(z)];
  const oneMinusCos = mul(square(trig.sin(mul(y, 0.5))), 2);
  const re = sub(mul(exponential.expm1(x), trig.cos(y)), oneMinusCos);
  return complex(re, scaled(exponential.exp(x), trig.sin(y)));
}

export function log(z: Tensor): Tensor {
  const { major, ratio } = byMagnitude(z);
  return complex(add(exponential.log(abs(major)), mul(exponential.log1p(square(ratio)), 0.5)), angle(z));
}

/** The logarithm of the rounded sum, corrected to first order for what the rounding lost. */
export function log1p(z: Tensor): Tensor {
  const sum = shifted(z, 1);
  const lost = where(isInf(real(z)), 0, sub(real(z), sub(real(sum), 1)));
  return add(log(sum), divNoNan(lost, sum));
}

/** The greater part of the root comes from a sum that cannot cancel, and the other from a division. */
export function sqrt(z: Tensor): Tensor {
  const [x, y] = [real(z), imag(z)];
  const isLeft = less(x, 0);
  const scale = intoMidRange(abs(z), 2 ** -3, 2 ** 25);
  const width = mul(where(isLeft, neg(x), x), scale);
  const root = exponential.sqrt(add(width, hypot(width, mul(y, scale))));
  const major = mul(root, exponential.rsqrt(add(scale, scale)));
  const minor = divNoNan(y, add(major, major));
  const side = where(less(trig.atan2(y, -1), 0), -1, 1);
  return complex(where(isLeft, mul(minor, side), major), where(isLeft, mul(major, side), minor));
}

export function pow(a: Tensor, b: Tensor): Tensor {
  const isZero = equal(a, 0);
  const base = where(isZero, complex(1, 0), a);
  const ofZero = exponential.pow(0, where(isZero, real(b), 1));
  // The first and second powers are written out at 0, so that they keep their derivatives there.
  const zero = where(isZero, a, 0);
  const atZero = where(equal(b, 1), zero, where(equal(b, 2), square(zero), ofZero));
  return where(isZero, atZero, exp(mul(b, log(base))));
}

export function sinh(z: Tensor): Tensor {
  const [x, y] = [real(z), imag(z)];
  return complex(mul(trig.sinh(x), trig.cos(y)), scaled(trig.cosh(x), trig.sin(y)));
}

export function cosh(z: Tensor): Tensor {
  const [x, y] = [real(z), imag(z)];
  return complex(mul(trig.cosh(x), trig.cos(y)), scaled(trig.sinh(x), trig.sin(y)));
}

/** Past a real part of 20 the result is ±1, and the squares would go on to overflow. */
export function tanh(z: Tensor): Tensor {
  const [x, y] = [clipByValue(real(z), -20, 20), imag(z)];
  const [sinhX, cosY] = [trig.sinh(x), trig.cos(y)];
  return div(complex(mul(sinhX, trig.cosh(x)), mul(trig.sin(y), cosY)), add(square(sinhX), square(cosY)));
}

/** Both sides are scaled so that no exponential is above 1. */
export function sigmoid(z: Tensor): Tensor {
  const excess = maximum(real(z), 0);
  const numerator = exp(sub(z, excess));
  return div(numerator, add(numerator, exponential.exp(neg(excess))));
}

// The inverse functions are in W. Kahan's forms, whose products of two roots never cancel.

export function asin(z: Tensor): Tensor {
  const [below, above] = [sqrt(shifted(neg(z), 1)), sqrt(shifted(z, 1))];
  return complex(trig.atan2(real(z), real(mul(below, above))), trig.asinh(imag(mul(conj(below), above))));
}

export function acos(z: Tensor): Tensor {
  const [below, above] = [sqrt(shifted(neg(z), 1)), sqrt(shifted(z, 1))];
  return complex(mul(trig.atan2(real(below), real(above)), 2), trig.asinh(imag(mul(below, conj(above)))));
}

export function acosh(z: Tensor): Tensor {
  const [below, above] = [sqrt(shifted(z, -1)), sqrt(shifted(z, 1))];
  return complex(trig.asinh(real(mul(conj(below), above))), mul(trig.atan2(imag(below), real(above)), 2));
}
