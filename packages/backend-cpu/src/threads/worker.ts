import type { Entry } from '../vector/target';
import type { WorkerSetup } from './protocol';

/**
 * The whole life of a worker. It is sent as text, so that no file has to be found or bundled. It may
 * therefore use nothing from outside of itself, nor syntax for which a compiler would call a helper.
 */
export function work(setup: WorkerSetup, makeLinker: () => (bytes: Uint8Array) => Entry): void {
  // About a third of a millisecond: long enough to bridge the JavaScript between two ops of a model.
  const SPINS_BEFORE_SLEEP = 100_000;
  const MAX_ROUTINES = 512;
  const word = setup.word;
  const words = new Int32Array(setup.control);
  const entries = new Map<number, Entry>();
  Atomics.add(words, word.stages + setup.thread, 1);
  const link = Atomics.load(words, word.stop) ? undefined : makeLinker();
  Atomics.add(words, word.stages + setup.thread, 1);
  if (!link) return;

  for (let spins = 0; ; spins++) {
    const waiting = Atomics.load(words, word.tickets);
    if (words[word.stop]) return;
    const ticket = waiting > 0 ? Atomics.sub(words, word.tickets, 1) : 0;
    if (ticket > 0) {
      const chunks = words[word.chunks];
      try {
        let entry = entries.get(words[word.routine]);
        if (!entry) {
          if (entries.size >= MAX_ROUTINES) entries.clear();
          entry = link(new Uint8Array(setup.control, setup.codeOffset, words[word.codeLength]).slice());
          entries.set(words[word.routine], entry);
        }
        const begin = (chunks - ticket) * words[word.itemsPerChunk];
        entry(begin, Math.min(begin + words[word.itemsPerChunk], words[word.items]), setup.thread);
      } catch {
        Atomics.store(words, word.failed, 1);
      }
      if (Atomics.add(words, word.done, 1) === chunks - 1) Atomics.notify(words, word.done);
      spins = 0;
    } else if (spins > SPINS_BEFORE_SLEEP && waiting <= 0) {
      Atomics.add(words, word.sleepers, 1);
      Atomics.wait(words, word.tickets, waiting);
      Atomics.sub(words, word.sleepers, 1);
      spins = 0;
    }
  }
}
