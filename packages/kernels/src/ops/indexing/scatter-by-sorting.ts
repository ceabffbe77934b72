// A scatter in which each output element only reads: the updates are sorted by target, so that those of one
// row are a range, and each row sums its range.
import type { Tensor } from '@isotensor/core';
import { sizeFromShape, view } from '@isotensor/core/backend';
import { constant, fold, guarded, type Int, int, select, type Value } from '../../language';
import { param, portable, viewOf } from '../../portable';
import { type Problems, scheduled } from '../../schedules';
import { filled } from '../creation/fill';
import { bisect } from './search';
import { sortIndices } from './sort';

/**
 * Long ranges are summed from a pyramid, each level of which holds the sums of blocks of the one below. No loop
 * is then longer than two blocks, and rounding errors do not pile up.
 */
const BLOCK_BITS = 5;
const BLOCK = 2 ** BLOCK_BITS;
/** A kernel has buffers for no more. Only past 2^26 updates is the top level longer than two blocks. */
const MAX_LEVELS = 5;

/** How many targets are below each row. */
const rangeStarts = portable(
  'scatterRanges',
  { targets: param.intTensor, order: param.intTensor },
  ({ targets, order }, { at: [row] }) =>
    bisect(int(0), order.shape[0], order.shape[0], (i) => targets.at(order.at(i)).lt(row)),
);

function plus(a: Value, b: Value): Value {
  return a.type === 'bool' ? a.or(b) : a.add(b);
}

/** A level of the pyramid, inside a kernel: its element in some row, of the column that is being summed. */
export type Level = (row: Int) => Value;

const sumBlocks = portable(
  'sumBlocks',
  { rows: param.tensor, order: param.optional(param.intTensor) },
  ({ rows, order }, { at: [block, column] }) =>
    fold({ from: block.mul(BLOCK), to: block.add(1).mul(BLOCK) }, constant(rows.type, 0), (sum, row) =>
      plus(sum, rows.at(order?.at(row) ?? row, column)),
    ),
);

/** The order of the updates by target, and the levels of the pyramid above them. */
export function sortedUpdates({ targets, updates, width, mode }: Problems['scatter']): {
  order: Tensor;
  levels: Tensor[];
} {
  const count = targets.size;
  const order = sortIndices(
    { x: targets, length: count, count, descending: false },
    { shape: [count], dtype: 'int32' },
  );
  const levels = [view(updates, [count, width])];
  const most = mode === 'add' ? MAX_LEVELS : 1;
  for (let [rows] = levels; levels.length < most && rows.shape[0] > 2 * BLOCK; levels.push(rows)) {
    const spec = { shape: [rows.shape[0] >> BLOCK_BITS, width], dtype: updates.dtype };
    rows = sumBlocks(spec, { rows, order: levels.length === 1 ? order : undefined });
  }
  return { order, levels };
}

/** The whole blocks of a range are left to the next level, and its two ragged ends are summed in this one. */
export function addRange(total: Value, [level, ...above]: Level[], from: Int, to: Int): Value {
  const firstBlock = from.sub(1).shr(BLOCK_BITS).add(1);
  const blocks = above.length > 0 ? to.shr(BLOCK_BITS).sub(firstBlock).max(0) : int(0);
  const [gap, gapLength] = [firstBlock, blocks].map((count) => count.shl(BLOCK_BITS));
  const ends = fold({ from, to: to.sub(gapLength) }, constant(total.type, 0), (sum, row) =>
    plus(sum, level(select(row.lt(gap), row, row.add(gapLength)))),
  );
  const sum = plus(total, ends);
  return above.length > 0 ? addRange(sum, above, firstBlock, firstBlock.add(blocks)) : sum;
}

const ranges = {
  base: param.optional(param.tensor),
  starts: param.intTensor,
  order: param.intTensor,
  levels: param.list(param.tensor),
};

const addRanges = portable(
  'scatterAdd',
  ranges,
  ({ base, starts, order, levels }, { at: [row, column], dtype }) => {
    const total = base?.at(row, column) ?? constant(dtype, 0);
    const pyramid = levels.map(
      (level, i): Level =>
        (place) =>
          level.at(i === 0 ? order.at(place) : place, column),
    );
    return addRange(total, pyramid, starts.at(row), starts.at(row.add(1)));
  },
);

const lastOfRanges = portable(
  'scatterReplace',
  ranges,
  ({ base, starts, order, levels: [updates] }, { at: [row, column], dtype }) => {
    const last = starts.at(row.add(1)).sub(1);
    const unchanged = base?.at(row, column) ?? constant(dtype, 0);
    return guarded(last.ge(starts.at(row)), () => updates.at(order.at(last), column), unchanged);
  },
);

export const scatter = scheduled('scatter', (problem, output) => {
  const { base, targets, width, mode } = problem;
  const size = sizeFromShape(output.shape);
  if (size === 0) return filled(output, 0);
  const grid = [size / width, width];
  const { order, levels } = sortedUpdates(problem);
  const starts = rangeStarts(
    { shape: [grid[0] + 1], dtype: 'int32' },
    { targets: viewOf(targets, [targets.size]), order },
  );
  const args = { base: base && viewOf(base, grid), starts, order, levels };
  return (mode === 'add' ? addRanges : lastOfRanges)(output, args, grid);
});
