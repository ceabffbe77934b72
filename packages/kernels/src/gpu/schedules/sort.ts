// A group sorts runs in shared memory, with a bitonic network. Longer rows are then merged.
import { guarded, type Int, int, loop, select, when } from '../../language';
import { divide } from '../../language/coordinates';
import { mergeRuns } from '../../ops/indexing/sort';
import { sortKey } from '../../ops/order';
import type { Schedules } from '../../schedules';
import { barrier, group, thread } from '../workgroup/instructions';
import { allocate, Bound, traits, workgroupKernel } from '../workgroup/kernel';

/** A thread compares one pair. */
const [THREADS, SLOTS] = [256, 512];

interface Args {
  readonly x: Bound;
  /** [rows, runsInRow, kept]. */
  readonly runs: Bound<'int32'>;
  readonly runCount: number;
  readonly runsInRow: number;
  readonly kept: number;
  readonly length: number;
  /** The base 2 logarithm of the length of a run. */
  readonly bits: number;
  /** All ones to turn the order round. */
  readonly flip: number;
}

const sortRuns = workgroupKernel<Args>('sortRuns', (args, frame) => {
  const { x, runs, runCount, runsInRow, kept, length, bits, flip } = args;
  const [keys, positions] = [frame.shared('int32', SLOTS), frame.shared('int32', SLOTS)];
  const slots = [thread(), thread().add(THREADS)].map((slot) => {
    const index = group().mulAdd(SLOTS, slot);
    const run = index.shr(bits);
    return { slot, run, place: index.sub(run.shl(bits)) };
  });

  for (const { slot, run, place } of slots) {
    const [row, runInRow] = divide(run, runsInRow);
    const position = runInRow.shl(bits).add(place);
    const key = (): Int => sortKey(x.load(row.mulAdd(length, position))).xor(flip);
    // Padding has the greatest key, and loses its ties by position.
    keys.store(slot, guarded(run.lt(runCount).and(position.lt(length)), key, int(2 ** 31 - 1)));
    positions.store(slot, position);
  }
  barrier();

  // The first step of each stage compares mirror images, so that every comparison sorts upwards.
  loop(bits, (stage) =>
    loop(stage.add(1), (step) => {
      const bit = stage.sub(step);
      const distance = int(1).shl(bit);
      const low = thread().add(thread().shr(bit).shl(bit));
      const high = low.xor(select(step.eq(0), distance.mul(2).sub(1), distance));
      const [a, b] = [low, high].map((slot) => ({ key: keys.load(slot), position: positions.load(slot) }));
      when(b.key.lt(a.key).or(b.key.eq(a.key).and(b.position.lt(a.position))), () => {
        for (const [slot, { key, position }] of [[low, b] as const, [high, a] as const]) {
          keys.store(slot, key);
          positions.store(slot, position);
        }
      });
      barrier();
    }),
  );

  for (const { slot, run, place } of slots) {
    when(run.lt(runCount).and(place.lt(kept)), () =>
      runs.store(run.mulAdd(kept, place), positions.load(slot)),
    );
  }
});

export const sortIndices: Schedules['sortIndices'] = (problem, output) => {
  if (!traits().hasFastSharedMemory) return undefined;
  const { x, length, count, descending } = problem;
  const bits = Math.ceil(Math.log2(Math.min(length, SLOTS)));
  const [rows, runsInRow, kept] = [x.size / length, Math.ceil(length / SLOTS), Math.min(count, SLOTS)];
  const runs = allocate(runsInRow === 1 ? output : { shape: [rows, runsInRow, kept], dtype: 'int32' });
  const runCount = rows * runsInRow;
  sortRuns(
    { threads: THREADS, groups: Math.ceil((runCount * 2 ** bits) / SLOTS) },
    {
      x: new Bound(x),
      runs: new Bound(runs, 'write'),
      runCount,
      runsInRow,
      kept,
      length,
      bits,
      flip: descending ? -1 : 0,
    },
  );
  return runsInRow === 1 ? runs : mergeRuns(problem, output, runs, SLOTS);
};
