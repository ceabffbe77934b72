// Single ops, and short chains of them, on ever-changing shapes.
import * as tf from '@isotensor/core';
import type { Dice } from '../dice';
import { type Case, maxOver, Operand, sumOver } from './case';

type Drawn = Omit<Case, 'name'>;

function matrix(dice: Dice): { x: Operand; rows: number; columns: number } {
  const [rows, columns] = [dice.size(300), dice.size(600)];
  return { x: Operand.floats(dice, [rows, columns]), rows, columns };
}

export const OPS: Record<string, (dice: Dice) => Drawn> = {
  elementwise(dice) {
    const { x, rows, columns } = matrix(dice);
    const [a, b] = [Operand.floats(dice, [rows, 1]), Operand.floats(dice, [columns])];
    return {
      inputs: [x, a, b],
      compute: (x, a, b) => tf.where(x.greater(0), x.mul(a).add(b).tanh(), x.exp()),
      shape: x.shape,
      expected: (i, j) =>
        x.at(i, j) > 0 ? Math.tanh(x.at(i, j) * a.at(i, 0) + b.at(j)) : Math.exp(x.at(i, j)),
    };
  },
  matMul(dice) {
    // A deep product runs in passes, each of which adds to the last.
    const [batch, m, n, k] = [
      dice.size(3),
      dice.size(48),
      dice.size(64),
      dice.pick([0, 0, 1024]) + dice.size(200),
    ];
    const turns = dice.chance(0.3);
    const [a, b] = [Operand.floats(dice, [batch, m, k]), Operand.floats(dice, turns ? [n, k] : [k, n])];
    return {
      inputs: [a, b],
      compute: (a, b) => tf.matMul(a, b, false, turns),
      shape: [batch, m, n],
      expected: (s, i, j) => sumOver(k, (d) => a.at(s, i, d) * (turns ? b.at(j, d) : b.at(d, j))),
    };
  },
  reduce(dice) {
    const { x, rows, columns } = matrix(dice);
    return {
      inputs: [x],
      compute: (x) => x.sum(0).add(x.max(1, true)),
      shape: x.shape,
      expected: (i, j) => sumOver(rows, (r) => x.at(r, j)) + maxOver(columns, (c) => x.at(i, c)),
    };
  },
  cumsum(dice) {
    const { x } = matrix(dice);
    const expected = (i: number, j: number): number => sumOver(j + 1, (c) => x.at(i, c));
    return { inputs: [x], compute: (x) => x.cumsum(1), shape: x.shape, expected };
  },
  movement(dice) {
    const { x, rows, columns } = matrix(dice);
    const [from, margin] = [dice.int(0, rows - 1), dice.int(0, 3)];
    const kept = rows - from;
    return {
      inputs: [x],
      compute: (x) =>
        tf
          .concat([x.slice(from), x])
          .transpose()
          .pad([
            [margin, 0],
            [0, 0],
          ]),
      shape: [columns + margin, kept + rows],
      expected: (j, i) => x.find(i < kept ? i + from : i - kept, j - margin) ?? 0,
    };
  },
  gather(dice) {
    const { x, rows, columns } = matrix(dice);
    const picks = Operand.indices(dice, [dice.size(300)], rows);
    return {
      inputs: [x, picks],
      compute: (x, picks) => x.gather(picks),
      shape: [picks.shape[0], columns],
      expected: (i, j) => x.at(picks.at(i), j),
    };
  },
  scatter(dice) {
    const { x, rows, columns } = matrix(dice);
    const count = dice.size(100);
    const targets = Operand.indices(dice, [rows, 1], count);
    return {
      inputs: [targets, x],
      compute: (targets, x) => tf.scatterND(targets, x, [count, columns]),
      shape: [count, columns],
      expected: (i, j) => sumOver(rows, (r) => (targets.at(r, 0) === i ? x.at(r, j) : 0)),
    };
  },
  topk(dice) {
    const { x, rows, columns } = matrix(dice);
    const k = dice.size(Math.min(columns, 20));
    return {
      inputs: [x],
      compute: (x) => tf.topk(x, k).values,
      shape: [rows, k],
      expected: (i, j) => x.values.slice(i * columns, (i + 1) * columns).sort()[columns - 1 - j],
    };
  },
  fft(dice) {
    const [rows, length] = [dice.size(8), dice.size(200)];
    const x = Operand.floats(dice, [rows, length]);
    return {
      inputs: [x],
      compute: (x) => tf.real(tf.fft(tf.complex(x, tf.zerosLike(x)))),
      shape: x.shape,
      expected: (i, j) => sumOver(length, (t) => x.at(i, t) * Math.cos((2 * Math.PI * j * t) / length)),
    };
  },
};
