// Ops that move rows to where the values of another input say.
import * as tf from '@isotensor/core';
import { resolveAxis } from '@isotensor/core/backend';
import { attribute, input } from '../params';
import { rows } from '../row';

const x = input.tensor(0);

const take = (from: tf.Tensor, indices: number[], axis = 0): tf.Tensor =>
  tf.gather(from, tf.tensor1d(indices, 'int32'), axis);

/** With one row for each element of `index`, whose shape is the start of its own. */
function rowsFor(index: tf.Tensor, data: tf.Tensor): tf.Tensor {
  if (index.shape.some((size, axis) => size !== data.shape[axis])) {
    throw new Error(`shape [${data.shape}] must start with shape [${index.shape}]`);
  }
  return tf.reshape(data, [index.size, ...data.shape.slice(index.rank)]);
}

function partition(data: tf.Tensor, partitions: tf.Tensor, count: number): tf.Tensor[] {
  const members = Array.from({ length: count }, (): number[] => []);
  partitions.dataSync().forEach((part, row) => {
    if (!members[part]) throw new Error(`partitions must be in [0, ${count}), but found ${part}`);
    members[part].push(row);
  });
  const all = rowsFor(partitions, data);
  return members.map((own) => take(all, own));
}

/** Of the rows that go to one place, the last wins. A place that gets none is zero. */
function stitch(xs: tf.Tensor[]): tf.Tensor {
  const indices = xs.slice(0, xs.length / 2);
  if (xs.length === 0 || xs.length % 2 !== 0) throw new Error('expected as many lists of indices as of data');
  const all = tf.concat(indices.map((index, i) => rowsFor(index, xs[indices.length + i])));
  const places = indices.flatMap((index) => [...index.dataSync()]);
  if (places.some((place) => place < 0)) throw new Error('the indices must not be negative');
  const length = places.reduce((most, place) => Math.max(most, place + 1), 0);
  const sources = new Int32Array(length).fill(places.length);
  places.forEach((place, row) => (sources[place] = row));
  const blank = tf.fill([1, ...all.shape.slice(1)], all.dtype === 'string' ? '' : 0, all.dtype);
  return tf.gather(tf.concat([all, blank]), tf.tensor1d(sources, 'int32'));
}

function roll(rolled: tf.Tensor, shift: number, axis: number): tf.Tensor {
  const size = rolled.shape[resolveAxis(axis, rolled.rank)];
  if (size === 0) return rolled;
  const moved = ((shift % size) + size) % size;
  return tf.concat(tf.split(rolled, [size - moved, moved], axis).reverse(), axis);
}

function reverseSequences(data: tf.Tensor, lengths: number[], seqAxis: number, batchAxis: number): tf.Tensor {
  const leading = [batchAxis, seqAxis].map((axis) => resolveAxis(axis, data.rank));
  const [batch, steps] = leading.map((axis) => data.shape[axis]);
  if (lengths.length !== batch || lengths.some((length) => length < 0 || length > steps)) {
    throw new Error(`expected ${batch} lengths from 0 to ${steps}, but found [${lengths.slice(0, 20)}]`);
  }
  const order = [...leading, ...[...data.shape.keys()].filter((axis) => !leading.includes(axis))];
  const sources = lengths.flatMap((length) =>
    Array.from({ length: steps }, (_, step) => (step < length ? length - 1 - step : step)),
  );
  const reversed = tf.gather(tf.transpose(data, order), tf.tensor(sources, [batch, steps], 'int32'), 1, 1);
  return tf.transpose(reversed, inverse(order));
}

function inverse(permutation: number[]): number[] {
  const places = permutation.map(() => -1);
  permutation.forEach((place, i) => (places[place] = i));
  if (places.length > permutation.length || places.includes(-1)) throw new Error('expected a permutation');
  return places;
}

export const rearranging = [
  rows('DynamicPartition', {
    params: { x, partitions: input.tensor(1), count: attribute.int('num_partitions') },
    outputs: ({ count }) => count,
    run: ({ x, partitions, count }) => partition(x, partitions, count),
  }),
  rows('DynamicStitch ParallelDynamicStitch', {
    params: { xs: input.tensors(0) },
    run: ({ xs }) => stitch(xs),
  }),
  rows('Roll', {
    params: { x, shifts: input.numbers(1), axes: input.numbers(2) },
    run({ x, shifts, axes }) {
      if (shifts.length !== axes.length)
        throw new Error(`there are ${shifts.length} shifts for ${axes.length} axes`);
      return axes.reduce((rolled, axis, i) => roll(rolled, shifts[i], axis), x);
    },
  }),
  rows('ReverseSequence', {
    params: {
      x,
      lengths: input.numbers(1),
      seqAxis: attribute.int('seq_dim'),
      batchAxis: attribute.int('batch_dim', 0),
    },
    run: ({ x, lengths, seqAxis, batchAxis }) => reverseSequences(x, lengths, seqAxis, batchAxis),
  }),
  rows('InvertPermutation', {
    params: { permutation: input.numbers(0) },
    run: ({ permutation }) => tf.tensor1d(inverse(permutation), 'int32'),
  }),
].flat();
