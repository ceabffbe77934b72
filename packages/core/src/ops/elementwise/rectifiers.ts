import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { broadcastShapes } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { gradientFor } from '../broadcasting';
import { countingBools } from '../data-types';
import { mul } from './arithmetic';
import { equal, greater, less } from './comparison';
import { type UnaryOp, unaryOp } from './factories';
import { logicalAnd, where } from './logical';

/**
 * `max(x, 0)`, element by element. NaN passes through.
 * @example relu([-1, 2]).print(); // [0, 2]
 */
export const relu: UnaryOp = unaryOp('relu', {
  gives: countingBools,
  gradient: (dy, x) => where(greater(x, 0), dy, 0),
});

/**
 * Each element held between 0 and 6. NaN passes through.
 * @example relu6([-1, 2, 9]).print(); // [0, 2, 6]
 */
export const relu6: UnaryOp = unaryOp('relu6', {
  gives: countingBools,
  gradient: (dy, x) => where(logicalAnd(greater(x, 0), less(x, 6)), dy, 0),
});

const leakyGradient = (dy: Tensor, x: Tensor, slope: TensorInput): Tensor =>
  where(greater(x, 0), dy, mul(dy, slope));

/** x where it is positive, and alpha * x elsewhere. */
export const LeakyRelu = defineOp({
  name: 'LeakyRelu',
  inputs: { x: slot.real },
  outputs: oneOutput,
  attrs: { alpha: attr.float().default(0.2) },
  infer: ({ x }) => ({ shape: x.shape, dtype: 'float32' }),
  gradient: { x: (dy, { x }, { alpha }) => leakyGradient(dy, x, alpha) },
});

/**
 * `x` where it is positive, and `alpha * x` elsewhere. `alpha` is 0.2 unless given.
 * @example leakyRelu([-10, 2], 0.1).print(); // [-1, 2]
 */
export const leakyRelu = publicOp('leakyRelu', <T extends Tensor>(x: TensorInput<T>, alpha?: number): T => {
  return LeakyRelu.call({ x: toTensor(x, 'x') }, { alpha }) as T;
});

/** x where it is positive, and alpha * x elsewhere, with broadcasting. */
export const Prelu = defineOp({
  name: 'Prelu',
  inputs: { x: slot.real, alpha: slot.real },
  outputs: oneOutput,
  infer: ({ x, alpha }) => ({ shape: broadcastShapes(x.shape, alpha.shape), dtype: 'float32' }),
  gradient: {
    x: (dy, { x, alpha }) => gradientFor(x, leakyGradient(dy, x, alpha)),
    alpha: (dy, { x, alpha }) => gradientFor(alpha, where(greater(x, 0), 0, mul(dy, x))),
  },
});

/**
 * As `leakyRelu`, with a tensor of slopes that broadcasts and can be trained.
 * @example prelu([-10, -10, 2], [0.1, 0.5, 0.5]).print(); // [-1, -5, 2]
 */
export const prelu = publicOp('prelu', <T extends Tensor>(x: TensorInput<T>, alpha: TensorInput<T>): T => {
  return Prelu.call({ x: toTensor(x, 'x'), alpha: toTensor(alpha, 'alpha') }) as T;
});

/** 1 where x is positive, and alpha elsewhere. */
export const Step = defineOp({
  name: 'Step',
  inputs: { x: slot.real },
  outputs: oneOutput,
  attrs: { alpha: attr.float().default(0) },
  infer: ({ x }) => ({ shape: x.shape, dtype: countingBools(x.dtype) }),
  gradient: {},
});

/**
 * 1 where `x` is positive, and elsewhere `alpha`, which is 0 unless given. NaN passes through.
 * @example step([-1, 0, 2]).print(); // [0, 0, 1]
 */
export const step = publicOp('step', <T extends Tensor>(x: TensorInput<T>, alpha?: number): T => {
  return Step.call({ x: toTensor(x, 'x') }, { alpha }) as T;
});

/** Each element held between two bounds. */
export const ClipByValue = defineOp({
  name: 'ClipByValue',
  inputs: { x: slot.real },
  outputs: oneOutput,
  attrs: { clipValueMin: attr.float(), clipValueMax: attr.float() },
  infer({ x }, { clipValueMin: low, clipValueMax: high }) {
    if (!(low <= high)) fail(`clipValueMin must be at most clipValueMax, but they are ${low} and ${high}`);
    return { shape: x.shape, dtype: countingBools(x.dtype) };
  },
  gradient: { x: (dy, { x, y }) => where(equal(x, y), dy, 0) },
});

/**
 * Each element held between two bounds. NaN passes through.
 * @example clipByValue([-5, 0.5, 5], 0, 1).print(); // [0, 0.5, 1]
 */
export const clipByValue = publicOp(
  'clipByValue',
  <T extends Tensor>(x: TensorInput<T>, clipValueMin: number, clipValueMax: number): T => {
    return ClipByValue.call({ x: toTensor(x, 'x') }, { clipValueMin, clipValueMax }) as T;
  },
);
