import type { WarpOperation } from './warp';

export type Meeting = 'block barrier' | 'warp barrier' | WarpOperation;

export interface Wait {
  readonly meeting: Meeting;
  readonly mnemonic: string;
  readonly line: number;
}

/** A shared or local variable. */
export interface Window {
  readonly name: string;
  readonly space: string;
  /** What the kernel sees. */
  readonly address: number;
  /** Where it is, in the block's shared memory or the thread's frame. */
  readonly offset: number;
  readonly alignment: number;
  /** Undefined for dynamic shared memory. */
  readonly bytes: number | undefined;
}

/** A translated entry of a PTX module. */
export interface Kernel {
  readonly name: string;
  readonly tuning: Readonly<Record<string, readonly number[] | undefined>>;
  readonly parameters: readonly { readonly offset: number; readonly bytes: number }[];
  readonly parameterBytes: number;
  readonly windows: readonly Window[];
  readonly sharedBytes: number;
  readonly localBytes: number;
  readonly frameBytes: number;
  /** By the step that ends in them. */
  readonly waits: readonly (Wait | undefined)[];
  readonly code: WebAssembly.Module;
}

export type Dimensions = readonly [x: number, y: number, z: number];

export interface Launch {
  readonly kernel: Kernel;
  readonly grid: Dimensions;
  readonly block: Dimensions;
  readonly dynamicSharedBytes: number;
  readonly parameters: Uint8Array;
}

/** Something that a running kernel or a copy must not do. */
export class Fault extends Error {
  constructor(
    readonly kind: 'address' | 'alignment' | 'synchronisation',
    message: string,
  ) {
    super(message);
  }
}
