// A chain with reductions, portably: a launch computes the terms of one reduction as it folds them into parts,
// and the last launch joins the parts and computes the result.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { broadcastShapes, type Shape } from '@isotensor/core/backend';
import { defineChainKernel } from '../../kernel';
import { type Float, fold, type Int, int, type Value } from '../../language';
import { broadcast, type Input, param, permuted, portable, viewOf } from '../../portable';
import { type Chain, scheduled } from '../../schedules';
import { chainOf } from '../elementwise/chain';
import { COMBINE, FAN_IN, foldPart, reduceLines } from './reduce';

const stage = portable(
  'reduceChain',
  {
    chain: param.constant<Chain>(),
    numbers: param.floats,
    xs: param.list(param.tensor),
    isPerLine: param.list(param.constant<boolean>()),
    /** The parts of the reductions so far. */
    totals: param.list(param.floatTensor),
    /** Whether it gives the parts of the next reduction, and not the result. */
    isPartial: param.constant<boolean>(),
    /** Of the grid's axes, the one along the lines. */
    axis: param.constant<number>(),
    length: param.int,
  },
  ({ chain, numbers, xs, isPerLine, totals, isPartial, axis, length }, { at, shape }) => {
    const along = (x: Input, position: Int): Value => x.at(...at.with(axis, position));
    let [count, partial]: [number, Float?] = [0];
    const given = xs.map((x, i) => (isPerLine[i] ? along(x, int(0)) : undefined));
    const element = chain.bind(given, numbers, (kind, term) => {
      if (partial) return partial;
      const parts = totals[count++];
      const total = (
        parts
          ? fold({ from: 1, to: parts.shape[axis] }, along(parts, int(0)), (sum, part) =>
              COMBINE[kind](sum, along(parts, part)),
            )
          : foldPart(kind, length, at[axis], shape[axis], (position) => term((i) => along(xs[i], position)))
      ) as Float;
      if (isPartial && !parts) partial = total;
      return kind === 'mean' ? total.div(length.to('float32')) : total;
    });
    return partial ?? element((i) => xs[i].at(...at));
  },
);

const reduceChain = scheduled('reduceChain', ({ outer, length, inner, xs, chain, numbers }, output) => {
  const totals: Tensor[] = [];
  const perLine = (count: number): TensorSpec => ({ shape: [outer, count, inner], dtype: 'float32' });
  const launch = ({ shape }: TensorSpec, isPartial: boolean): Tensor => {
    // The last axis of the grid, which runs in parallel, is never an idle one.
    const order = inner > 1 ? [0, 1, 2] : shape[1] > 1 ? [2, 0, 1] : [2, 1, 0];
    const args = {
      chain,
      numbers,
      xs: xs.map((x) => permuted(broadcast(x, [outer, length, inner]), order)),
      isPerLine: xs.map((x) => x.shape[1] === 1),
      totals: totals.map((x) => permuted(viewOf(x), order)),
      isPartial,
      axis: order.indexOf(1),
      length,
    };
    return stage(
      perLine(shape[1]),
      args,
      order.map((axis) => shape[axis]),
    );
  };

  const [isReduced, parts] = [output.shape[1] === 1, Math.ceil(length / FAN_IN)];
  for (const kind of isReduced && parts === 1 ? [] : chain.reductions) {
    const x = launch(perLine(parts), true);
    const isJoinedLast = isReduced && totals.length === chain.reductions.length - 1 && parts <= FAN_IN;
    const lines = { x, outer, length: parts, inner, kind: kind === 'mean' ? 'sum' : kind } as const;
    totals.push(parts === 1 || isJoinedLast ? x : reduceLines(lines, perLine(1)));
  }
  return launch(output, false);
});

defineChainKernel('FusedReduction', ({ links }) => {
  const chained = chainOf(links);
  return ({ xs }, output) => {
    const [outer, length, inner] = xs.reduce<Shape>((all, { shape }) => broadcastShapes(all, shape), []);
    const views = xs.map((x) => viewOf(x, [1, 1, 1, ...x.shape].slice(-3)));
    return reduceChain({ ...chained, outer, length, inner, xs: views }, output);
  };
});
