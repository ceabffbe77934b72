// A scatter in which each output element only reads: the updates are sorted by target, so that those of one
// row are a range, and each row sums its range.
import type { Tensor } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { constant, fold, guarded, type Int, int, type Value } from '../../language';
import { type Input, param, portable, viewOf } from '../../portable';
import { scheduled } from '../../schedules';
import { filled } from '../creation/fill';
import { gatherRows } from './gather';
import { bisect } from './search';
import { sortIndices } from './sort';

/**
 * Long ranges are summed from a pyramid, each level of which holds the sums of blocks of the one below. No loop
 * is then longer than two blocks, and rounding errors do not pile up. Six levels cover the largest tensor.
 */
const BLOCK_BITS = 5;
const BLOCK = 2 ** BLOCK_BITS;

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

function sumRows(rows: Input, from: Int, to: Int, column: Int): Value {
  return fold({ from, to }, constant(rows.type, 0), (sum, row) => plus(sum, rows.at(row, column)));
}

const sumBlocks = portable('sumBlocks', { rows: param.tensor }, ({ rows }, { at: [block, column] }) =>
  sumRows(rows, block.mul(BLOCK), block.add(1).mul(BLOCK), column),
);

/** The whole blocks of a range are left to the next level, and its two ragged ends are summed in this one. */
function addRange(total: Value, [level, ...above]: Input[], from: Int, to: Int, column: Int): Value {
  if (above.length === 0) return plus(total, sumRows(level, from, to, column));
  const firstBlock = from.sub(1).shr(BLOCK_BITS).add(1);
  const endBlock = to.shr(BLOCK_BITS).max(firstBlock);
  const head = sumRows(level, from, firstBlock.mul(BLOCK).min(to), column);
  const ends = plus(total, plus(head, sumRows(level, endBlock.mul(BLOCK), to, column)));
  return guarded(firstBlock.lt(endBlock), () => addRange(ends, above, firstBlock, endBlock, column), ends);
}

const ranges = { base: param.optional(param.tensor), starts: param.intTensor };

const addRanges = portable(
  'scatterAdd',
  { ...ranges, levels: param.list(param.tensor) },
  ({ base, starts, levels }, { at: [row, column], dtype }) => {
    const total = base?.at(row, column) ?? constant(dtype, 0);
    return addRange(total, levels, starts.at(row), starts.at(row.add(1)), column);
  },
);

const lastOfRanges = portable(
  'scatterReplace',
  { ...ranges, order: param.intTensor, updates: param.tensor },
  ({ base, starts, order, updates }, { at: [row, column], dtype }) => {
    const last = starts.at(row.add(1)).sub(1);
    const unchanged = base?.at(row, column) ?? constant(dtype, 0);
    return guarded(last.ge(starts.at(row)), () => updates.at(order.at(last), column), unchanged);
  },
);

export const scatter = scheduled('scatter', ({ base, targets, updates, width, mode }, output) => {
  const { dtype } = output;
  const [count, size] = [targets.size, sizeFromShape(output.shape)];
  if (size === 0) return filled(output, 0);
  const grid = [size / width, width];
  const order = sortIndices(
    { x: targets, length: count, count, descending: false },
    { shape: [count], dtype: 'int32' },
  );
  const starts = rangeStarts(
    { shape: [grid[0] + 1], dtype: 'int32' },
    { targets: viewOf(targets, [count]), order },
  );
  const shared = { base: base && viewOf(base, grid), starts };
  if (mode === 'replace') {
    return lastOfRanges(output, { ...shared, order, updates: viewOf(updates, [count, width]) }, grid);
  }
  const levels: Tensor[] = [gatherRows(updates, order, count, width, { shape: [count, width], dtype })];
  for (let rows = levels[0]; rows.shape[0] > 2 * BLOCK; levels.push(rows)) {
    rows = sumBlocks({ shape: [rows.shape[0] >> BLOCK_BITS, width], dtype }, { rows });
  }
  return addRanges(output, { ...shared, levels }, grid);
});
