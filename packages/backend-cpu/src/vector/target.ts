import type { CpuTier } from '../options';
import type { RoutineSource } from './routine-source';

/** Runs the items in [begin, end) of a routine, as the thread with this index. */
export type Entry = (begin: number, end: number, thread: number) => void;

export interface Code {
  readonly entry: Entry;
  /** What a worker needs to make an `entry` of its own. */
  readonly bytes: Uint8Array;
}

/** A vector instruction set. Schedules shape their tiles by its figures, and know nothing else of it. */
export interface Target {
  readonly tier: CpuTier;
  /** The 32-bit elements in a vector. */
  readonly lanes: number;
  /** The vector registers that a loop can fill before it spills. */
  readonly registers: number;
  /** Whether `mulAdd` is one instruction, which needs no register for the product. */
  readonly fusedMulAdd: boolean;
  /** Whether it has `prefetch`. */
  readonly prefetches: boolean;
  /** An expression for the function with which a worker turns `bytes` into an entry. It may use `setup`. */
  readonly linker: string;
  compile(source: RoutineSource): Code;
}
