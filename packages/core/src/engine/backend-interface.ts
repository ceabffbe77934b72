import type { Recorder, Script } from '../replay/script';
import type { DeviceDataType, TypedArray } from '../tensor/dtype';
import type { DataToGPUOptions, GPUInput, GPUResource } from '../tensor/gpu-data';
import type { Shape } from '../tensor/shape';

/** Names one buffer of a backend. Core counts the tensors that share it, and says when it can go. */
export type DataId = object;

export interface Arithmetic {
  /** Whether arithmetic may take a subnormal number as zero, and give zero in place of one. */
  readonly flushesSubnormals?: boolean;
  /** The error of a division, in units in the last place. It is 0.5 where that is correctly rounded. */
  readonly divisionUlps?: number;
  /** Likewise for a square root. */
  readonly sqrtUlps?: number;
}

/** Where tensors live. Its kernels are registered apart from it, with `registerKernel`. */
export interface Backend {
  dispose(): void;
  /** Called once for each buffer, when the last tensor that used it is gone. */
  disposeData(dataId: DataId): unknown;
  numDataIds(): number;
  /** Copies values into a new buffer. Without this, tensors stay where they are when its kernels run. */
  write?(values: TypedArray, shape: Shape, dtype: DeviceDataType): DataId;
  /** A copy of the buffer's values, which the caller may change. */
  readSync?(dataId: DataId): TypedArray;
  /** As `readSync`, without blocking. */
  read?(dataId: DataId): Promise<TypedArray>;
  /**
   * The values if the host holds them, to be read at once and not changed; otherwise `undefined`.
   * Core checks indices and divisors with it. A backend without it is asked with `readSync`.
   */
  peek?(dataId: DataId): ArrayLike<number> | undefined;
  /** Figures to add to `memory()`. */
  memory?(): Record<string, number>;
  /** Resolves once all the work that it was given has been compiled and run. */
  finish?(): Promise<void>;
  /** As `finish`, but blocks. The profiler times kernels with it. */
  finishSync?(): void;
  /** The int32 values, of shape [height, width, channels], of a browser's picture; or `undefined` to leave it to core. */
  fromPixels?(source: object, shape: Shape): DataId | undefined;
  /** A buffer with the values of the app's own buffer or texture. It throws if that does not fit. */
  fromGPU?(data: GPUInput, shape: Shape, dtype: DeviceDataType): DataId;
  /** A copy of a buffer, which lives until the new `dataId` is freed, and the app's handle on it. */
  toGPU?(dataId: DataId, shape: Shape, options: DataToGPUOptions): GPUResource & { dataId: DataId };
  /** @internal Until the recorder is stopped, it launches nothing, and notes its work in the script instead. */
  rehearse?(script: Script): Recorder;
  /** What the driver or the browser calls its device. */
  readonly deviceName?: string;
  /** Whether it is a GPU that a CPU plays. `ready` takes such a backend only if no other starts. */
  readonly isSoftware?: boolean;
  /** Whether its device is gone for good. `setBackend` and `ready` then start it afresh. */
  readonly isLost?: boolean;
  /** Where the specification of its device promises less than IEEE 754. The conformance suite allows for it. */
  readonly arithmetic?: Arithmetic;
}

/** A base class for backends, with the facts that hold for all of them. */
export abstract class KernelBackend implements Backend {
  abstract dispose(): void;
  abstract disposeData(dataId: DataId): unknown;
  abstract numDataIds(): number;

  /** The bits in a float. */
  floatPrecision(): 16 | 32 {
    return 32;
  }

  /** A small number that can guard a division or a logarithm. */
  epsilon(): number {
    return 1e-7;
  }
}
