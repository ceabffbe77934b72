import type { Tensor, TensorSpec } from '@isotensor/core';
import { ArgMax, ArgMin } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { type Int, local, loop, select, type Value, when } from '../../language';
import { param, portable } from '../../portable';
import { filled } from '../creation/fill';
import { sortKey } from '../order';
import { layout, linesAlong, perLine } from './lines';

const FAN_IN = 64;

/** An integer that is greater for a better element. NaN is the worst, and -0 as good as 0. */
function merit(x: Value, greatest: boolean): Int {
  return greatest ? sortKey(x, -(2 ** 31)) : sortKey(x).not();
}

/** The best position in each interleaved part of a line, or of the winners of the pass before. */
const choose = portable(
  'argExtreme',
  { x: param.tensor, winners: param.optional(param.intTensor), greatest: param.constant<boolean>() },
  ({ x, winners, greatest }, { at: [line, part, ...lane], shape: [, parts] }) => {
    const [, length] = (winners ?? x).shape;
    const positionOf = (entry: Int): Int => winners?.at(line, entry, ...lane) ?? entry;
    const meritAt = (position: Int): Int => merit(x.at(line, position, ...lane), greatest);
    const best = local(positionOf(part));
    const bestMerit = local(meritAt(best.get()));
    const consider = (round: Int): void => {
      const position = positionOf(round.mul(parts).add(part));
      const [challenger, holder] = [meritAt(position), bestMerit.get()];
      const winsTie = winners && challenger.eq(holder).and(position.lt(best.get()));
      best.set(select(challenger.gt(holder).or(winsTie ?? 0), position, best.get()));
      bestMerit.set(challenger.max(holder));
    };
    const rounds = length.div(parts);
    loop({ from: 1, to: rounds }, consider);
    when(rounds.mul(parts).add(part).lt(length), () => consider(rounds));
    return best.get();
  },
);

function argExtreme(x: Tensor, axis: number, greatest: boolean, output: TensorSpec): Tensor {
  if (x.size === 0) return filled(output, 0);
  const lines = linesAlong(x, axis);
  let winners: Tensor | undefined;
  let count = lines.length;
  do {
    const parts = Math.ceil(count / FAN_IN);
    const { grid, view } = layout(lines, parts);
    const args = { x: view(x, lines.length), winners: winners && view(winners, count), greatest };
    winners = choose(parts > 1 ? perLine(lines, parts, 'int32') : output, args, grid);
    count = parts;
  } while (count > 1);
  return winners;
}

defineKernel(ArgMax, ({ x }, { axis }, output) => argExtreme(x, axis, true, output));
defineKernel(ArgMin, ({ x }, { axis }, output) => argExtreme(x, axis, false, output));
