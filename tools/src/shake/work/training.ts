import assert from 'node:assert/strict';
import * as tf from '@isotensor/core';
import { compile } from '@isotensor/graph';
import type { Dice } from '../dice';
import { Operand, sumOver, verify } from './case';

const [FEATURES, TARGETS, RATE] = [24, 5, 0.1];

/** A linear model that learns for as long as it lives, from batches of any size. Each step is checked by its formula. */
export class Learner {
  private readonly weights = tf.tidy(() => tf.variable(tf.zeros([FEATURES, TARGETS])));
  private readonly optimizer = tf.train.sgd(RATE);
  private readonly compiled = compile((x: tf.Tensor, y: tf.Tensor) => this.learn(x, y));

  async step(dice: Dice): Promise<void> {
    const batch = dice.chance(0.5) ? 16 : dice.size(200);
    const [x, y] = [Operand.floats(dice, [batch, FEATURES]), Operand.floats(dice, [batch, TARGETS])];
    const before = new Operand([FEATURES, TARGETS], this.weights.dataSync() as Float32Array);
    tf.tidy(() =>
      dice.chance(0.7) ? this.compiled(x.tensor(), y.tensor()) : this.learn(x.tensor(), y.tensor()),
    );
    const error = (row: number, j: number): number =>
      sumOver(FEATURES, (i) => x.at(row, i) * before.at(i, j)) - y.at(row, j);
    const expected = (i: number, j: number): number =>
      before.at(i, j) -
      (2 * RATE * sumOver(batch, (row) => x.at(row, i) * error(row, j))) / (batch * TARGETS);
    await verify(this.weights.clone(), { name: 'a step of training', shape: before.shape, expected }, dice);
  }

  dispose(): void {
    for (const part of [this.compiled, this.optimizer, this.weights]) part.dispose();
  }

  private learn(x: tf.Tensor, y: tf.Tensor): void {
    this.optimizer.minimize(() => x.matMul(this.weights).sub(y).square().mean(), false, [this.weights]);
  }
}

const OPTIMIZERS = [
  () => tf.train.adam(0.001),
  () => tf.train.momentum(0.005, 0.5),
  () => tf.train.rmsprop(0.0005),
];
const STEPS = 4;

/** Trains a new convnet for a few steps, once eagerly and once compiled. The losses must fall, and alike. */
export function trainTwins(dice: Dice): void {
  const [batch, side, channels, classes] = [
    dice.size(4),
    dice.int(4, 8),
    dice.pick([3, 8, 32]),
    dice.int(2, 9),
  ];
  const images = Operand.floats(dice, [batch, side, side, channels]);
  const labels = Operand.indices(dice, [batch], classes);
  const starts = [
    [3, 3, channels, 32],
    [32, classes],
  ].map((shape) => Operand.floats(dice, shape, 0.1));
  const makeOptimizer = dice.pick(OPTIMIZERS);

  const [eager, compiled] = [false, true].map((compiles) =>
    tf.tidy(() => {
      const [x, y] = [images.tensor(), tf.oneHot(labels.tensor(), classes)];
      const [filter, dense] = starts.map((start) => tf.variable(start.tensor()));
      const optimizer = makeOptimizer();
      const loss = (x: tf.Tensor): tf.Scalar => {
        const features = tf
          .conv2d(x as tf.Tensor4D, filter as tf.Tensor4D, 1, 'same')
          .tanh()
          .mean([1, 2]);
        return tf.losses.softmaxCrossEntropy(y, features.matMul(dense));
      };
      const step = (x: tf.Tensor): tf.Tensor =>
        optimizer.minimize(() => loss(x), true, [filter, dense]) as tf.Tensor;
      const fast = compile(step);
      try {
        return Array.from({ length: STEPS }, () => (compiles ? fast : step)(x).dataSync()[0]);
      } finally {
        for (const part of [fast, optimizer, filter, dense]) part.dispose();
      }
    }),
  );
  const areAlike = eager.every((loss, i) => Math.abs(loss - compiled[i]) < 1e-3);
  assert(
    areAlike && eager[STEPS - 1] < eager[0],
    `the losses are ${eager} eagerly, and ${compiled} compiled`,
  );
}
