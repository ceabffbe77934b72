// The dtypes of results, and the casts that bring operands to them. Imports no op: see lowering.ts.
import { fail } from '../engine/errors';
import { type DataType, upcastType } from '../tensor/dtype';
import type { Tensor, TensorSpec } from '../tensor/tensor';
import { run } from './lowering';

/** Arithmetic counts bools as 0 and 1. */
export const countingBools = (dtype: DataType): DataType => (dtype === 'bool' ? 'int32' : dtype);

/** For results that are not whole numbers. */
export const inexact = (dtype: DataType): DataType => (dtype === 'complex64' ? dtype : 'float32');

/** The dtype that holds the values of both operands. */
export function commonDataType(a: TensorSpec, b: TensorSpec): DataType {
  if (a.dtype !== b.dtype && (a.dtype === 'string' || b.dtype === 'string')) {
    fail(`${a.dtype} cannot be mixed with ${b.dtype}`);
  }
  return upcastType(a.dtype, b.dtype);
}

/** `x` itself if it has this dtype, or else its cast. */
export function withDataType(x: Tensor, dtype: DataType): Tensor {
  return x.dtype === dtype ? x : run('Cast', { x }, { dtype });
}

/** Casts int32 and bool to float32, and leaves the other dtypes as they are. */
export function asFloat(x: Tensor): Tensor {
  return x.dtype === 'int32' || x.dtype === 'bool' ? withDataType(x, 'float32') : x;
}
