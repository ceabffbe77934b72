// What a backend that was written for TensorFlow.js builds on.
import * as core from '@isotensor/core';
import type { DataId, DataToGPUOptions, DataType, GPUData, Tensor } from '@isotensor/core';
import { es5Base } from '../es5-base';
import { sharedState } from '../shared-state';
import type { BackendValues } from '../types';

export interface BackendTimingInfo {
  kernelMs: number | { error: string };
  getExtraProfileInfo?(): string;
}

export interface DataMover {
  moveData(backend: KernelBackend, dataId: DataId): void;
}

/** What a backend knows of each of its buffers. */
export class DataStorage<T> {
  private readonly entries = new WeakMap<DataId, T>();
  private count = 0;

  constructor(
    private readonly backend: KernelBackend,
    private readonly mover: DataMover,
  ) {}

  /** A buffer that is elsewhere is brought here first. */
  get(dataId: DataId): T {
    if (!this.has(dataId)) this.mover.moveData(this.backend, dataId);
    return this.entries.get(dataId) as T;
  }

  set(dataId: DataId, value: T): void {
    if (!this.has(dataId)) this.count++;
    this.entries.set(dataId, value);
  }

  has(dataId: DataId): boolean {
    return this.entries.has(dataId);
  }

  delete(dataId: DataId): boolean {
    if (this.has(dataId)) this.count--;
    return this.entries.delete(dataId);
  }

  numDataIds(): number {
    return this.count;
  }
}

function lacking(method: string): never {
  throw new Error(`This backend has no ${method} method.`);
}

/** The base class of a backend. What it leaves out throws when it is needed. */
class BackendBase {
  write(_values: BackendValues, _shape: number[], _dtype: DataType): DataId {
    return lacking('write');
  }

  move(_dataId: DataId, _values: BackendValues, _shape: number[], _dtype: DataType, _refCount: number): void {
    lacking('move');
  }

  readSync(_dataId: DataId): BackendValues {
    return lacking('readSync');
  }

  async read(dataId: DataId): Promise<BackendValues> {
    return this.readSync(dataId);
  }

  readToGPU(_dataId: DataId, _options?: DataToGPUOptions): GPUData {
    return lacking('readToGPU');
  }

  createTensorFromGPUData(
    _data: core.WebGLData | core.WebGPUData,
    _shape: number[],
    _dtype: DataType,
  ): Tensor {
    return lacking('createTensorFromGPUData');
  }

  refCount(_dataId: DataId): number {
    return lacking('refCount');
  }

  incRef(_dataId: DataId): void {
    lacking('incRef');
  }

  disposeData(_dataId: DataId, _force?: boolean): boolean {
    return lacking('disposeData');
  }

  numDataIds(): number {
    return lacking('numDataIds');
  }

  memory(): { unreliable: boolean; reasons?: string[] } {
    return { unreliable: false };
  }

  timerAvailable(): boolean {
    return true;
  }

  time(f: () => void): Promise<BackendTimingInfo> {
    return core.time(f);
  }

  floatPrecision(): 16 | 32 {
    return 32;
  }

  epsilon(): number {
    return this.floatPrecision() === 32 ? 1e-7 : 1e-4;
  }

  dispose(): void {
    lacking('dispose');
  }
}

export type KernelBackend = BackendBase;
export const KernelBackend = sharedState('KernelBackend', () => es5Base(BackendBase));
