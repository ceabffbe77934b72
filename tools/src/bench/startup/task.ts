/** What a fresh process is to do. */
export interface Task {
  readonly engine: 'eager' | 'compiled' | 'tfjs';
  /** A workload of the catalogue, unless there is a file. */
  readonly name: string;
  readonly file?: string;
  readonly threads: number;
}

/** Milliseconds from the start of a process to its first result. */
export interface Timing {
  readonly wall: number;
  /** On all its threads. */
  readonly processor: number;
}
