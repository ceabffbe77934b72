// What a kernel is on a GPU with workgroups. The WGSL and PTX emitters read this, and nothing else.
import type { Block, ScalarType } from '../../language';

/**
 * What an emitter has to translate besides the `Operation`s, of which `coordinate` never occurs.
 *
 * A value whose `vector` is true is a quad: four numbers that are moved as one. Only the instructions below
 * make or take a quad, no register holds one, and its index is a multiple of 4 that counts single elements.
 * A buffer's memory reaches to the next multiple of 4 elements. A bool in memory is the int32 0 or 1.
 * Every index is in range. An instruction with no result is a `value` statement that nothing uses.
 */
export type GpuInstruction =
  /** The thread's number in its group. */
  | 'gpu.thread'
  /** The group's number, from 0 up to the count of the launch. */
  | 'gpu.group'
  /** `(index)`: a quad of the buffer `immediate`. One element is a `load`. */
  | 'gpu.loadQuad'
  /** `(index, value)`: stores an element or a quad in the buffer `immediate`. */
  | 'gpu.store'
  /** `(index, value)`: adds an int32 to an element of the buffer `immediate`. It has no result. */
  | 'gpu.atomicAdd'
  /** `(index)`: an element of the shared array `immediate`, or a quad if the result is one. */
  | 'gpu.loadShared'
  /** `(index, value)`: stores an element or a quad in the shared array `immediate`. */
  | 'gpu.storeShared'
  /** Waits for the group's threads and their shared stores. Only arguments and `gpu.group` decide who gets here. */
  | 'gpu.barrier'
  /** `(a, b, c, d)`: the quad of these. */
  | 'gpu.quad'
  /** `(quad)`: its element `immediate`. */
  | 'gpu.lane'
  /** `(value)`: the value, never a bool, in the thread whose number is this one's xor `immediate`. See `Traits.warp`. */
  | 'gpu.shuffle';

export type Access = 'read' | 'write' | 'atomic';

export interface WorkgroupSource {
  readonly name: string;
  /** How many threads a group has: 256 at most. */
  readonly threads: number;
  /** One that is written is never passed twice. An `atomic` one is used by `gpu.atomicAdd` alone. */
  readonly buffers: readonly { readonly type: ScalarType; readonly access: Access }[];
  /** The arrays that a group shares, which are never of bools. They start with anything in them. */
  readonly shared: readonly { readonly type: ScalarType; readonly size: number }[];
  readonly arguments: readonly ('float32' | 'int32')[];
  /** It holds no value that is not needed. */
  readonly body: Block;
}

/** What schedules know of a device. */
export interface Traits {
  /** How many neighbouring threads can `gpu.shuffle`, all at once; 0 if there is no such thing. */
  readonly warp: number;
  /** Whether shared memory is faster than the cache, and barriers are cheap. Not so where a CPU plays the GPU. */
  readonly hasFastSharedMemory: boolean;
  /** How much a group can share: at least 16 KiB. */
  readonly sharedBytes: number;
  /** About how many threads keep the device busy. */
  readonly occupancy: number;
  /** The most buffers in one kernel, those written too: at least 8. */
  readonly maxBuffers: number;
}
