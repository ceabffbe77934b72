import type { Dimensions, Kernel, Launch } from '../machine/kernel';
import type { HostMemory } from './host-memory';
import { refuse } from './results';

// The limits of every device from sm_70 on.
const MAX_GRID: Dimensions = [2 ** 31 - 1, 65_535, 65_535];
const MAX_BLOCK: Dimensions = [1024, 1024, 64];
const MAX_THREADS = 1024;
const MAX_SHARED_BYTES = 48 * 1024;

const product = (sizes: readonly number[]): number => sizes.reduce((a, b) => a * b, 1);
const within = (sizes: Dimensions, limits: Dimensions): boolean =>
  sizes.every((size, axis) => Number.isInteger(size) && size >= 1 && size <= limits[axis]);

function problemWith({ kernel, grid, block, dynamicSharedBytes }: Launch): string | undefined {
  const { maxntid = [MAX_THREADS], reqntid } = kernel.tuning;
  const mostThreads = Math.min(MAX_THREADS, product(maxntid));
  const sharedBytes = kernel.sharedBytes + dynamicSharedBytes;
  if (!within(grid, MAX_GRID)) return `a grid of (${grid}) is outside (1,1,1) to (${MAX_GRID})`;
  if (!within(block, MAX_BLOCK)) return `a block of (${block}) is outside (1,1,1) to (${MAX_BLOCK})`;
  if (product(block) > mostThreads)
    return `a block has ${product(block)} threads, and the limit is ${mostThreads}`;
  if (reqntid && block.some((size, axis) => size !== (reqntid[axis] ?? 1)))
    return `a block must be (${reqntid})`;
  if (sharedBytes > MAX_SHARED_BYTES)
    return `a block has ${sharedBytes} bytes of shared memory, and the limit is ${MAX_SHARED_BYTES}`;
  return undefined;
}

export function checkLimits(launch: Launch): void {
  const problem = problemWith(launch);
  if (problem) refuse('INVALID_VALUE', `${launch.kernel.name}: ${problem}`);
}

/** Copies the parameters' values, given the address of an array of their addresses. */
export function readParameters(kernel: Kernel, host: HostMemory, pointers: number): Uint8Array {
  const values = new Uint8Array(kernel.parameterBytes);
  kernel.parameters.forEach(({ offset, bytes }, index) =>
    values.set(host.bytes(host.pointerAt(pointers + 8 * index), bytes), offset),
  );
  return values;
}
