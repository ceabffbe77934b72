// The layers of today's networks, as users spell them, on ever-changing shapes.
import * as tf from '@isotensor/core';
import type { Dice } from '../dice';
import { type Case, maxOver, Operand, sumOver } from './case';

type Drawn = Omit<Case, 'name'>;

/** One element of a 3×3 convolution that keeps the image's size. */
export function convolved(x: Operand, filter: Operand, [image, row, column, channel]: number[]): number {
  return sumOver(9, (tap) => {
    const [down, across] = [Math.floor(tap / 3), tap % 3];
    const pixel = [image, row + down - 1, column + across - 1];
    if (x.find(...pixel, 0) === undefined) return 0;
    return sumOver(x.shape[3], (c) => x.at(...pixel, c) * filter.at(down, across, c, channel));
  });
}

const image = (dice: Dice, side: number, channels: number): Operand =>
  Operand.floats(dice, [dice.size(2), dice.int(2, side), dice.int(2, side), channels]);

export const LAYERS: Record<string, (dice: Dice) => Drawn> = {
  convolution(dice) {
    const [from, to] = dice.chance(0.6)
      ? [dice.int(32, 48), dice.int(32, 48)]
      : [dice.size(16), dice.size(24)];
    const x = image(dice, 18, from);
    const [filter, bias] = [Operand.floats(dice, [3, 3, from, to], 0.2), Operand.floats(dice, [to])];
    return {
      inputs: [x, filter, bias],
      compute: (x, filter, bias) =>
        tf
          .conv2d(x as tf.Tensor4D, filter as tf.Tensor4D, 1, 'same')
          .add(bias)
          .relu(),
      shape: x.shape.with(3, to),
      expected: (...at) => Math.max(convolved(x, filter, at) + bias.at(at[3]), 0),
    };
  },
  depthwise(dice) {
    const x = image(dice, 32, dice.size(64));
    const filter = Operand.floats(dice, [3, 1, x.shape[3], 1]);
    return {
      inputs: [x, filter],
      compute: (x, filter) => tf.depthwiseConv2d(x as tf.Tensor4D, filter as tf.Tensor4D, 1, 'same'),
      shape: x.shape,
      expected: (s, i, j, c) =>
        sumOver(3, (tap) => (x.find(s, i + tap - 1, j, c) ?? 0) * filter.at(tap, 0, c, 0)),
    };
  },
  pooling(dice) {
    const x = image(dice, 40, dice.size(64));
    return {
      inputs: [x],
      compute: (x) => tf.maxPool(x as tf.Tensor4D, 2, 2, 'valid'),
      shape: [x.shape[0], x.shape[1] >> 1, x.shape[2] >> 1, x.shape[3]],
      expected: (s, i, j, c) => maxOver(4, (tap) => x.at(s, 2 * i + (tap >> 1), 2 * j + (tap & 1), c)),
    };
  },
  attention(dice) {
    const [heads, length, width] = [dice.size(4), dice.size(64), dice.pick([8, 16, dice.size(48)])];
    const [q, k, v] = [0, 1, 2].map(() => Operand.floats(dice, [heads, length, width]));
    const scale = width ** -0.5;
    const weight = (h: number, i: number, j: number): number =>
      Math.exp(scale * sumOver(width, (d) => q.at(h, i, d) * k.at(h, j, d)));
    return {
      inputs: [q, k, v],
      compute: (q, k, v) => tf.matMul(tf.matMul(q, k, false, true).mul(scale).softmax(), v),
      shape: q.shape,
      expected: (h, i, d) =>
        sumOver(length, (j) => weight(h, i, j) * v.at(h, j, d)) / sumOver(length, (j) => weight(h, i, j)),
    };
  },
  layerNorm(dice) {
    const [rows, width] = [dice.size(200), 3 + dice.size(400)];
    const [x, gain, bias] = [[rows, width], [width], [width]].map((shape) => Operand.floats(dice, shape));
    return {
      inputs: [x, gain, bias],
      compute(x, gain, bias) {
        const centred = x.sub(x.mean(-1, true));
        return centred.mul(centred.square().mean(-1, true).add(1e-5).rsqrt()).mul(gain).add(bias);
      },
      shape: x.shape,
      expected(i, j) {
        const mean = sumOver(width, (c) => x.at(i, c)) / width;
        const variance = sumOver(width, (c) => (x.at(i, c) - mean) ** 2) / width;
        return ((x.at(i, j) - mean) / Math.sqrt(variance + 1e-5)) * gain.at(j) + bias.at(j);
      },
    };
  },
};
