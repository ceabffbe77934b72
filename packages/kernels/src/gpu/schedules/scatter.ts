// Updates are added to a copy of the base, so the rows that get none cost little. Integers are added atomically.
// Floats are sorted by target instead, and the first of each range sums it in a fixed order: WGSL has no atomics
// for them, and with CUDA's a result would change from run to run.
import { sizeFromShape } from '@isotensor/core/backend';
import { bool, inRange, type Int, loop, when } from '../../language';
import { divide } from '../../language/coordinates';
import { filled } from '../../ops/creation/fill';
import { addRange, type Level, sortedUpdates } from '../../ops/indexing/scatter-by-sorting';
import { bisect } from '../../ops/indexing/search';
import { copy } from '../../ops/movement/copy';
import { viewOf } from '../../portable';
import type { Schedules } from '../../schedules';
import type { Memory } from '../workgroup/instructions';
import { Bound, gridFor, traits, workgroupKernel } from '../workgroup/kernel';

interface Args {
  readonly targets: Bound<'int32'>;
  readonly sums: Bound;
  /** The updates, and for floats the pyramid above them. */
  readonly levels: readonly Bound[];
  readonly order?: Bound<'int32'>;
  readonly count: number;
  readonly rows: number;
  readonly width: number;
  /** How many threads share the columns of an update, and how many each takes. */
  readonly threads: number;
  readonly stretch: number;
}

const addUpdates = workgroupKernel<Args>('scatter', (args, frame) => {
  const { targets, sums, levels, order, count, rows, width } = args;
  const [place, part] = divide(frame.globalThread(), args.threads);
  const updateAt = (i: Int): Int => order?.load(i) ?? i;
  const targetAt = (i: Int): Int => targets.load(updateAt(i));
  when(place.lt(count), () => {
    const [row, from] = [targetAt(place), part.mul(args.stretch)];
    const columns = { from, to: from.add(args.stretch).min(width) };
    const isFirst = order ? place.eq(0).or(targetAt(place.sub(1).max(0)).ne(row)) : bool(true);
    when(inRange(row, rows).and(isFirst), () => {
      const end = order && bisect(place, count, count, (i) => targetAt(i).le(row));
      loop(columns, (column) => {
        const index = row.mulAdd(width, column);
        const pyramid = levels.map(
          (level, i): Level =>
            (at) =>
              level.load((i ? at : updateAt(at)).mulAdd(width, column)),
        );
        if (end) sums.store(index, addRange(sums.load(index), pyramid, place, end));
        else (sums as Memory<'int32'>).atomicAdd(index, pyramid[0](place) as Int);
      });
    });
  });
});

export const scatter: Schedules['scatter'] = (problem, output) => {
  const { base, targets, updates, width, mode } = problem;
  if (output.dtype === 'bool' || mode !== 'add') return undefined;
  const { order, levels } =
    output.dtype === 'float32' ? sortedUpdates(problem) : { order: undefined, levels: [updates] };
  const sums = base ? copy({ source: viewOf(base) }, output) : filled(output, 0);
  const stretch = traits().hasFastSharedMemory ? 1 : 32;
  const threads = Math.ceil(width / stretch);
  addUpdates(gridFor(targets.size * threads), {
    targets: new Bound(targets),
    sums: new Bound(sums, order ? 'write' : 'atomic'),
    levels: levels.map((level) => new Bound(level)),
    order: order && new Bound(order),
    count: targets.size,
    rows: sizeFromShape(output.shape) / width,
    width,
    threads,
    stretch,
  });
  return sums;
};
