import type { TypedArray } from '@isotensor/core';
import type { DeviceDataType } from '@isotensor/core/backend';

/** Values as a GPU holds them: four bytes each, and a bool is the int32 0 or 1. */
export type Words = Float32Array | Int32Array;

/** The `DataId` of a GPU backend. `M` is the backend's own handle on device memory. */
export class GpuBuffer<M> {
  constructor(
    readonly size: number,
    readonly dtype: DeviceDataType,
    /** Absent until a kernel first needs it. */
    public memory: M | undefined,
    /** The values, while the host has them too. */
    public host: TypedArray | undefined,
  ) {}
}
