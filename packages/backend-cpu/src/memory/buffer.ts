import type { DataId, Tensor, TensorSpec } from '@isotensor/core';
import { adopt, type DeviceDataType, sizeFromShape } from '@isotensor/core/backend';
import type { Block } from './allocator';
import { heap } from './heap';

/** The values of a tensor. Every element takes four bytes, bools too, so that kernels know one layout. */
export class CpuBuffer {
  static count = 0;
  readonly block: Block;
  /** Runs when the buffer is freed. The cache of packed weights sets it. */
  onRelease: (() => void) | undefined = undefined;

  constructor(
    readonly size: number,
    readonly dtype: DeviceDataType,
  ) {
    this.block = heap().allocate(4 * size);
    CpuBuffer.count++;
  }

  /** A window on the heap, good until the next allocation. */
  elements(): Float32Array | Int32Array {
    const start = this.block.address / 4;
    return (this.dtype === 'float32' ? heap().floats : heap().ints).subarray(start, start + this.size);
  }

  release(): void {
    this.onRelease?.();
    heap().release(this.block);
    CpuBuffer.count--;
  }
}

/** Where the first element of a tensor or a view is. */
export function addressOf({ dataId, offset = 0 }: { dataId: DataId; offset?: number }): number {
  return (dataId as CpuBuffer).block.address + 4 * offset;
}

/** A tensor of whatever the memory held. Like all that a kernel makes, it is freed unless it is returned. */
export function uninitialized({ shape, dtype }: TensorSpec): Tensor {
  return adopt({ dataId: new CpuBuffer(sizeFromShape(shape), dtype as DeviceDataType), shape, dtype });
}

export function elementsOf({ dataId }: Tensor): Float32Array | Int32Array {
  return (dataId as CpuBuffer).elements();
}
