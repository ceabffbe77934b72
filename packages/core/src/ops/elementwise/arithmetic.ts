import type { DataType } from '../../tensor/dtype';
import { complex, imag, real } from '../complex';
import { binaryOp, type BinaryOp, unaryOp, type UnaryOp } from './factories';

const countBools = (dtype: DataType): DataType => (dtype === 'bool' ? 'int32' : dtype);

/**
 * The negative of each element.
 * @example neg([1, -2]).print(); // [-1, 2]
 */
export const neg: UnaryOp = unaryOp('neg', {
  kernel: 'Neg',
  gives: countBools,
  gradient: (dy) => neg(dy),
  complex: (z) => complex(neg(real(z)), neg(imag(z))),
});

/**
 * `a + b`, with broadcasting.
 * @example add([1, 2], 10).print(); // [11, 12]
 */
export const add: BinaryOp = binaryOp('add', {
  kernel: 'Add',
  gives: countBools,
  gradient: { a: (dy) => dy, b: (dy) => dy },
  complex: (a, b) => complex(add(real(a), real(b)), add(imag(a), imag(b))),
});

/**
 * `a - b`, with broadcasting.
 * @example sub([1, 2], 10).print(); // [-9, -8]
 */
export const sub: BinaryOp = binaryOp('sub', {
  kernel: 'Sub',
  gives: countBools,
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
