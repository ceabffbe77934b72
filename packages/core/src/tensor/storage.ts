import type { Backend, DataId } from '../engine/backend-interface';
import { whileReading } from '../engine/pending-reads';
import type { DataType, DeviceDataType, TypedArray } from './dtype';
import type { Shape } from './shape';
import type { Tensor } from './tensor';

/** Strings are held as their UTF-8 bytes. */
export type StoredValues = TypedArray | Uint8Array[];

/** What `memory()` reports. */
export const usage = {
  numTensors: 0,
  numDataBuffers: 0,
  numBytes: 0,
  numBytesCached: 0,
  numStringBuffers: 0,
};

// A property on the id, because a WeakMap would cost as much as the rest of a small op.
const STORAGE = Symbol('storage');
type TaggedId = DataId & { [STORAGE]?: Storage };

/** The newest live storage. They form a list, so that a backend can be emptied before it is removed. */
let newest: Storage | undefined;

/** One buffer, and the count of the tensors that view it. It is on a backend, on the host, or two planes. */
export class Storage {
  /** How many there have been. */
  static made = 0;
  dataId: DataId;
  backend: Backend | undefined;
  hostValues: StoredValues | undefined = undefined;
  planes: readonly [real: Tensor, imag: Tensor] | undefined = undefined;
  readonly dtype: DataType;
  readonly bytes: number;
  readonly serial = Storage.made++;
  references = 0;
  /** Those of the references that caches hold. */
  cachedReferences = 0;
  isCached = false;
  older: Storage | undefined = newest;
  private newer: Storage | undefined = undefined;

  private constructor(dataId: DataId, backend: Backend | undefined, dtype: DataType, bytes: number) {
    this.dataId = dataId;
    this.backend = backend;
    this.dtype = dtype;
    this.bytes = bytes;
    (dataId as TaggedId)[STORAGE] = this;
    Storage.link(this);
    usage.numDataBuffers++;
    usage.numBytes += bytes;
    if (dtype === 'string') usage.numStringBuffers++;
  }

  /** The storage of a buffer that a kernel returned: a known one, or else a new one of `backend`. */
  static of(dataId: DataId, backend: Backend, dtype: DataType, size: number): Storage {
    return (dataId as TaggedId)[STORAGE] ?? new Storage(dataId, backend, dtype, bytesFor(dtype, size));
  }

  /** Takes over `values`. */
  static onHost(values: StoredValues, dtype: DataType): Storage {
    const bytes = Array.isArray(values)
      ? values.reduce((total, text) => total + text.length, 0)
      : values.byteLength;
    const storage = new Storage({}, undefined, dtype, bytes);
    storage.hostValues = values;
    return storage;
  }

  /** Takes over two float32 tensors. Their bytes are counted already. */
  static ofPlanes(real: Tensor, imag: Tensor): Storage {
    const storage = new Storage({}, undefined, 'complex64', 0);
    storage.planes = [real, imag];
    return storage;
  }

  /** Brings everything that `backend` holds to the host. What it cannot give back is lost. */
  static evacuate(backend: Backend, isChosen?: (dataId: DataId) => boolean): void {
    for (let storage = newest; storage; storage = storage.older) {
      if (storage.backend !== backend || isChosen?.(storage.dataId) === false) continue;
      try {
        storage.hostValues = storage.readSync();
      } catch {
        // A lost device must still be removable. Using such a tensor throws.
      }
      storage.leaveBackend();
    }
  }

  private static link(storage: Storage): void {
    if (newest) newest.newer = storage;
    newest = storage;
  }

  retain(): void {
    this.references++;
  }

  release(): void {
    if (--this.references > 0) return;
    if (this.isCached) usage.numBytesCached -= this.bytes;
    else this.uncount();
    if (this.older) this.older.newer = this.newer;
    if (this.newer) this.newer.older = this.older;
    else newest = this.older;
    this.older = this.newer = this.hostValues = undefined;
    if (this.planes) for (const plane of this.planes) plane.dispose();
    this.leaveBackend();
  }

  /** Makes the values available to the kernels of `backend`. */
  moveTo(backend: Backend, shape: Shape): void {
    if (!backend.write || this.planes || this.dtype === 'string') return;
    const values = (this.hostValues ?? this.readSync()) as TypedArray;
    const dataId: TaggedId = backend.write(values, shape, this.dtype as DeviceDataType);
    this.leaveBackend();
    dataId[STORAGE] = this;
    this.dataId = dataId;
    this.backend = backend;
    this.hostValues = undefined;
  }

  readSync(): StoredValues {
    if (this.planes) return interleave(this.planes.map((plane) => plane.dataSync()));
    if (this.hostValues) return this.hostValues.slice();
    if (!this.backend)
      throw new Error('The values of this tensor were lost with the device or the backend that held them.');
    if (!this.backend.readSync) throw new Error('The backend of this tensor has no readSync method.');
    return this.backend.readSync(this.dataId);
  }

  async read(): Promise<StoredValues> {
    if (this.planes) return interleave(await Promise.all(this.planes.map((plane) => plane.data())));
    const { backend } = this;
    return backend?.read ? whileReading(backend, backend.read(this.dataId)) : this.readSync();
  }

  /** The values of a real tensor, unless it would take a wait for a device to get them. */
  peek(): ArrayLike<number> | undefined {
    if (this.backend?.peek) return this.backend.peek(this.dataId);
    return (this.hostValues ?? this.backend?.readSync?.(this.dataId)) as TypedArray | undefined;
  }

  uncount(): void {
    usage.numDataBuffers--;
    usage.numBytes -= this.bytes;
    if (this.dtype === 'string') usage.numStringBuffers--;
  }

  private leaveBackend(): void {
    const { backend } = this;
    this.backend = (this.dataId as TaggedId)[STORAGE] = undefined;
    backend?.disposeData(this.dataId);
  }
}

/** Whether tensors still have their values in this buffer. */
export function isHeld(dataId: DataId): boolean {
  return (dataId as TaggedId)[STORAGE] !== undefined;
}

/** Whether the values in this buffer were there when `Storage.made` was this count. */
export function isOlder(dataId: DataId, count: number): boolean {
  return ((dataId as TaggedId)[STORAGE]?.serial ?? count) < count;
}

/** Where the list of all live storages begins. It goes on through `older`. */
export function newestStorage(): Storage | undefined {
  return newest;
}

export function bytesFor(dtype: DataType, size: number): number {
  return dtype === 'bool' ? size : dtype === 'complex64' ? 8 * size : 4 * size;
}

function interleave([real, imag]: TypedArray[]): Float32Array {
  const values = new Float32Array(2 * real.length);
  for (let i = 0; i < real.length; i++) {
    values[2 * i] = real[i];
    values[2 * i + 1] = imag[i];
  }
  return values;
}
