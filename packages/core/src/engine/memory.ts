import { usage } from '../tensor/storage';
import { Tensor } from '../tensor/tensor';
import { startedBackend } from './backend-registry';
import { describeValue } from './errors';
import { scoped, tensorsIn } from './scope';

/** A tensor, or anything that may hold tensors at any depth. */
export type TensorContainer = unknown;

export interface MemoryInfo {
  numTensors: number;
  /** The distinct buffers behind the tensors. A reshape or a clone shares its source's. */
  numDataBuffers: number;
  /** The bytes of the values in those buffers. */
  numBytes: number;
  /** What compiled functions and models have worked out to keep, such as folded weights. The other counts leave it out. */
  numBytesCached: number;
  /** Whether `numBytes` is only an estimate, and why. */
  unreliable: boolean;
  reasons?: string[];
  /** On the CPU backend, the size of its WebAssembly memory. */
  heapBytes?: number;
  /** On a GPU, the device memory that tensors use. */
  numBytesInGPU?: number;
  /** On a GPU, all the device memory that the backend holds, with what waits for reuse. */
  numBytesInGPUAllocated?: number;
  /** On a GPU, how many kernels it has launched since it started. */
  numDispatches?: number;
  /** On a GPU, how many shaders it has compiled since it started. */
  numShaders?: number;
}

/**
 * Runs a function, and disposes every tensor that it made but for those that it returns or keeps.
 * @example const y = tidy(() => add(mul([1, 2], 3), 1)); // only y is left
 */
export function tidy<T>(body: () => T): T;
export function tidy<T>(name: string, body: () => T): T;
export function tidy<T>(nameOrBody: string | (() => T), namedBody?: () => T): T {
  const body = typeof nameOrBody === 'string' ? namedBody : nameOrBody;
  if (typeof body !== 'function' || (namedBody !== undefined && body !== namedBody)) {
    const found = describeValue(nameOrBody);
    throw new Error(`tidy: expected a function, or a name and a function, but found ${found}`);
  }
  const result = scoped(body);
  if (isThenable(result)) {
    throw new Error(
      'tidy: the function returned a promise, but its tensors are freed by now. Use tidyAsync.',
    );
  }
  return result;
}

export function isThenable(value: unknown): boolean {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

/**
 * Exempts a tensor from every `tidy`. It lives until it is disposed.
 * @example let cached; tidy(() => { cached = keep(ones([2])); });
 */
export function keep<T extends Tensor>(tensor: T): T {
  if (!(tensor instanceof Tensor))
    throw new Error(`keep: expected a tensor, but found ${describeValue(tensor)}`);
  tensor.kept = true;
  return tensor;
}

/**
 * Disposes a tensor, or all the tensors inside arrays, objects, maps and sets.
 * @example dispose({ weights: [ones([2]), zeros([2])] });
 */
export function dispose(container: TensorContainer): void {
  for (const tensor of tensorsIn(container)) tensor.dispose();
}

/**
 * Counts what is alive.
 * @example
 * const before = memory().numBytes;
 * ones([10]);
 * console.log(memory().numBytes - before); // 40
 */
export function memory(): MemoryInfo {
  const { numStringBuffers, ...counts } = usage;
  const info: MemoryInfo = { ...startedBackend()?.memory?.(), ...counts, unreliable: numStringBuffers > 0 };
  if (info.unreliable) info.reasons = ['Strings are counted by their UTF-8 bytes, without their overhead.'];
  return info;
}
