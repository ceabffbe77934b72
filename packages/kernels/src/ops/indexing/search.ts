import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { SearchSorted } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { type Bool, type Int, int, local, loop, select, when } from '../../language';
import { param, portable, viewOf } from '../../portable';
import { sortKey } from '../order';

/**
 * The first position in [from, to) that is not `isBefore` what is sought, or else `to`. The number of steps
 * depends on `longest` alone, which bounds the length of the range, so neighbours take them together.
 */
export function bisect(from: Int, to: Int, longest: Int, isBefore: (position: Int) => Bool): Int {
  const [low, high] = [local(from), local(to)];
  loop(int(32).sub(longest.leadingZeros()), () => {
    const [start, end] = [low.get(), high.get()];
    when(start.lt(end), () => {
      const middle = start.add(end.sub(start).shr(1));
      const isAhead = isBefore(middle);
      low.set(select(isAhead, middle.add(1), start));
      high.set(select(isAhead, end, middle));
    });
  });
  return low.get();
}

const search = portable(
  'searchSorted',
  { sequence: param.tensor, values: param.tensor, passesEquals: param.constant<boolean>() },
  ({ sequence, values, passesEquals }, { at: [row, i] }) => {
    const [sought, length] = [sortKey(values.at(row, i)), sequence.shape[1]];
    return bisect(int(0), length, length, (position) => {
      const key = sortKey(sequence.at(row, position));
      return passesEquals ? key.le(sought) : key.lt(sought);
    });
  },
);

function searchRows(sequence: Tensor, values: Tensor, passesEquals: boolean, output: TensorSpec): Tensor {
  const rows = sizeFromShape(sequence.shape.slice(0, -1));
  const grid = [rows, values.size / (rows || 1)];
  const sorted = viewOf(sequence, [rows, sequence.shape[sequence.rank - 1]]);
  return search(output, { sequence: sorted, values: viewOf(values, grid), passesEquals }, grid);
}

defineKernel(SearchSorted, ({ sortedSequence, values }, { side }, output) =>
  searchRows(sortedSequence, values, side === 'right', output),
);
