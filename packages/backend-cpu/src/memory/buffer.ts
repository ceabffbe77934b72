import type { DataId } from '@isotensor/core';
import type { DeviceDataType } from '@isotensor/core/backend';
import type { Block } from './allocator';
import { heap } from './heap';

/** The values of a tensor. Every element takes four bytes, bools too, so that kernels know one layout. */
export class CpuBuffer {
  readonly block: Block;
  /** Runs when the buffer is freed. The cache of packed weights sets it. */
  onRelease: (() => void) | undefined = undefined;

  constructor(
    readonly size: number,
    readonly dtype: DeviceDataType,
  ) {
    this.block = heap().allocate(4 * size);
  }

  /** A window on the heap, good until the next allocation. */
  elements(): Float32Array | Int32Array {
    const start = this.block.address / 4;
    return (this.dtype === 'float32' ? heap().floats : heap().ints).subarray(start, start + this.size);
  }

  release(): void {
    this.onRelease?.();
    heap().release(this.block);
  }
}

/** Where the first element of a tensor or a view is. */
export function addressOf({ dataId, offset = 0 }: { dataId: DataId; offset?: number }): number {
  return (dataId as CpuBuffer).block.address + 4 * offset;
}
