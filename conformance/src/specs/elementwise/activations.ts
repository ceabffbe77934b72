import { anyZero, array, binary, exact, filled, sigmoid, softplus, ulp, unary } from '../../authoring';
import type { Draw, Spec } from '../../authoring';
import * as analytic from './analytic';
import { erfc } from './error-function';

const REALS = ['float32', 'int32'] as const;
const widening = { dtypes: REALS, output: 'float32' } as const;

const leaky = (x: number, slope: number): number => (x < 0 ? slope * x : x);

/** `x` times a gate that closes faster than `x` grows. */
const gated = (x: number, gate: number): number => (gate === 0 ? 0 : x * gate);

function bounds(draw: Draw): [number, number] {
  const [a, b] = [0, 1].map(() => draw.pick(-Infinity, -2.5, -1, 0, 0.25, 1, 6, 2 ** 24 + 1, Infinity));
  return [Math.min(a, b), Math.max(a, b)];
}

const clip = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);

export const activationSpecs: Spec[] = [
  unary('relu', { reference: (x) => Math.max(x, 0), dtypes: REALS, accuracy: anyZero(exact) }),
  unary('relu6', {
    reference: (x) => clip(x, 0, 6),
    dtypes: REALS,
    x: { typical: [-4, 9] },
    accuracy: anyZero(exact),
  }),
  unary<[number | undefined]>('leakyRelu', {
    reference: (x, alpha = 0.2) => leaky(x, Math.fround(alpha)),
    params: (draw) => [draw.pick(undefined, 0, 0.01, 1.5, -0.5)],
    accuracy: anyZero(exact),
  }),
  binary('prelu', {
    reference: leaky,
    accuracy: anyZero(exact),
    examples: [[array([-(2 ** -149)]), array([-Infinity])]],
  }),
  unary<[number | undefined]>('step', {
    reference: (x, alpha = 0) => (Number.isNaN(x) ? x : x > 0 ? 1 : alpha),
    dtypes: REALS,
    params: (draw) => [draw.pick(undefined, 0.1, -1)],
    accuracy: exact,
  }),
  unary('clipByValue', {
    reference: (x, low, high) => clip(x, low, high),
    int32: (x, low, high) => clip(clip(x, low, high), -(2 ** 31), 2 ** 31 - 1),
    params: bounds,
    accuracy: anyZero(exact),
    examples: [[array([-4, 0.5, NaN]), 1.5, 1.5]],
    refuses: { 'bounds in the wrong order': [filled([2]), 1, -1], 'a bound of NaN': [filled([2]), NaN, 1] },
  }),
  unary('elu', {
    reference: (x) => (x < 0 ? Math.expm1(x) : x),
    accuracy: ulp(2),
    gradientKernels: true,
    refusesDtypes: ['int32', 'complex64', 'string'],
  }),
  unary('selu', {
    ...widening,
    reference: (x) => 1.0507009873554805 * (x < 0 ? 1.6732632423543772 * Math.expm1(x) : x),
    accuracy: ulp(4),
  }),
  unary('sigmoid', {
    reference: sigmoid,
    complex: analytic.sigmoid,
    x: ({ dtype }) => (dtype === 'complex64' ? { typical: [-2, 2] } : {}),
    accuracy: ulp(4),
    complexAccuracy: ulp(10),
    refusesDtypes: ['int32', 'string'],
  }),
  unary('softplus', { ...widening, reference: softplus, accuracy: ulp(4) }),
  unary('logSigmoid', { reference: (x) => -softplus(-x), accuracy: ulp(4) }),
  unary('gelu', {
    ...widening,
    reference: (x) => gated(x, erfc(-x / Math.SQRT2) / 2),
    accuracy: anyZero(ulp(10)),
    // The gate is subnormal from x = -13 down.
    magnifiesUnderflow: 13,
  }),
  unary<[boolean]>('gelu', {
    variant: 'approximate',
    reference: (x) => gated(x, (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3))) / 2),
    params: () => [true],
    accuracy: anyZero(ulp(4, { absolute: 1e-7 })),
  }),
];
