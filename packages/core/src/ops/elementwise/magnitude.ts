import { defineOp } from '../../definition/define-op';
import { oneOutput, slot, taking } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Tensor } from '../../tensor/tensor';
import { imag, real } from '../complex';
import { countingBools } from '../data-types';
import { add, maximum, minimum, mul, square } from './arithmetic';
import { isInf } from './comparison';
import { divNoNan } from './division';
import { sqrt } from './exponential';
import { type BinaryOp, binaryOp, type UnaryOp, unaryOp } from './factories';
import { logicalOr, where } from './logical';
import { atan2 } from './trigonometric';

/** `sqrt(a² + b²)`, with no square to overflow or underflow. */
export const hypot: BinaryOp = binaryOp('hypot', {
  takes: slot.float,
  gradient: { a: (dy, a, _b, y) => mul(dy, divNoNan(a, y)), b: (dy, _a, b, y) => mul(dy, divNoNan(b, y)) },
  decompose(a, b) {
    const larger = maximum(abs(a), abs(b));
    const ratio = divNoNan(minimum(abs(a), abs(b)), larger);
    return where(logicalOr(isInf(a), isInf(b)), Infinity, mul(larger, sqrt(add(square(ratio), 1))));
  },
});

/** The distance of each complex number from 0. */
const ComplexAbs = defineOp({
  name: 'ComplexAbs',
  inputs: { x: taking('complex64') },
  outputs: oneOutput,
  infer: ({ x }) => ({ shape: x.shape, dtype: 'float32' }),
  decompose: ({ x }) => hypot(real(x), imag(x)),
});

/**
 * The distance of each element from 0. Complex numbers give float32.
 * @example abs([-1, 2]).print(); // [1, 2]
 */
export const abs: UnaryOp = unaryOp('abs', {
  gives: (dtype) => (dtype === 'complex64' ? 'float32' : countingBools(dtype)),
  gradient: (dy, x) => mul(dy, sign(x)),
  complex: (x) => ComplexAbs.call({ x }),
});

/**
 * -1, 0 or 1 for each element, and NaN for NaN. A complex number gives `x / abs(x)`, or 0.
 * @example sign([-3, 0, 2]).print(); // [-1, 0, 1]
 */
export const sign: UnaryOp = unaryOp('sign', {
  gives: countingBools,
  gradient: null,
  complex: (z) => divNoNan(z, abs(z)),
});

/**
 * The angle of each element in the complex plane, from -π to π, as float32.
 * @example angle(complex([1, 0], [0, 1])).print(); // [0, 1.5708]
 */
export const angle: UnaryOp = publicOp('angle', <T extends Tensor>(x: TensorInput<T>): T => {
  const z = toTensor(x, 'x');
  return atan2(imag(z), real(z));
});
