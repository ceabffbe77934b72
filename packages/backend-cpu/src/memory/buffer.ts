import type { DataId, Tensor, TensorSpec } from '@isotensor/core';
import { adopt, type DeviceDataType, sizeFromShape } from '@isotensor/core/backend';
import { now, type Task } from '../replay/recorder';
import type { Block } from './allocator';
import { heap } from './heap';

/** The values of a tensor. Every element takes four bytes, bools too, so that kernels know one layout. */
export class CpuBuffer {
  static count = 0;
  /** Runs when the buffer is freed. The cache of packed weights sets it. */
  onRelease: (() => void) | undefined = undefined;
  wasRestored = false;
  /** A stand-in has none, nor has a buffer that is shed. */
  private block: Block | undefined = undefined;
  private refill: ((address: number) => void) | undefined = undefined;

  /** While a run is rehearsed, a buffer is a stand-in unless the host has values for it. */
  constructor(
    readonly size: number,
    readonly dtype: DeviceDataType,
    values?: ArrayLike<number>,
  ) {
    if (now.recorder && !values) now.recorder.script.addStandIn(this, size, dtype);
    else this.block = heap().allocate(4 * size);
    if (values) (dtype === 'float32' ? heap().floats : heap().ints).set(values, this.restore() / 4);
    CpuBuffer.count++;
  }

  /** For the arguments of a routine, and nothing else: in a rehearsal it is not in the heap. */
  get address(): number {
    return now.recorder ? now.recorder.addressOf(this) : this.restore();
  }

  get isShed(): boolean {
    return this.refill !== undefined;
  }

  /** Gives back its memory, until somebody wants the values. `refill` then writes them at a new address. */
  shed(refill: (address: number) => void): void {
    heap().release(this.block as Block);
    [this.block, this.refill] = [undefined, refill];
  }

  /** Where the values are in the heap, to which they come back if they were shed. */
  restore(): number {
    if (this.block) return this.block.address;
    if (!this.refill) {
      now.recorder?.script.giveUp();
      throw new Error('This tensor was made while a run was being recorded, and has no values.');
    }
    // The caller may hold the address of packed weights.
    const block = (this.block = heap().sparingCaches(() => heap().allocate(4 * this.size)));
    this.refill(block.address);
    [this.refill, this.wasRestored] = [undefined, true];
    return block.address;
  }

  elements(): Float32Array | Int32Array {
    return elementsAt(this.restore(), this.size, this.dtype);
  }

  release(): void {
    this.onRelease?.();
    if (this.block) heap().release(this.block);
    CpuBuffer.count--;
  }
}

/** A window on the heap, good until the next allocation. */
export function elementsAt(address: number, size: number, dtype: DeviceDataType): Float32Array | Int32Array {
  return (dtype === 'float32' ? heap().floats : heap().ints).subarray(address / 4, address / 4 + size);
}

/** Where the first element of a tensor or a view is. */
export function addressOf({ dataId, offset = 0 }: { dataId: DataId; offset?: number }): number {
  return (dataId as CpuBuffer).address + 4 * offset;
}

/** A tensor of whatever the memory held. Like all that a kernel makes, it is freed unless it is returned. */
export function uninitialized({ shape, dtype }: TensorSpec): Tensor {
  return adopt({ dataId: new CpuBuffer(sizeFromShape(shape), dtype as DeviceDataType), shape, dtype });
}

/** Runs TypeScript that touches the heap, now or in every replay. It gets the addresses of the tensors. */
export function withAddresses(tensors: readonly Tensor[], task: Task): void {
  if (!now.recorder) return task(tensors.map(addressOf));
  const buffers = tensors.map(({ dataId }) => dataId);
  now.recorder.script.add(task, buffers);
}
