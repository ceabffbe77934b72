import type { Tensor, TensorSpec } from '@isotensor/core';
import { constant, type Float, loop, type Problems, select, type Value } from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { target } from '../tier';
import { elementAt, laneNumbers, loadVector, storeFirst, vectorLocal } from '../vector/instructions';
import { forEachCoordinate } from '../vector/loops';
import { CompensatedSum } from './compensated';
import { template } from './template';

/** A float sum runs plainly over this many rows, and from block to block with compensation. */
const ROWS_PER_BLOCK = 16;

interface Variant {
  type: 'float32' | 'int32';
  kind: 'sum' | 'prod';
  exclusive: boolean;
}

/** `source` and `output` point into the row that comes first, and `step` leads to the next. */
type Args = Record<'source' | 'output' | 'length' | 'inner' | 'step', number> & { grid: number[] };

/** An item is one vector of columns, from end to end. */
const lines = template<Variant, Args>(
  'scan',
  ({ type, kind, exclusive }, args, { begin, end }, { lanes }) => {
    const isCompensated = type === 'float32' && kind === 'sum';
    const identity: Value = constant(type, kind === 'sum' ? 0 : 1);
    forEachCoordinate(args.grid, begin, end, ([outer, strip]) => {
      const column = strip.mul(lanes);
      const count = args.inner.sub(column);
      const start = outer.mul(args.length).mul(args.inner).add(column);
      const running = vectorLocal(identity);
      const earlier = isCompensated ? new CompensatedSum() : undefined;
      const total = (): Value => (earlier ? running.get().add(earlier.sum.get()) : running.get());
      loop({ to: args.length, step: ROWS_PER_BLOCK }, (from) => {
        loop({ from, to: from.add(ROWS_PER_BLOCK).min(args.length) }, (i) => {
          const index = start.add(i.mul(args.step));
          const term = select(
            laneNumbers().lt(count),
            loadVector(type, elementAt(args.source, index)),
            identity,
          );
          const before = total();
          running.update((value) => (kind === 'sum' ? value.add(term) : value.mul(term)));
          storeFirst(count, elementAt(args.output, index), exclusive ? before : total());
        });
        if (earlier) {
          earlier.add(running.get() as Float);
          running.set(identity);
        }
      });
    });
  },
);

export function scan(
  { x, outer, length, inner, kind, exclusive, reverse }: Problems['scan'],
  spec: TensorSpec,
): Tensor {
  const output = uninitialized(spec);
  const first = reverse ? 4 * (length - 1) * inner : 0;
  const grid = [outer, Math.ceil(inner / target().lanes)];
  lines(
    { type: x.dtype === 'float32' ? 'float32' : 'int32', kind, exclusive },
    {
      grid,
      source: addressOf(x) + first,
      output: addressOf(output) + first,
      length,
      inner,
      step: reverse ? -inner : inner,
    },
    grid[0] * grid[1],
    6 * length,
  );
  return output;
}
