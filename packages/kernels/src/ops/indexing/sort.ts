import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { ArgSort, TopK } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { guarded, type Int, int, local, select, when } from '../../language';
import { param, portable, viewOf } from '../../portable';
import { type Problems, scheduled } from '../../schedules';
import { filled } from '../creation/fill';
import { sortKey } from '../order';
import { gatherSlices } from './gather';
import { bisect } from './search';

/**
 * One pass of a merge sort, over a grid of [row, run, place]. Each of `runs` holds the first few, in order, of
 * `span` neighbouring positions; before the first pass a run is one position. An element finds, by bisection,
 * how many of those before it come from the left one of its two runs, and takes the next of either.
 */
const mergePairs = portable(
  'mergeRuns',
  { x: param.tensor, runs: param.optional(param.intTensor), span: param.int, flip: param.int },
  ({ x, runs, span, flip }, { at: [row, pair, place] }) => {
    const kept = runs?.shape[2] ?? int(1);
    const [left, right] = [pair.shl(1), pair.shl(1).add(1)];
    const remaining = x.shape[1].sub(left.mul(span));
    const [leftCount, rightCount] = [remaining.min(kept), remaining.sub(span).clamp(0, kept)];
    const position = (run: Int, i: Int): Int => runs?.at(row, run, i) ?? run;
    const key = (run: Int, i: Int): Int => sortKey(x.at(row, position(run, i))).xor(flip);

    const merge = (): Int => {
      const i = bisect(place.sub(rightCount).max(0), place.min(leftCount), kept, (taken) =>
        key(left, taken).le(key(right, place.sub(taken).sub(1))),
      );
      const j = place.sub(i);
      const takesLeft = local(i.lt(leftCount));
      when(takesLeft.get().and(j.lt(rightCount)), () => takesLeft.set(key(left, i).le(key(right, j))));
      return position(select(takesLeft.get(), left, right), select(takesLeft.get(), i, j));
    };
    return guarded(place.lt(leftCount.add(rightCount)), merge, int(0));
  },
);

/**
 * Merges runs of `firstSpan` positions until one is left, and disposes them. No run keeps more than `count`, so
 * the passes shrink when few are asked for.
 */
export function mergeRuns(
  { x, length, count, descending }: Problems['sortIndices'],
  output: TensorSpec,
  firstRuns?: Tensor,
  firstSpan = 1,
): Tensor {
  const rows = x.size / length;
  const args = { x: viewOf(x, [rows, length]), flip: descending ? -1 : 0 };
  let runs = firstRuns;
  for (let span = firstSpan; ; span *= 2) {
    const grid = [rows, Math.ceil(length / (2 * span)), Math.min(2 * span, count)];
    const isLast = grid[1] === 1;
    const merged = mergePairs(
      isLast ? output : { shape: grid, dtype: 'int32' },
      { ...args, runs, span },
      grid,
    );
    runs?.dispose();
    if (isLast) return merged;
    runs = merged;
  }
}

export const sortIndices = scheduled('sortIndices', (problem, output) =>
  sizeFromShape(output.shape) === 0 ? filled(output, 0) : mergeRuns(problem, output),
);

defineKernel(ArgSort, ({ x }, { descending }, output) => {
  const length = x.shape[x.rank - 1];
  return sortIndices({ x, length, count: length, descending }, output);
});

defineKernel(TopK, ({ x }, { k: count }, [values, positions]) => {
  const [batch, length] = [sizeFromShape(x.shape.slice(0, -1)), x.shape[x.rank - 1]];
  const indices = sortIndices({ x, length, count, descending: true }, positions);
  return [gatherSlices(x, indices, { batch, outer: 1, length, count, inner: 1 }, values), indices];
});
