import { heap } from '../memory/heap';
import type { Code } from '../vector/target';
import { CODE_OFFSET, MAX_CODE_BYTES, STAGE, type Thread, type ThreadHost, WORD } from './protocol';
import { work } from './worker';

/** After this many, the worker that holds the last chunk has probably lost its core, and can have ours. */
const SPINS_BEFORE_WAITING = 100_000;
/** How long the caller waits for a chunk before it looks whether a worker has died. A slow one is waited for. */
const PATIENCE_MS = 50;

/** A job was left half done. No thread touches its memory any more. */
export class WorkerDied extends Error {
  constructor() {
    super('A worker of the CPU backend died in the middle of a kernel.');
  }
}

/** The main thread of a browser may only spin. */
function mayBlock(): boolean {
  try {
    return Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 1, 0) === 'not-equal';
  } catch {
    return false;
  }
}

/** Workers that share the chunks of a job with the caller, as `protocol.ts` describes. */
export class Pool {
  /** Once it has lost a worker, a new pool should take its place. */
  isWhole = true;
  /** The code of the job. Machine code is unmapped when it is collected, and workers know only its address. */
  protected code: Code | undefined;
  private readonly workers = new Map<number, Thread>();
  private readonly control = new SharedArrayBuffer(CODE_OFFSET + MAX_CODE_BYTES);
  private readonly words = new Int32Array(this.control, 0, CODE_OFFSET / 4);
  private readonly mailbox = new Uint8Array(this.control, CODE_OFFSET);
  private readonly mayBlock = mayBlock();

  constructor(host: ThreadHost, threads: number, linker: string) {
    const { control } = this;
    try {
      for (let thread = 1; thread < threads; thread++) {
        const setup = { memory: heap().memory, control, word: WORD, codeOffset: CODE_OFFSET, thread };
        // One that fails before it can begin is not replaced, or there would be no end of trying.
        const onEnd = (hasFailed: boolean): void =>
          void (this.isWhole &&= hasFailed && this.stageOf(thread) < STAGE.takingTickets);
        this.workers.set(thread, host.spawn(`(setup) => (${work})(setup, () => ${linker})`, setup, onEnd));
      }
    } catch (error) {
      // A sandbox may forbid workers. The caller then takes all the tickets, with the same results.
      console.warn(
        `The CPU backend goes on without a worker that could not start: ${(error as Error).message}\n` +
          'With configureCpu({ threads: 1 }) it starts none.',
      );
    }
  }

  /** Returns when every item has been run. `id` names the code, and is never reused for another. */
  run(id: number, code: Code, items: number, itemsPerChunk: number): void {
    const { entry, bytes } = (this.code = code);
    const { words } = this;
    const chunks = Math.ceil(items / itemsPerChunk);
    if (words[WORD.routine] !== id) this.mailbox.set(bytes);
    words[WORD.routine] = id;
    words[WORD.codeLength] = bytes.length;
    words[WORD.items] = items;
    words[WORD.chunks] = chunks;
    words[WORD.itemsPerChunk] = itemsPerChunk;
    words[WORD.done] = words[WORD.failed] = 0;
    Atomics.store(words, WORD.tickets, chunks);
    if (Atomics.load(words, WORD.sleepers) > 0) Atomics.notify(words, WORD.tickets, chunks - 1);

    let failure: unknown;
    for (let ticket; (ticket = Atomics.sub(words, WORD.tickets, 1)) > 0; Atomics.add(words, WORD.done, 1)) {
      const begin = (chunks - ticket) * itemsPerChunk;
      try {
        entry(begin, Math.min(begin + itemsPerChunk, items), 0);
      } catch (error) {
        // Workers are still writing to the output, so it must not be freed yet.
        failure = error;
      }
    }
    this.join(chunks);
    if (failure || words[WORD.failed]) throw failure ?? new Error('A kernel failed on a worker thread.');
  }

  /** Lets the workers end. Once it has returned, they can also be terminated, as they are when the process exits. */
  stop(): void {
    Atomics.store(this.words, WORD.stop, 1);
    // A value that no worker can have seen, so that none goes to sleep after this.
    Atomics.store(this.words, WORD.tickets, -(2 ** 30));
    Atomics.notify(this.words, WORD.tickets);
    if (this.mayBlock) this.outwait(STAGE.linking);
  }

  private join(chunks: number): void {
    const { words } = this;
    for (let spins = 0, done; (done = Atomics.load(words, WORD.done)) < chunks; spins++) {
      if (spins <= SPINS_BEFORE_WAITING || !this.mayBlock) continue;
      const isLate = Atomics.wait(words, WORD.done, done, PATIENCE_MS) === 'timed-out';
      if (isLate && this.hasLostTicketTaker()) return this.disband(chunks);
    }
  }

  private hasLostTicketTaker(): boolean {
    return [...this.workers].some(
      ([thread, worker]) => this.stageOf(thread) === STAGE.takingTickets && worker.hasEnded(),
    );
  }

  /** Only when all have ended is it certain that nobody is still writing, and that a missing chunk is lost. */
  private disband(chunks: number): void {
    this.isWhole = false;
    this.stop();
    this.outwait(STAGE.takingTickets);
    if (Atomics.load(this.words, WORD.done) < chunks) throw new WorkerDied();
  }

  /** After `stop`: returns when no living worker is at this stage. */
  private outwait(stage: number): void {
    for (const [thread, worker] of this.workers)
      while (this.stageOf(thread) === stage && !worker.hasEnded()) Atomics.wait(this.words, WORD.stop, 1, 2);
  }

  private stageOf(thread: number): number {
    return Atomics.load(this.words, WORD.stages + thread);
  }
}
