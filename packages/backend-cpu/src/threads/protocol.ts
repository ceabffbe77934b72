/**
 * The words of the control block that the threads share. Those that change often have a cache line each.
 *
 * The caller describes a job, and then sets `tickets` to its number of chunks. Each thread takes one ticket
 * at a time, and counts the chunk as `done` when it has run. The caller waits for chunks, never for workers,
 * so a worker that is asleep or still starting delays nobody. The job's description cannot change while a
 * thread holds a ticket.
 *
 * Nobody notes who holds which chunk. If a worker dies, the caller ends the others, and the work is done again.
 */
export const WORD = {
  tickets: 0,
  done: 16,
  sleepers: 32,
  stop: 48,
  failed: 49,
  items: 50,
  chunks: 51,
  itemsPerChunk: 52,
  routine: 53,
  codeLength: 54,
  /** From here on, a word for each thread. It counts the stages below as the thread reaches them. */
  stages: 64,
} as const;

export const STAGE = { linking: 1, takingTickets: 2 } as const;

export const MAX_THREADS = 256;

/** The code of the job's routine follows the words. */
export const CODE_OFFSET = 4 * (WORD.stages + MAX_THREADS);
export const MAX_CODE_BYTES = 1 << 18;

/** All that a worker is ever sent. */
export interface WorkerSetup {
  readonly memory: WebAssembly.Memory;
  readonly control: SharedArrayBuffer;
  readonly word: typeof WORD;
  readonly codeOffset: number;
  readonly thread: number;
}

export interface Thread {
  /** Whether it will certainly never run again. That must be told without the event loop, and may be slow. */
  hasEnded(): boolean;
}

/** How a platform starts threads. */
export interface ThreadHost {
  readonly cores: number;
  /**
   * Starts a thread that calls the function in `source` with `setup`, and that keeps no process alive.
   * @param onEnd is called by the event loop, once the thread has ended, and told whether that was by an error.
   */
  spawn(source: string, setup: WorkerSetup, onEnd: (hasFailed: boolean) => void): Thread;
}
