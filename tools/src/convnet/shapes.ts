// The data: small, noisy drawings of four shapes, at any place and of any size.
import * as tf from '@isotensor/core';

export const SIDE = 16;

const HALF_STROKE = 0.6;
const NOISE = 0.15;

/** How far a point is from each shape, when that is centred on the origin and has radius r. */
const DISTANCES: ((x: number, y: number, r: number) => number)[] = [
  function ring(x, y, r) {
    return Math.abs(Math.hypot(x, y) - r);
  },
  function square(x, y, r) {
    return Math.abs(Math.max(x, y) - r);
  },
  function plus(x, y, r) {
    return Math.max(Math.min(x, y), Math.max(x, y) - r);
  },
  function cross(x, y, r) {
    return Math.max(Math.abs(x - y) * Math.SQRT1_2, Math.max(x, y) - r);
  },
];

export const CLASSES = DISTANCES.length;

export interface Batch {
  images: tf.Tensor4D;
  labels: tf.Tensor1D;
}

/** The same seed gives the same drawings. */
export function drawShapes(count: number, seed: number): Batch {
  return tf.tidy(() => {
    const chances = tf.randomUniform<tf.Rank.R2>([count, 3], 0, 1, 'float32', 2 * seed).arraySync();
    const labels = chances.map((_, i) => i % CLASSES);
    const ink = tf.buffer<tf.Rank.R4>([count, SIDE, SIDE, 1]);
    chances.forEach(([size, across, down], i) => {
      const radius = 3 + 3 * size;
      const [left, top] = [across, down].map((share) => radius + share * (SIDE - 1 - 2 * radius));
      for (let y = 0; y < SIDE; y++) {
        for (let x = 0; x < SIDE; x++) {
          const distance = DISTANCES[labels[i]](Math.abs(x - left), Math.abs(y - top), radius);
          ink.set(Math.exp(-0.5 * (distance / HALF_STROKE) ** 2), i, y, x, 0);
        }
      }
    });
    const noise = tf.randomNormal(ink.shape, 0, NOISE, 'float32', 2 * seed + 1);
    return { images: ink.toTensor().add(noise), labels: tf.tensor1d(labels, 'int32') };
  });
}
