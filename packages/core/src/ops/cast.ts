import { attr } from '../definition/attr';
import { defineOp } from '../definition/define-op';
import { oneOutput, slot } from '../definition/slots';
import { fail } from '../engine/errors';
import { publicOp } from '../engine/public-op';
import { type DataType, upcastType } from '../tensor/dtype';
import { type TensorInput, toTensor } from '../tensor/make';
import type { Tensor } from '../tensor/tensor';
import { complex, imag, real } from './complex';
import { run } from './lowering';
import { clone } from './views';

function castComplex(x: Tensor, dtype: DataType): Tensor {
  if (dtype === 'complex64') return complex(real(x), imag(x));
  if (dtype !== 'bool') return cast(real(x), dtype);
  return run('LogicalOr', { a: cast(real(x), dtype), b: cast(imag(x), dtype) });
}

/** The values in another dtype. */
export const Cast = defineOp({
  name: 'Cast',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { dtype: attr.dtype() },
  infer({ x }, { dtype }) {
    if ((x.dtype === 'string') !== (dtype === 'string')) fail(`${x.dtype} cannot be cast to ${dtype}`);
    return { shape: x.shape, dtype };
  },
  complex: ({ x }, { dtype }) => castComplex(x, dtype),
  string: ({ x }) => clone(x),
  gradient: {
    // Dropping a fraction, or all but whether a number is zero, is flat between its jumps.
    x: (dy, { x }, { dtype }) => (upcastType(x.dtype, dtype) === dtype ? dy : run('ZerosLike', { x: dy })),
  },
});

/**
 * The values in another dtype. A float loses its fraction on the way to int32, a complex number its
 * imaginary part on the way to either, and everything but zero is `true`.
 * @example cast([1.7, -1.7], 'int32').print(); // [1, -1]
 */
export const cast = publicOp('cast', <T extends Tensor>(x: TensorInput<T>, dtype: DataType): T => {
  return Cast.call({ x: toTensor(x, 'x') }, { dtype }) as T;
});
