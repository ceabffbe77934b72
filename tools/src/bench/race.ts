import { messageOf } from '../command';
import { difference, type HostTensor } from './host-tensor';
import { median } from './statistics';

/** One engine on some number of threads. */
export interface Contestant {
  label: string;
  /** Sets a workload up, and gives its result, if that can be compared. */
  prepare(workload: string): Promise<HostTensor | undefined>;
  /** Gives the milliseconds per run of one batch. */
  round(): Promise<number>;
  release(): Promise<void>;
}

export type Outcome =
  | { status: 'timed'; milliseconds: number; rounds: number[] }
  | { status: 'failed' | 'mismatch'; reason: string };

/**
 * Times one workload on every contestant, in turns, and gives the outcomes by label.
 * Only those whose result agrees with the first result are timed. No round but the first starts after `patience`
 * milliseconds of them.
 */
export async function race(
  workload: string,
  contestants: Contestant[],
  roundCount: number,
  patience = Infinity,
): Promise<Record<string, Outcome>> {
  const outcomes: Record<string, Outcome> = {};
  const attempt = async (contestant: Contestant, step: () => Promise<unknown>): Promise<void> => {
    if (outcomes[contestant.label]?.status === 'failed') return;
    try {
      await step();
    } catch (thrown) {
      outcomes[contestant.label] = { status: 'failed', reason: messageOf(thrown) };
    }
  };

  const runners: { contestant: Contestant; result?: HostTensor; rounds: number[] }[] = [];
  for (const contestant of contestants) {
    await attempt(contestant, async () => {
      const result = await contestant.prepare(workload);
      const first = runners.find((runner) => runner.result);
      const fault = result && first?.result && difference(result, first.result);
      if (!fault) return runners.push({ contestant, result, rounds: [] });
      outcomes[contestant.label] = { status: 'mismatch', reason: `${fault} on ${first.contestant.label}` };
    });
  }

  const start = performance.now();
  for (let round = 0; round < roundCount && (round === 0 || performance.now() - start < patience); round++) {
    // The order rotates, so that nobody always goes first.
    for (let turn = 0; turn < runners.length; turn++) {
      const { contestant, rounds } = runners[(round + turn) % runners.length];
      await attempt(contestant, async () => rounds.push(await contestant.round()));
    }
  }

  for (const contestant of contestants) await attempt(contestant, () => contestant.release());
  for (const { contestant, rounds } of runners) {
    outcomes[contestant.label] ??= { status: 'timed', milliseconds: median(rounds), rounds };
  }
  return outcomes;
}
