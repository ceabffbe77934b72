// Integers are added atomically. Floats are sorted by target instead, and each row sums its range in a fixed
// order: WGSL has no atomics for them, and with CUDA's a result would change from run to run.
import { sizeFromShape } from '@isotensor/core/backend';
import { inRange, when } from '../../language';
import { filled } from '../../ops/creation/fill';
import { copy } from '../../ops/movement/copy';
import { viewOf } from '../../portable';
import type { Schedules } from '../../schedules';
import { divide } from '../workgroup/coordinates';
import { Bound, gridFor, workgroupKernel } from '../workgroup/kernel';

interface Args {
  readonly targets: Bound<'int32'>;
  readonly updates: Bound<'int32'>;
  readonly sums: Bound<'int32'>;
  readonly count: number;
  readonly rows: number;
  readonly width: number;
}

const addUpdates = workgroupKernel<Args>(
  'scatter',
  ({ targets, updates, sums, count, rows, width }, frame) => {
    const index = frame.globalThread();
    when(index.lt(count), () => {
      const [update, column] = divide(index, width);
      const row = targets.load(update);
      when(inRange(row, rows), () => sums.atomicAdd(row.mulAdd(width, column), updates.load(index)));
    });
  },
);

export const scatter: Schedules['scatter'] = ({ base, targets, updates, width, mode }, output) => {
  if (output.dtype !== 'int32' || mode !== 'add') return undefined;
  const sums = base ? copy({ source: viewOf(base) }, output) : filled(output, 0);
  const count = targets.size * width;
  addUpdates(gridFor(count), {
    targets: new Bound(targets),
    updates: new Bound(updates),
    sums: new Bound(sums, 'atomic'),
    count,
    rows: sizeFromShape(output.shape) / width,
    width,
  });
  return sums;
};
