// A copy whose neighbours in the source are not those of the output turns squares in shared memory, so that
// both its loads and its stores are of full lines.
import { stridesOf } from '@isotensor/core/backend';
import { int, when } from '../../language';
import { coordinatesOf } from '../../language/coordinates';
import { merged } from '../../portable';
import type { Schedules } from '../../schedules';
import { barrier, group, thread } from '../workgroup/instructions';
import { allocate, Bound, traits, workgroupKernel } from '../workgroup/kernel';

const [SIDE_BITS, SIDE, THREADS] = [5, 32, 256];

/** One more than a side, so that a column lies in different banks. */
const PITCH = SIDE + 1;

interface Axis {
  readonly size: number;
  readonly inSource: number;
  readonly inOutput: number;
}

interface Args {
  readonly x: Bound;
  readonly y: Bound;
  readonly offset: number;
  /** The axes that run along the source and along the output, and the rest. */
  readonly read: Axis;
  readonly written: Axis;
  readonly others: readonly Axis[];
}

const turnSquares = workgroupKernel<Args>('transpose', ({ x, y, offset, read, written, others }, frame) => {
  const square = frame.shared(x.type, SIDE * PITCH);
  const counts = [read, written].map(({ size }) => size.sub(1).shr(SIDE_BITS).add(1));
  const at = coordinatesOf(group(), [...others.map(({ size }) => size), ...counts]);
  const [firstRead, firstWritten] = at.slice(-2).map((index) => index.mul(SIDE));
  const source = others.reduce((sum, { inSource }, i) => at[i].mulAdd(inSource, sum), offset);
  const target = others.reduce((sum, { inOutput }, i) => at[i].mulAdd(inOutput, sum), int(0));
  const [slow, fast] = [thread().shr(SIDE_BITS), thread().and(SIDE - 1)];

  for (let round = 0; round < SIDE; round += THREADS / SIDE) {
    // Places past an edge repeat the last one, and are never stored.
    const i = firstRead.add(fast).min(read.size.sub(1));
    const j = firstWritten.add(slow).add(round).min(written.size.sub(1));
    square.store(slow.add(round).mulAdd(PITCH, fast), x.load(j.mulAdd(written.inSource, source).add(i)));
  }
  barrier();
  for (let round = 0; round < SIDE; round += THREADS / SIDE) {
    const [i, j] = [firstRead.add(slow).add(round), firstWritten.add(fast)];
    const value = square.load(fast.mulAdd(PITCH, slow.add(round)));
    when(i.lt(read.size).and(j.lt(written.size)), () =>
      y.store(i.mulAdd(read.inOutput, target).add(j), value),
    );
  }
});

export const copy: Schedules['copy'] = (problem, output) => {
  if (!traits().hasFastSharedMemory) return undefined;
  const [source] = merged([problem.source]);
  const outputStrides = stridesOf(source.shape);
  const axes = source.shape.map((size, i) => ({
    size,
    inSource: source.strides[i],
    inOutput: outputStrides[i],
  }));
  const written = axes.pop() as Axis;
  const read = axes.find(({ inSource }) => inSource === 1);
  if (!read || Math.abs(written.inSource) < SIDE / 2 || Math.min(read.size, written.size) < SIDE / 2)
    return undefined;
  const others = axes.filter((axis) => axis !== read);
  const squares = Math.ceil(read.size / SIDE) * Math.ceil(written.size / SIDE);
  const y = allocate(output);
  turnSquares(
    { threads: THREADS, groups: others.reduce((count, { size }) => count * size, squares) },
    { x: new Bound(source), y: new Bound(y, 'write'), offset: source.offset, read, written, others },
  );
  return y;
};
