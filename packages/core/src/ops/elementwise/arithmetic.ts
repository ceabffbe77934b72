import { defineOp } from '../../definition/define-op';
import { list, oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { checkDataType } from '../../tensor/dtype';
import { type TensorInput, toTensors } from '../../tensor/make';
import { checkShapeLike } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { complex, conj, imag, real } from '../complex';
import { countingBools, withDataType } from '../data-types';
import { perPlane } from '../lowering';
import { greaterEqual, lessEqual } from './comparison';
import { type BinaryOp, binaryOp, type UnaryOp, unaryOp } from './factories';
import { where } from './logical';

/**
 * The negative of each element.
 * @example neg([1, -2]).print(); // [-1, 2]
 */
export const neg: UnaryOp = unaryOp('neg', {
  gives: countingBools,
  gradient: (dy) => neg(dy),
  complex: (z) => complex(neg(real(z)), neg(imag(z))),
});

/**
 * `a + b`, with broadcasting.
 * @example add([1, 2], 10).print(); // [11, 12]
 */
export const add: BinaryOp = binaryOp('add', {
  gives: countingBools,
  gradient: { a: (dy) => dy, b: (dy) => dy },
  complex: (a, b) => complex(add(real(a), real(b)), add(imag(a), imag(b))),
});

/**
 * `a - b`, with broadcasting.
 * @example sub([1, 2], 10).print(); // [-9, -8]
 */
export const sub: BinaryOp = binaryOp('sub', {
  gives: countingBools,
  gradient: { a: (dy) => dy, b: (dy) => neg(dy) },
  complex: (a, b) => complex(sub(real(a), real(b)), sub(imag(a), imag(b))),
});

/**
 * `a * b`, with broadcasting.
 * @example mul([1, 2], 10).print(); // [10, 20]
 */
export const mul: BinaryOp = binaryOp('mul', {
  kernel: 'Multiply',
  gradient: { a: (dy, _a, b) => mul(dy, b), b: (dy, a) => mul(dy, a) },
  complex(a, b) {
    if (a.dtype !== 'complex64') return mul(b, a);
    if (b.dtype !== 'complex64') return complex(mul(real(a), b), mul(imag(a), b));
    const [re, im] = [real(a), imag(a)];
    return complex(sub(mul(re, real(b)), mul(im, imag(b))), add(mul(re, imag(b)), mul(im, real(b))));
  },
});

/**
 * Each element times itself.
 * @example square([2, -3]).print(); // [4, 9]
 */
export const square: UnaryOp = unaryOp('square', {
  gives: countingBools,
  gradient: (dy, x) => mul(dy, add(x, x)),
  complex: (z) => mul(z, z),
});

/**
 * `(a - b)²`, with broadcasting. Complex numbers give the square of their distance.
 * @example squaredDifference([1, 5], 2).print(); // [1, 9]
 */
export const squaredDifference: BinaryOp = binaryOp('squaredDifference', {
  gives: countingBools,
  gradient: { a: (dy, a, b) => mul(dy, mul(sub(a, b), 2)), b: (dy, a, b) => mul(dy, mul(sub(b, a), 2)) },
  complex(a, b) {
    const difference = sub(a, b);
    return mul(difference, conj(difference));
  },
});

/**
 * The greater of `a` and `b`, with broadcasting. NaN passes through. In a tie, the gradient goes to `a`.
 * @example maximum([1, 5], 3).print(); // [3, 5]
 */
export const maximum: BinaryOp = binaryOp('maximum', {
  gives: countingBools,
  gradient: {
    a: (dy, a, b) => where(greaterEqual(a, b), dy, 0),
    b: (dy, a, b) => where(greaterEqual(a, b), 0, dy),
  },
});

/**
 * The lesser of `a` and `b`, with broadcasting. NaN passes through. In a tie, the gradient goes to `a`.
 * @example minimum([1, 5], 3).print(); // [1, 3]
 */
export const minimum: BinaryOp = binaryOp('minimum', {
  gives: countingBools,
  gradient: {
    a: (dy, a, b) => where(lessEqual(a, b), dy, 0),
    b: (dy, a, b) => where(lessEqual(a, b), 0, dy),
  },
});

/** The sum of tensors of one shape and dtype. */
export const AddN = defineOp({
  name: 'AddN',
  inputs: { xs: list(slot.numeric) },
  outputs: oneOutput,
  infer({ xs }) {
    const { shape, dtype } = xs[0] ?? fail('expected at least one tensor');
    for (const x of xs) {
      checkDataType('each tensor', x?.dtype, [dtype]);
      checkShapeLike('each tensor', x.shape, 'the first', shape);
    }
    return { shape, dtype: countingBools(dtype) };
  },
  decompose: ({ xs }) => sumOfHalves(xs),
  complex: perPlane('xs'),
  gradient: { xs: (dy, { xs }) => xs.map(() => dy) },
});

function sumOfHalves(xs: Tensor[]): Tensor {
  if (xs.length === 1) return withDataType(xs[0], countingBools(xs[0].dtype));
  const half = xs.length >> 1;
  return add(sumOfHalves(xs.slice(0, half)), sumOfHalves(xs.slice(half)));
}

/**
 * The sum of any number of tensors of one shape and dtype.
 * @example addN([[1, 2], [3, 4], [5, 6]]).print(); // [9, 12]
 */
export const addN = publicOp('addN', <T extends Tensor>(tensors: readonly TensorInput<T>[]): T => {
  return AddN.call({ xs: toTensors(tensors, 'tensors') }) as T;
});
