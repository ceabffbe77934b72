// Trains a small convolutional network to tell four shapes apart.
import * as tf from '@isotensor/core';
import { CLASSES, drawShapes } from './shapes';

const BATCH = 32;
const TEST_SIZE = 400;
const STEPS_PER_REPORT = 50;

export interface Report {
  step: number;
  loss: number;
  /** On drawings that it is never trained on. */
  accuracy: number;
  memory: tf.MemoryInfo;
}

function layer<R extends tf.Rank>(
  shape: tf.ShapeMap[R],
  seed: number,
): { kernel: tf.Variable<R>; bias: tf.Variable } {
  const outputs = shape[shape.length - 1];
  const fanIn = tf.util.sizeFromShape(shape) / outputs;
  return tf.tidy(() => ({
    kernel: tf.variable(tf.randomNormal<R>(shape, 0, Math.sqrt(2 / fanIn), 'float32', seed)),
    bias: tf.variable(tf.zeros([outputs])),
  }));
}

/** Trains for `steps` batches, reports on the way, and frees all that it made. */
export function* train(steps: number): Generator<Report> {
  const first = layer<tf.Rank.R4>([3, 3, 1, 8], 1);
  const second = layer<tf.Rank.R4>([3, 3, 8, 32], 2);
  const last = layer<tf.Rank.R2>([32, CLASSES], 3);

  function logits(images: tf.Tensor4D): tf.Tensor {
    const edges = images.conv2d(first.kernel, 1, 'same').add(first.bias).relu().maxPool(2, 2, 'valid');
    const parts = edges.conv2d(second.kernel, 1, 'same').add(second.bias).relu();
    return parts.max([1, 2]).matMul(last.kernel).add(last.bias);
  }

  const optimizer = tf.train.adam(0.01);
  const test = drawShapes(TEST_SIZE, 0);
  try {
    for (let step = 1; step <= steps; step++) {
      using cost = optimizer.minimize(() => {
        const { images, labels } = drawShapes(BATCH, step);
        return tf.losses.softmaxCrossEntropy(tf.oneHot(labels, CLASSES), logits(images));
      }, true);
      if (step % STEPS_PER_REPORT !== 0) continue;
      const accuracy = tf.tidy(() => logits(test.images).argMax(1).equal(test.labels).mean().dataSync()[0]);
      yield { step, loss: cost.arraySync(), accuracy, memory: tf.memory() };
    }
  } finally {
    optimizer.dispose();
    tf.dispose([first, second, last, test]);
  }
}
