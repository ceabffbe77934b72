// The diagonals of batches of matrices, one at a time.
import * as tf from '@isotensor/core';
import { input } from '../params';
import { rows } from '../row';

const x = input.tensor(0);
// It says how a band of diagonals is packed, and means nothing for one.
const ignored = ['align'];

/** How far above the main one the diagonal lies. */
function offsetOf(k: readonly number[]): number {
  if (k.length === 0 || k.some((offset) => offset !== k[0]))
    throw new Error(`k must be one diagonal, but is [${k}]`);
  return k[0];
}

/** The places of a diagonal's elements in a flat matrix. */
function placesOf(height: number, width: number, offset: number): number[] {
  const [top, left] = [Math.max(0, -offset), Math.max(0, offset)];
  return Array.from({ length: Math.min(height - top, width - left) }, (_, i) => (top + i) * width + left + i);
}

function flattened(matrices: tf.Tensor): [flat: tf.Tensor, height: number, width: number] {
  if (matrices.rank < 2) throw new Error(`expected matrices, but found shape [${matrices.shape}]`);
  const [height, width] = matrices.shape.slice(-2);
  return [tf.reshape(matrices, [...matrices.shape.slice(0, -2), height * width]), height, width];
}

function readDiagonal(matrices: tf.Tensor, offset: number): tf.Tensor {
  const [flat, height, width] = flattened(matrices);
  return tf.gather(flat, tf.tensor1d(placesOf(height, width, offset), 'int32'), flat.rank - 1);
}

function withDiagonal(matrices: tf.Tensor, diagonal: tf.Tensor, offset: number): tf.Tensor {
  const [flat, height, width] = flattened(matrices);
  const places = placesOf(height, width, offset);
  if (diagonal.shape.at(-1) !== places.length) {
    throw new Error(`a diagonal of shape [${diagonal.shape}] does not fit shape [${matrices.shape}]`);
  }
  const sources = new Int32Array(height * width).map((_, place) => place);
  places.forEach((place, i) => (sources[place] = sources.length + i));
  const chosen = tf.gather(tf.concat([flat, diagonal], -1), tf.tensor1d(sources, 'int32'), flat.rank - 1);
  return tf.reshape(chosen, matrices.shape);
}

/** A size of -1 is the least that holds the diagonal. Where both are, the matrices are square. */
function aroundDiagonal(diagonal: tf.Tensor, offset: number, sizes: number[], padding: tf.Tensor): tf.Tensor {
  const length = diagonal.shape.at(-1) ?? 0;
  const least = [length - Math.min(offset, 0), length + Math.max(offset, 0)];
  const isSquare = sizes.every((size) => size < 0);
  const own = sizes.map((size, axis) => (isSquare ? Math.max(...least) : size < 0 ? least[axis] : size));
  return withDiagonal(tf.broadcastTo(padding, [...diagonal.shape.slice(0, -1), ...own]), diagonal, offset);
}

export const diagonals = [
  rows('Diag', { params: { x }, run: ({ x }) => tf.diag(x) }),
  rows('MatrixDiag', {
    params: { x },
    run: ({ x }) => aroundDiagonal(x, 0, [-1, -1], tf.zeros([], x.dtype)),
  }),
  rows('MatrixDiagV2 MatrixDiagV3', {
    params: {
      x,
      k: input.numbers(1),
      height: input.number(2),
      width: input.number(3),
      padding: input.tensor(4),
    },
    ignored,
    run: ({ x, k, height, width, padding }) => aroundDiagonal(x, offsetOf(k), [height, width], padding),
  }),
  rows('MatrixDiagPart', { params: { x }, run: ({ x }) => readDiagonal(x, 0) }),
  rows('MatrixDiagPartV2 MatrixDiagPartV3', {
    params: { x, k: input.numbers(1), padding: input.tensor(2) },
    ignored,
    run: ({ x, k }) => readDiagonal(x, offsetOf(k)),
  }),
  rows('MatrixSetDiag', {
    params: { x, diagonal: input.tensor(1) },
    run: ({ x, diagonal }) => withDiagonal(x, diagonal, 0),
  }),
  rows('MatrixSetDiagV2 MatrixSetDiagV3', {
    params: { x, diagonal: input.tensor(1), k: input.numbers(2) },
    ignored,
    run: ({ x, diagonal, k }) => withDiagonal(x, diagonal, offsetOf(k)),
  }),
].flat();
