import { heap } from '../memory/heap';
import type { Code } from '../vector/target';
import { CODE_OFFSET, MAX_CODE_BYTES, type ThreadHost, WORD } from './protocol';
import { work } from './worker';

/** After this many, the worker that holds the last chunk has probably lost its core, and can have ours. */
const SPINS_BEFORE_WAITING = 100_000;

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
  private readonly control = new SharedArrayBuffer(CODE_OFFSET + MAX_CODE_BYTES);
  private readonly words = new Int32Array(this.control, 0, CODE_OFFSET / 4);
  private readonly mailbox = new Uint8Array(this.control, CODE_OFFSET);
  private readonly mayBlock = mayBlock();

  constructor(host: ThreadHost, threads: number, linker: string) {
    const { control } = this;
    try {
      for (let thread = 1; thread < threads; thread++) {
        host.spawn(`(setup) => (${work})(setup, ${linker})`, {
          memory: heap().memory,
          control,
          word: WORD,
          codeOffset: CODE_OFFSET,
          thread,
        });
      }
    } catch {
      // A sandbox may forbid workers. The caller then takes all the tickets, with the same results.
    }
  }

  /** Returns when every item has been run. `id` names the code, and is never reused for another. */
  run(id: number, { entry, bytes }: Code, items: number, itemsPerChunk: number): void {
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

  /** Lets the workers end. */
  stop(): void {
    Atomics.store(this.words, WORD.stop, 1);
    // A value that no worker can have seen, so that none goes to sleep after this.
    Atomics.store(this.words, WORD.tickets, -(2 ** 30));
    Atomics.notify(this.words, WORD.tickets);
  }

  private join(chunks: number): void {
    for (let spins = 0, done; (done = Atomics.load(this.words, WORD.done)) < chunks; spins++) {
      if (spins > SPINS_BEFORE_WAITING && this.mayBlock) Atomics.wait(this.words, WORD.done, done);
    }
  }
}
