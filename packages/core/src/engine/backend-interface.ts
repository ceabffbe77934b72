import type { DeviceDataType, TypedArray } from '../tensor/dtype';
import type { Shape } from '../tensor/shape';

/** Names one buffer of a backend. Core counts the tensors that share it, and says when it can go. */
export type DataId = object;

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
