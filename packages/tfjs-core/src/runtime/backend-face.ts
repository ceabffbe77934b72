// Custom kernels are mostly written against TensorFlow.js's CPU backend. They see each of ours with its methods.
import * as core from '@isotensor/core';
import type { Backend, DataId, DataType, Rank, Tensor, TensorBuffer } from '@isotensor/core';
import { adopt, ARRAY_OF, sizeFromShape } from '@isotensor/core/backend';
import { isHeld, Storage } from '@isotensor/core/internal';
import type { BackendValues, TensorInfo } from '../types';
import { KernelBackend } from './kernel-backend';
import { sharedState } from '../shared-state';

type Given = BackendValues | readonly number[] | readonly string[];

function storageAt(dataId: DataId): Storage {
  if (!isHeld(dataId)) throw new Error('No tensor has this dataId. It was disposed, or it has moved.');
  return Storage.of(dataId, core.backend(), 'float32', 0);
}

/** A typed array of the right kind is taken over, so that a kernel may still fill it afterwards. */
function hostStorage(values: Given | null | undefined, shape: number[], dtype: DataType): Storage {
  if (dtype === 'complex64') throw new Error('A kernel makes a complex64 tensor with complex(real, imag).');
  if (dtype === 'string') {
    const texts = Array.from(values as ArrayLike<string | Uint8Array>);
    const bytes = texts.map((text) => (typeof text === 'string' ? core.util.encodeString(text) : text));
    return Storage.onHost(bytes, dtype);
  }
  const Kind: new (values: ArrayLike<number>) => core.TypedArray = ARRAY_OF[dtype];
  const numbers = (values ?? new ARRAY_OF[dtype](sizeFromShape(shape))) as ArrayLike<number>;
  if (numbers.length !== sizeFromShape(shape)) {
    throw new Error(`Shape [${shape}] holds ${sizeFromShape(shape)} values, but found ${numbers.length}.`);
  }
  return Storage.onHost(numbers instanceof Kind ? numbers : new Kind(numbers), dtype);
}

export function readSync(dataId: DataId): BackendValues {
  return storageAt(dataId).readSync();
}

export function read(dataId: DataId): Promise<BackendValues> {
  return storageAt(dataId).read();
}

function makeTensorInfo(shape: number[], dtype: DataType, values?: Given): Tensor {
  return adopt({ dataId: hostStorage(values, shape, dtype).dataId, shape, dtype });
}

function entryAt(dataId: DataId): object {
  const storage = storageAt(dataId);
  const [real, imag] = storage.planes ?? [];
  return {
    dtype: storage.dtype,
    refCount: storage.references,
    values: real ? undefined : (storage.hostValues ?? storage.readSync()),
    complexTensorInfos: real && { real, imag },
  };
}

/** Tensors count their own references. Only a buffer that never became a tensor is the kernel's to free. */
function disposeData(dataId: DataId): boolean {
  if (isHeld(dataId) && storageAt(dataId).references === 0) storageAt(dataId).release();
  return !isHeld(dataId);
}

const METHODS = {
  data: { get: entryAt, has: isHeld },
  read,
  readSync,
  write: (values: Given, shape: number[], dtype: DataType): DataId =>
    hostStorage(values, shape, dtype).dataId,
  makeTensorInfo,
  makeOutput: (values: Given, shape: number[], dtype: DataType): Tensor =>
    makeTensorInfo(shape, dtype, values),
  bufferSync({ dataId, shape, dtype }: TensorInfo): TensorBuffer<Rank, DataType> {
    const values = readSync(dataId);
    return core.buffer(shape, dtype, Array.isArray(values) ? values.map(core.util.decodeString) : values);
  },
  createTensorFromGPUData: core.tensor,
  refCount: (dataId: DataId): number => (isHeld(dataId) ? storageAt(dataId).references : 0),
  incRef: (dataId: DataId): void => void storageAt(dataId),
  disposeData,
  disposeIntermediateTensorInfo(info: TensorInfo): void {
    if (info instanceof core.Tensor) info.dispose();
    else disposeData(info.dataId);
  },
  time: core.time,
  timerAvailable: (): boolean => true,
};

const { faces, instances } = sharedState('faces', () => ({
  faces: new WeakMap<object, KernelBackend>(),
  instances: new WeakMap<object, Backend>(),
}));

function makeFace(instance: Backend): KernelBackend {
  const face = new Proxy(instance, {
    get(target, name): unknown {
      if (Object.hasOwn(METHODS, name)) return METHODS[name as keyof typeof METHODS];
      const value: unknown = Reflect.get(target, name);
      return typeof value === 'function' && name !== 'constructor' ? value.bind(target) : value;
    },
    getPrototypeOf: () => KernelBackend.prototype,
  }) as unknown as KernelBackend;
  faces.set(instance, face);
  instances.set(face, instance);
  return face;
}

/** A backend as an app sees it. One that was written for TensorFlow.js is seen as it is. */
export function faceOf(instance: Backend): KernelBackend {
  if (!(instance instanceof core.KernelBackend)) return instance as unknown as KernelBackend;
  return faces.get(instance) ?? makeFace(instance);
}

export function instanceOf(face: object): Backend {
  return instances.get(face) ?? (face as Backend);
}
