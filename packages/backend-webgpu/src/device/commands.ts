// All that the backend asks of a device. It is plain data, so that another thread can serve it.
import type { Words } from '@isotensor/kernels/gpu';

/** The arguments of a batch lie in one uniform buffer, and each dispatch sees a window on it. */
export const RING = { bytes: 1 << 16, windowBytes: 1 << 12 };

/**
 * Buffers and shaders are named by numbers that the caller chooses, and never uses twice. Commands take effect
 * in their order, and their arrays are the caller's to change afterwards.
 */
export interface Commands {
  /** Starts to compile. `access` has an `r` for each buffer that is only read, and a `w` for each other. */
  compile(shader: number, label: string, code: string, access: string): void;
  forget(shader: number): void;
  /** Gives false if there is no memory for it. A device that finds that out later is lost instead. */
  create(buffer: number, bytes: number): boolean;
  destroy(buffer: number): void;
  write(buffer: number, words: Words): void;
  /**
   * Submits a batch. For each dispatch, `dispatches` has its shader, its count of groups, the offset in bytes of
   * its window on `args`, and then its buffers.
   */
  run(dispatches: Int32Array, args: Int32Array): void;
  /** Keeps a batch of any length under a number. Its buffers are positions in the list that `replay` gives. */
  keep(list: number, dispatches: Int32Array, args: Int32Array): void;
  /** Submits a batch that was kept. */
  replay(list: number, buffers: Int32Array): void;
  discard(list: number): void;
  /** Fills `words`, unless the device is lost by then. It never rejects. */
  read(buffer: number, words: Words): Promise<void>;
  /** Resolves once all has been compiled and run, or the device is lost. */
  finish(): Promise<void>;
  close(): void;
}

export interface DeviceInfo {
  /** A browser may keep it to itself. */
  readonly name?: string;
  readonly isSoftware: boolean;
  readonly maxBytes: number;
  readonly maxBuffers: number;
  readonly maxGroups: number;
  /** A window on the ring starts at a multiple of this many bytes. */
  readonly alignment: number;
}

/** What can be done only with a device of this thread. */
export interface Direct {
  readonly device: GPUDevice;
  /** Gives a number to a buffer that the caller owns. `destroy` then only forgets it. */
  adopt(buffer: number, binding: GPUBufferBinding): void;
  /** Runs `work` at once. An error of the device in it counts as the backend's. */
  watched(work: () => void): void;
  /** Submits what `record` encodes, in its turn among the commands, and then calls `after`. */
  encode(record: (encoder: GPUCommandEncoder, bufferOf: BufferOf) => void, after?: () => void): void;
  /** Submits all that waits for a shader, at the cost of a stall. */
  force(): void;
}

export type BufferOf = (buffer: number) => GPUBuffer;

export interface Connection extends Commands {
  readonly info: DeviceInfo;
  readonly direct?: Direct;
  /** Why the device is of no more use, once that is so. */
  readonly failure: string | undefined;
  readSync(buffer: number, words: Words): void;
  finishSync(): void;
}
