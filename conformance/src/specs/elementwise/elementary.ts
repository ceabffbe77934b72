import { array, binary, cx, exact, spec, ulp, unary, zip } from '../../authoring';
import type { Contents, DType, Draw, NdArray, Spec } from '../../authoring';
import * as analytic from './analytic';
import { erf, erfc } from './error-function';

/** For the functions that also take whole numbers. */
const widening = { dtypes: ['float32', 'int32', 'complex64'], output: 'float32' } as const;
const floatsOnly = { refusesDtypes: ['int32', 'string'] satisfies DType[] };

/** Real operands mostly lie in the function's domain. Complex ones go all round, but not through 0. */
function domain(low: number, high: number): (draw: Draw) => Contents {
  return ({ dtype }) => (dtype === 'complex64' ? { nonZero: true } : { typical: [low, high] });
}

/** Between two poles of tan or, on the imaginary axis, of tanh. */
const betweenPoles = (): Contents => ({ typical: [-1.2, 1.2] });

/** JavaScript gives NaN for 1 to any power that is not finite, and for -1 to an infinite one. */
function pow(a: number, b: number): number {
  return a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b;
}

function intPow(a: number, b: number): number {
  if (b < 0) return Math.abs(a) === 1 ? a ** b : 0;
  if (b === 0) return 1;
  return Math.imul(intPow(Math.imul(a, a), b >> 1), b & 1 ? a : 1);
}

const CORNERS = [
  0,
  -0,
  1,
  -1,
  0.5,
  -0.5,
  2,
  -2,
  3,
  -3,
  5,
  2 ** 24 - 1,
  2 ** -149,
  2 ** 127,
  Infinity,
  -Infinity,
  NaN,
];
const everyCorner = [array(CORNERS).reshape([CORNERS.length, 1]), array(CORNERS)] as const;

/** The floats nearest to multiples of π/2, of which the last two come closest. */
const nearQuarterTurns: [NdArray] = [
  array(
    [161, 4074, 4075, 1e5, 1e7]
      .map((turns) => Math.fround((turns * Math.PI) / 2))
      .concat(10741887 * 2 ** 11, 16367173 * 2 ** 72),
  ),
];

export const elementarySpecs: Spec[] = [
  unary('exp', {
    ...widening,
    reference: Math.exp,
    complex: cx.exp,
    accuracy: ulp(2),
    complexAccuracy: ulp(6),
  }),
  unary('expm1', {
    ...widening,
    reference: Math.expm1,
    complex: analytic.expm1,
    accuracy: ulp(2),
    complexAccuracy: ulp(10),
  }),
  unary('log', {
    ...floatsOnly,
    reference: Math.log,
    complex: cx.log,
    x: domain(0.1, 9),
    accuracy: ulp(2),
    complexAccuracy: ulp(6),
  }),
  unary('log1p', {
    ...widening,
    reference: Math.log1p,
    complex: analytic.log1p,
    x: domain(-0.8, 9),
    accuracy: ulp(2),
    complexAccuracy: ulp(6),
  }),
  unary('sqrt', {
    ...floatsOnly,
    reference: Math.sqrt,
    complex: analytic.sqrt,
    x: domain(0.1, 9),
    accuracy: exact,
    complexAccuracy: ulp(4),
    complexEdges: 'finite',
  }),
  unary('rsqrt', {
    ...floatsOnly,
    reference: (x) => 1 / Math.sqrt(x),
    complex: (z) => analytic.reciprocal(analytic.sqrt(z)),
    x: domain(0.1, 9),
    accuracy: ulp(2),
    complexAccuracy: ulp(8),
  }),
  binary('pow', {
    reference: pow,
    int32: intPow,
    a: ({ dtype }) => (dtype === 'int32' ? {} : { typical: [0.2, 4] }),
    accuracy: ulp(5),
    examples: [everyCorner],
    refusesDtypes: ['string'],
    effort: 2,
  }),
  spec('pow', {
    variant: 'whole exponents',
    args: (draw) => [draw.tensor(draw.shape()), array(draw.int(0, 7), 'int32')],
    reference: (a, b) => zip([a, b], pow, 'float32'),
    accuracy: ulp(5),
  }),
  binary('pow', {
    variant: 'complex',
    dtypes: ['complex64'],
    reference: pow,
    complex: analytic.pow,
    // The error grows with |b · log a|, which is at most 9 here.
    a: (draw) => ({
      range: draw.bool() ? [0.25, 3] : [-3, -0.25],
    }),
    b: { range: [-2, 2] },
    accuracy: ulp(48),
  }),
  unary('erf', { reference: erf, dtypes: ['float32', 'int32'], output: 'float32', accuracy: ulp(2) }),
  unary('erfc', { reference: erfc, dtypes: ['float32', 'int32'], output: 'float32', accuracy: ulp(10) }),

  unary('sin', {
    ...floatsOnly,
    reference: Math.sin,
    complex: analytic.sin,
    accuracy: ulp(2),
    complexAccuracy: ulp(8),
    examples: [nearQuarterTurns],
  }),
  unary('cos', {
    ...floatsOnly,
    reference: Math.cos,
    complex: analytic.cos,
    accuracy: ulp(2),
    complexAccuracy: ulp(8),
    examples: [nearQuarterTurns],
  }),
  unary('tan', {
    ...floatsOnly,
    reference: Math.tan,
    complex: analytic.tan,
    x: betweenPoles,
    accuracy: ulp(2),
    complexAccuracy: ulp(12),
    examples: [nearQuarterTurns],
  }),
  unary('asin', {
    ...widening,
    reference: Math.asin,
    complex: analytic.asin,
    x: domain(-0.9, 0.9),
    accuracy: ulp(3),
    complexAccuracy: ulp(10),
  }),
  unary('acos', {
    ...widening,
    reference: Math.acos,
    complex: analytic.acos,
    x: domain(-0.9, 0.9),
    accuracy: ulp(2),
    complexAccuracy: ulp(10),
  }),
  unary('atan', {
    ...widening,
    reference: Math.atan,
    complex: analytic.atan,
    accuracy: ulp(2),
    complexAccuracy: ulp(10),
  }),
  binary('atan2', { reference: Math.atan2, accuracy: ulp(3), examples: [everyCorner] }),

  unary('sinh', {
    ...widening,
    reference: Math.sinh,
    complex: analytic.sinh,
    accuracy: ulp(2),
    complexAccuracy: ulp(8),
  }),
  unary('cosh', {
    ...floatsOnly,
    reference: Math.cosh,
    complex: analytic.cosh,
    accuracy: ulp(2),
    complexAccuracy: ulp(8),
  }),
  unary('tanh', {
    ...floatsOnly,
    reference: Math.tanh,
    complex: analytic.tanh,
    x: ({ dtype }) => (dtype === 'complex64' ? betweenPoles() : {}),
    accuracy: ulp(4),
    complexAccuracy: ulp(12),
  }),
  unary('asinh', {
    ...widening,
    reference: Math.asinh,
    complex: analytic.asinh,
    accuracy: ulp(3),
    complexAccuracy: ulp(10),
  }),
  unary('acosh', {
    ...widening,
    reference: Math.acosh,
    complex: analytic.acosh,
    x: domain(1.1, 9),
    accuracy: ulp(3),
    complexAccuracy: ulp(10),
  }),
  unary('atanh', {
    ...widening,
    reference: Math.atanh,
    complex: analytic.atanh,
    x: domain(-0.9, 0.9),
    accuracy: ulp(3),
    complexAccuracy: ulp(10),
  }),
];
