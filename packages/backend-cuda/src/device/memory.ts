// Memory on the device, and pinned memory on the host.
import { fail } from '@isotensor/core/backend';
import { Pool, type Words } from '@isotensor/kernels/gpu';
import { CONSTANTS } from '../driver/constants';
import type { Pointer, Result } from '../driver/driver';
import type { Context } from './context';

export interface DeviceBlock {
  readonly address: Pointer;
  readonly bytes: number;
}

/** Host memory that the GPU can copy to and from while the host does other things. */
export interface PinnedBlock {
  readonly address: Pointer;
  readonly bytes: number;
  readonly words: Int32Array;
}

const mebibytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/**
 * The cache of device memory: `cuMemAlloc` is slow, and `cuMemFree` waits for the GPU. With `isTight`, no block is
 * larger than its quads, so that a driver that checks bounds sees every access past them.
 */
export function devicePool(context: Context, isTight: boolean): Pool<DeviceBlock> {
  function explainShortage(bytes: number, result: Result): void {
    if (result !== CONSTANTS.CUDA_ERROR_OUT_OF_MEMORY) return;
    const { free, total } = context.memoryInfo();
    fail(
      `the ${context.device.name} is out of memory: ${mebibytes(bytes)} are needed, and ${mebibytes(free)} of ` +
        `${mebibytes(total)} are free. Tensors hold ${mebibytes(pool.usedBytes)}. Free them with dispose or tidy, ` +
        'use a smaller batch, or stop other programs on this GPU.',
    );
  }

  const pool: Pool<DeviceBlock> = new Pool({
    create(bytes) {
      const address = context.make(
        'cuMemAlloc',
        'cuMemFree',
        (answer) => context.driver.cuMemAlloc(answer, bytes),
        (result) => explainShortage(bytes, result),
      );
      return { address, bytes };
    },
    destroy: ({ address }) => context.destroy(address),
    blockSize: isTight ? (bytes) => Math.ceil(bytes / 16) * 16 : undefined,
    maxBytes: Infinity,
    maxIdleBytes: context.memoryInfo().total / 2,
  });
  return pool;
}

export function pin(context: Context, bytes: number): PinnedBlock {
  const address = context.make(
    'cuMemHostAlloc',
    'cuMemFreeHost',
    (answer) => context.driver.cuMemHostAlloc(answer, bytes, 0),
    (result) => {
      if (result !== CONSTANTS.CUDA_ERROR_OUT_OF_MEMORY) return;
      fail(
        `the host is out of memory that the GPU can reach: ${mebibytes(bytes)} more are needed. ` +
          'Free memory, or await fewer reads at once.',
      );
    },
  );
  return { address, bytes, words: new Int32Array(context.driver.view(address, bytes), 0, bytes / 4) };
}

/** The same memory as integers, which is how a copy keeps every bit. */
export function bitsOf(words: Words): Int32Array {
  return new Int32Array(words.buffer, words.byteOffset, words.length);
}
