// Conversions and checks that the public functions share. Imports no op: see lowering.ts.
import { attr } from '../definition/attr';
import { fail } from '../engine/errors';
import { type TensorInput, toTensor } from '../tensor/make';
import type { Shape } from '../tensor/shape';
import { Tensor } from '../tensor/tensor';
import { asFloat, withDataType } from './data-types';

/** One number, or one for each axis. */
export type PerAxis = number | readonly number[];

/** An argument that must be real, as float32. */
export function toFloat(value: TensorInput, name: string): Tensor {
  const x = asFloat(toTensor(value, name, 'float32'));
  return x.dtype === 'float32' ? x : fail(`${name} must be real, but is ${x.dtype}`);
}

export function toOptionalFloat(value: TensorInput | null | undefined, name: string): Tensor | undefined {
  return value == null ? undefined : toFloat(value, name);
}

/** Plain values take the dtype of the tensor that they go into. A tensor stays as it is, for the op to check. */
export function toTensorLike({ dtype }: Tensor, value: TensorInput, name: string): Tensor {
  if (value instanceof Tensor) return value;
  const x = toTensor(value, name, dtype === 'int32' || dtype === 'bool' ? dtype : 'float32');
  return dtype === 'complex64' ? withDataType(x, dtype) : x;
}

/** The first number in nested arrays that int32 cannot hold. */
export function firstNotWhole(value: unknown): number | undefined {
  if (typeof value === 'number') return (value | 0) === value ? undefined : value;
  if (typeof value !== 'object' || value === null || value instanceof Int32Array) return undefined;
  for (const item of value as Iterable<unknown>) {
    const misfit = firstNotWhole(item);
    if (misfit !== undefined) return misfit;
  }
  return undefined;
}

/** Plain whole numbers that are compared with an int32 tensor become int32, since float32 would round both. */
export function toComparand(value: TensorInput, name: string, other: TensorInput): Tensor {
  const x = toTensor(value, name);
  const meetsInts =
    x !== value && x.dtype === 'float32' && other instanceof Tensor && other.dtype === 'int32';
  return meetsInts && firstNotWhole(value) === undefined ? toTensor(value, name, 'int32') : x;
}

/** Gives back the shape of the input `name`, if it has this rank or more. */
export function checkMinRank(name: string, shape: Shape, rank: number): Shape {
  if (shape.length < rank) fail(`${name} must have rank ${rank} or more, but has shape [${shape}]`);
  return shape;
}

/** An attribute that is neither NaN nor infinite. */
export const finite = attr.custom<number>('a finite number', Number.isFinite);

const flag = attr.bool();

/** For a switch that is no attribute of an op. Null stands for false. */
export function checkFlag(name: string, value: boolean | null | undefined): void {
  flag.check(name, value ?? false);
}
