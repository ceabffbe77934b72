// The ways in which a tensor comes to be. Each joins the current scope.
import type { DataId } from '../engine/backend-interface';
import { activeBackend } from '../engine/backend-registry';
import { describeValue, fail } from '../engine/errors';
import { track } from '../engine/scope';
import type { DataType, DeviceDataType, TypedArray } from './dtype';
import { flatten, inferDataType, inferShape } from './host-data';
import type { TensorLike } from './rank';
import { type Shape, sizeFromShape } from './shape';
import { Storage, type StoredValues } from './storage';
import { storageOf, Tensor, type TensorInfo } from './tensor';

/** What an op takes where it needs a tensor. */
export type TensorInput<T extends Tensor = Tensor> = T | TensorLike;

/** A tensor over a buffer of the active backend, or over one that other tensors use already. */
export function adopt({ dataId, shape, dtype }: TensorInfo): Tensor {
  return track(new Tensor(Storage.of(dataId, activeBackend(), dtype, sizeFromShape(shape)), shape));
}

/** The buffer of a tensor on the active backend, to which it moves if need be. */
export function bufferOf(x: TensorInfo): DataId {
  // A backend that wraps another may hand that one's kernels plain descriptions of its own buffers.
  if (!(x instanceof Tensor)) return x.dataId;
  const storage = storageOf(x);
  const backend = activeBackend();
  if (storage.backend !== backend) storage.moveTo(backend, x.shape);
  return storage.dataId;
}

/** A tensor that shares the values of `source`. No tape sees this. */
export function view(source: Tensor, shape: Shape = source.shape): Tensor {
  return track(new Tensor(storageOf(source), shape));
}

/** As `view`, but in no scope: whoever asks for it must dispose it. */
export function retain(source: Tensor): Tensor {
  return new Tensor(storageOf(source), source.shape);
}

/** A tensor with a copy of flat values. */
export function fromValues(values: StoredValues, shape: Shape, dtype: DeviceDataType | 'string'): Tensor {
  if (dtype !== 'string') {
    const dataId = activeBackend().write?.(values as TypedArray, shape, dtype);
    if (dataId) return adopt({ dataId, shape, dtype });
  }
  return track(new Tensor(Storage.onHost(values.slice(), dtype), shape));
}

/** A complex tensor that owns one clone of each part. */
export function fromPlanes(real: Tensor, imag: Tensor): Tensor {
  return track(new Tensor(Storage.ofPlanes(retain(real), retain(imag)), real.shape));
}

/** Refuses what is neither a value nor a list. `name` is the argument that it was passed as. */
export function checkTensorLike(value: unknown, name: string): void {
  const type = typeof value;
  if (type === 'number' || type === 'boolean' || type === 'string') return;
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) return;
  fail(`${name} must be a tensor, a value or an array, but found ${describeValue(value)}`);
}

/** An op's argument as a tensor. Plain numbers become `plainAs` if that is given; a tensor stays as it is. */
export function toTensor<T extends Tensor>(value: TensorInput<T>, name: string, plainAs?: DeviceDataType): T {
  if (value instanceof Tensor) return value;
  checkTensorLike(value, name);
  const inferred: DataType = inferDataType(value);
  const dtype = inferred === 'string' ? inferred : (plainAs ?? (inferred as DeviceDataType));
  const shape = inferShape(value, dtype);
  return fromValues(flatten(value, shape, dtype), shape, dtype) as T;
}

/** An op's argument as a list of tensors. */
export function toTensors<T extends Tensor>(values: readonly TensorInput<T>[], name: string): T[] {
  if (!Array.isArray(values)) fail(`${name} must be an array of tensors, but found ${describeValue(values)}`);
  return values.map((value: TensorInput<T>) => toTensor(value, `each of ${name}`));
}

/** The values of a real tensor if the host holds them: for checks that must not wait for a GPU. */
export function peek(tensor: Tensor): ArrayLike<number> | undefined {
  return storageOf(tensor).peek();
}

/** The UTF-8 bytes of each element of a string tensor. They must not be changed. */
export function stringBytes(tensor: Tensor): readonly Uint8Array[] {
  return storageOf(tensor).hostValues as Uint8Array[];
}
