// Decides how a routine's items are cut into calls, and which threads make them.
import { heap } from '../memory/heap';
import { settings } from '../settings';
import { target } from '../tier';
import type { Code } from '../vector/target';
import { Pool, WorkerDied } from './pool';
import { MAX_CODE_BYTES } from './protocol';

/** V8 swaps in optimised code only between calls, so none should be much longer than this: 0.2 ms. */
const MAX_CALL_CYCLES = 500_000;
/** Below this, handing work to another core costs more than it saves. */
const MIN_SHARED_CYCLES = 60_000;
/** Several chunks for each thread even out their speeds. */
const CHUNKS_PER_THREAD = 4;

let pool: { readonly threads: number; readonly linker: string; readonly workers: Pool } | undefined;
let isAlone = false;

/** How many threads may run a routine at once. */
export function threadCount(): number {
  return heap().shared ? settings.threads : 1;
}

/** Runs all the items of a routine. Each costs about `cycles`. Results must not depend on the cuts. */
export function runItems(id: number, code: Code, items: number, cycles: number): void {
  if (items * cycles < MIN_SHARED_CYCLES) {
    if (items > 0) code.entry(0, items, 0);
    return;
  }
  const threads = threadCount();
  const perCall = Math.ceil(MAX_CALL_CYCLES / cycles);
  if (threads > 1 && !isAlone && items > 1 && code.bytes.length <= MAX_CODE_BYTES) {
    const perChunk = Math.min(perCall, Math.ceil(items / (CHUNKS_PER_THREAD * threads)));
    // Chunks of small items start on a cache line.
    workersFor(threads).run(id, code, items, perChunk > 256 ? perChunk & ~15 : perChunk);
  } else {
    for (let begin = 0; begin < items; begin += perCall)
      code.entry(begin, Math.min(begin + perCall, items), 0);
  }
}

/**
 * Makes a kernel outlast the death of a worker: it starts over, on this thread alone. To repeat only the lost chunk
 * would be wrong, since a routine may add to what is there. But a whole kernel writes only to buffers that it made.
 */
export function surviving<Args extends unknown[], Result>(
  kernel: (...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => {
    try {
      return kernel(...args);
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
    }
    isAlone = true;
    try {
      return kernel(...args);
    } finally {
      isAlone = false;
    }
  };
}

function workersFor(threads: number): Pool {
  const { linker } = target();
  if (pool?.threads !== threads || pool.linker !== linker || !pool.workers.isWhole) {
    stopWorkers();
    pool = { threads, linker, workers: new Pool(settings.host, threads, linker) };
  }
  return pool.workers;
}

/** They start again when they are needed. */
export function stopWorkers(): void {
  pool?.workers.stop();
  pool = undefined;
}
