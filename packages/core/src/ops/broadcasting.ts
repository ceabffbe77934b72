// What the ops of several operands share. Like lowering.ts, this imports no op.
import { fail } from '../engine/errors';
import { type DataType, upcastType } from '../tensor/dtype';
import { sameShape, type Shape } from '../tensor/shape';
import type { Tensor, TensorSpec } from '../tensor/tensor';
import { run } from './lowering';

/** `x` itself if it has this dtype, or else its cast. */
export function withDataType(x: Tensor, dtype: DataType): Tensor {
  return x.dtype === dtype ? x : run('Cast', { x }, { dtype });
}

/** The dtype that holds the values of both operands. */
export function commonDataType(a: TensorSpec, b: TensorSpec): DataType {
  if (a.dtype !== b.dtype && (a.dtype === 'string' || b.dtype === 'string')) {
    fail(`${a.dtype} cannot be mixed with ${b.dtype}`);
  }
  return upcastType(a.dtype, b.dtype);
}

/** The gradient of a broadcast from `shape`: sums over the axes along which it repeated. */
export function sumToShape(gradient: Tensor, shape: Shape): Tensor {
  if (sameShape(gradient.shape, shape)) return gradient;
  const added = gradient.rank - shape.length;
  const axis = [...gradient.shape.keys()].filter((i) => i < added || shape[i - added] !== gradient.shape[i]);
  return run('Reshape', { x: run('Sum', { x: gradient }, { axis }) }, { shape });
}

/** Brings a gradient back to an operand that was broadcast, and perhaps made complex, on its way in. */
export function gradientFor(operand: TensorSpec, gradient: Tensor): Tensor {
  return withDataType(
    sumToShape(gradient, operand.shape),
    operand.dtype === 'complex64' ? 'complex64' : 'float32',
  );
}
