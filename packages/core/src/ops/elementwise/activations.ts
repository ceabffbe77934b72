import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { broadcastShapes } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { asFloat, inexact } from '../data-types';
import { add, maximum, minimum, mul, neg, square, sub } from './arithmetic';
import { greater } from './comparison';
import { erf, exp } from './exponential';
import { type UnaryOp, unaryOp } from './factories';
import { where } from './logical';
import { clipByValue } from './rectifiers';
import * as analytic from './analytic';

/**
 * `1 / (1 + exp(-x))`, element by element.
 * @example sigmoid([0, 2]).print(); // [0.5, 0.8808]
 */
export const sigmoid: UnaryOp = unaryOp('sigmoid', {
  takes: slot.floatOrComplex,
  gradient: (dy, _x, y) => mul(dy, mul(y, sub(1, y))),
  complex: (z) => analytic.sigmoid(z),
});

/**
 * `log(1 + exp(x))`, element by element, without overflow.
 * @example softplus([0, 500]).print(); // [0.6931, 500]
 */
export const softplus: UnaryOp = unaryOp('softplus', {
  gives: inexact,
  gradient: (dy, x) => mul(dy, sigmoid(x)),
});

/**
 * `log(sigmoid(x))`, element by element, without underflow.
 * @example logSigmoid([0, -500]).print(); // [-0.6931, -500]
 */
export const logSigmoid: UnaryOp = publicOp('logSigmoid', <T extends Tensor>(x: TensorInput<T>): T => {
  return neg(softplus(mul<T>(toTensor(x, 'x'), -1)));
});

/** The gradient of Elu, from its result y. */
const EluGrad = defineOp({
  name: 'EluGrad',
  inputs: { dy: slot.float, y: slot.float },
  outputs: { dx: {} },
  infer: ({ dy, y }) => ({ shape: broadcastShapes(dy.shape, y.shape), dtype: 'float32' }),
  decompose: ({ dy, y }) => mul(dy, add(minimum(y, 0), 1)),
});

/**
 * `x` where it is positive, and `exp(x) - 1` elsewhere.
 * @example elu([-1, 2]).print(); // [-0.6321, 2]
 */
export const elu: UnaryOp = unaryOp('elu', {
  takes: slot.float,
  gradient: (dy, _x, y) => EluGrad.call({ dy, y }),
});

/** The constants with which `selu` keeps a mean of 0 and a variance of 1. */
export const SELU = { scale: 1.0507009873554805, alpha: 1.6732632423543772 } as const;

/**
 * The scaled `elu` of self-normalising networks.
 * @example selu([-1, 2]).print(); // [-1.1113, 2.1014]
 */
export const selu: UnaryOp = unaryOp('selu', {
  gives: inexact,
  gradient: (dy, x, y) => mul(dy, where(greater(x, 0), SELU.scale, add(y, SELU.scale * SELU.alpha))),
});

/** The tanh form of `gelu` is `x * sigmoid(linear * x + cubic * x³)`. */
export const GELU = { linear: Math.sqrt(8 / Math.PI), cubic: 0.044715 * Math.sqrt(8 / Math.PI) } as const;

/** Beyond this, the gate of `gelu` is 0 or 1 and its slope 0, while powers of x could overflow. */
const saturated = (x: Tensor): Tensor => clipByValue(x, -20, 20);

/** What `gelu` multiplies x by. */
function gate(x: Tensor, approximate: boolean): Tensor {
  if (approximate) return sigmoid(mul(x, add(mul(square(x), GELU.cubic), GELU.linear)));
  return add(mul(erf(mul(x, Math.SQRT1_2)), 0.5), 0.5);
}

function geluSlope(x: Tensor, approximate: boolean): Tensor {
  const open = gate(x, approximate);
  const opening = approximate
    ? mul(mul(open, sub(1, open)), add(mul(square(x), 3 * GELU.cubic), GELU.linear))
    : mul(exp(mul(square(x), -0.5)), 1 / Math.sqrt(2 * Math.PI));
  return add(open, mul(x, opening));
}

/** x times the chance that a standard normal number is below it. */
export const Gelu = defineOp({
  name: 'Gelu',
  inputs: { x: slot.real },
  outputs: oneOutput,
  attrs: { approximate: attr.bool().default(false) },
  infer: ({ x }) => ({ shape: x.shape, dtype: 'float32' }),
  decompose: ({ x }, { approximate }) => mul(maximum(x, -20), gate(saturated(asFloat(x)), approximate)),
  gradient: { x: (dy, { x }, { approximate }) => mul(dy, geluSlope(saturated(asFloat(x)), approximate)) },
});

/**
 * `x` times the chance that a standard normal number is below it. `approximate` picks the tanh form, which
 * models such as GPT-2 were trained with.
 * @example gelu([-1, 1]).print(); // [-0.1587, 0.8413]
 */
export const gelu = publicOp('gelu', <T extends Tensor>(x: TensorInput<T>, approximate?: boolean): T => {
  return Gelu.call({ x: toTensor(x, 'x') }, { approximate }) as T;
});
