// The ops that join and part the two planes of complex64. Every other complex op is made of these.
import { defineOp } from '../definition/define-op';
import { oneOutput, slot } from '../definition/slots';
import { publicOp } from '../engine/public-op';
import { fromPlanes, type TensorInput, toTensor, view } from '../tensor/make';
import { sameShape } from '../tensor/shape';
import { storageOf, type Tensor } from '../tensor/tensor';
import { zeros } from './creation/fill';
import { asFloat, withDataType } from './data-types';
import { neg } from './elementwise/arithmetic';
import { clone } from './views';

/** Complex numbers from their parts. */
export const Complex = defineOp({
  name: 'Complex',
  inputs: { real: slot.float, imag: slot.float },
  outputs: oneOutput,
  infer({ real, imag }) {
    if (!sameShape(real.shape, imag.shape)) {
      throw new Error(
        `real and imag shapes, ${real.shape} and ${imag.shape}, must match in call to tf.complex()`,
      );
    }
    return { shape: real.shape, dtype: 'complex64' };
  },
  decompose: ({ real, imag }) => fromPlanes(real, imag),
  gradient: { real: (dy): Tensor => real(dy), imag: (dy): Tensor => imag(dy) },
});

/**
 * Complex numbers from real and imaginary parts of one shape. Nothing is copied.
 * @example complex([1, 2], [3, 4]).print(); // [1 + 3j, 2 + 4j]
 */
export const complex = publicOp(
  'complex',
  <T extends Tensor>(real: TensorInput<T>, imag: TensorInput<T>): T => {
    return Complex.call({
      real: asFloat(toTensor(real, 'real')),
      imag: asFloat(toTensor(imag, 'imag')),
    }) as T;
  },
);

function plane(z: Tensor, part: 0 | 1): Tensor | undefined {
  const { planes } = storageOf(z);
  return planes && view(planes[part], z.shape);
}

/** The real parts. */
export const Real = defineOp({
  name: 'Real',
  inputs: { input: slot.numeric },
  outputs: oneOutput,
  infer: ({ input }) => ({ shape: input.shape, dtype: 'float32' }),
  decompose: ({ input }) => plane(input, 0) ?? withDataType(input, 'float32'),
  gradient: {
    input: (dy, { input }): Tensor => (input.dtype === 'complex64' ? complex(dy, zeros(dy.shape)) : dy),
  },
});

/**
 * The real parts, as float32.
 * @example real(complex([1, 2], [3, 4])).print(); // [1, 2]
 */
export const real = publicOp('real', <T extends Tensor>(input: TensorInput<T>): T => {
  return Real.call({ input: toTensor(input, 'input') }) as T;
});

/** The imaginary parts. */
export const Imag = defineOp({
  name: 'Imag',
  inputs: { input: slot.numeric },
  outputs: oneOutput,
  infer: ({ input }) => ({ shape: input.shape, dtype: 'float32' }),
  decompose: ({ input }) => plane(input, 1) ?? zeros(input.shape),
  gradient: {
    input: (dy, { input }): Tensor =>
      input.dtype === 'complex64' ? complex(zeros(dy.shape), dy) : zeros(dy.shape),
  },
});

/**
 * The imaginary parts, as float32. Those of real numbers are zero.
 * @example imag(complex([1, 2], [3, 4])).print(); // [3, 4]
 */
export const imag = publicOp('imag', <T extends Tensor>(input: TensorInput<T>): T => {
  return Imag.call({ input: toTensor(input, 'input') }) as T;
});

/**
 * The complex conjugates. Real numbers stay as they are.
 * @example conj(complex([1], [2])).print(); // [1 - 2j]
 */
export const conj = publicOp('conj', <T extends Tensor>(x: TensorInput<T>): T => {
  const z = toTensor(x, 'x');
  return z.dtype === 'complex64' || z.dtype === 'string' ? complex(real(z), neg(imag(z))) : clone(z);
});
