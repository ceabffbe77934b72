// Ops that pick elements by their values.
import * as tf from '@isotensor/core';
import { stridesOf } from '@isotensor/core/backend';
import { byteStringsOf } from '../byte-strings';
import { attribute, input } from '../params';
import { rows } from '../row';
import { combinedSuppression } from './combined-suppression';

const x = input.tensor(0);

const suppression = {
  boxes: x,
  scores: input.tensor(1),
  maxOutputSize: input.number(2),
  iouThreshold: input.number(3),
};
const thresholded = { ...suppression, scoreThreshold: input.number(4) };
const padToMaxOutputSize = attribute.bool('pad_to_max_output_size', false);

/** The selections, padded with zeros if that is asked for, and then how many are real. */
function withCount(selected: tf.Tensor[], length: number | undefined): tf.Tensor[] {
  const [{ size }] = selected;
  const padded = selected.map((list) => tf.pad(list, [[0, (length ?? size) - size]]));
  return [...padded, tf.scalar(size, 'int32')];
}

function trueCoordinates(condition: tf.Tensor): tf.Tensor {
  const { shape, rank } = condition;
  const strides = stridesOf(shape);
  const coordinates: number[] = [];
  let count = 0;
  for (const [at, isTrue] of tf.cast(condition, 'bool').dataSync().entries()) {
    if (!isTrue) continue;
    count++;
    for (let axis = 0; axis < rank; axis++) coordinates.push(Math.floor(at / strides[axis]) % shape[axis]);
  }
  return tf.tensor(coordinates, [count, rank], 'int32');
}

const elementsOf = (list: tf.Tensor): unknown[] =>
  list.dtype === 'string' ? byteStringsOf(list) : [...list.dataSync()];

function difference(values: tf.Tensor, unwanted: tf.Tensor): tf.Tensor[] {
  const dropped = new Set(elementsOf(unwanted));
  const kept = elementsOf(values).flatMap((value, i) =>
    dropped.has(value) && !Number.isNaN(value) ? [] : [i],
  );
  const indices = tf.tensor1d(kept, 'int32');
  return [tf.gather(values, indices), indices];
}

export const dynamic = [
  rows('NonMaxSuppression', {
    params: { ...suppression, iouThreshold: attribute.float('iou_threshold', 0.5) },
    lower: ({ boxes, scores, ...attrs }, emit) => emit('NonMaxSuppressionV3', { boxes, scores }, attrs),
  }),
  combinedSuppression,
  rows('NonMaxSuppressionV2', {
    dlOpName: 'nonMaxSuppression',
    params: suppression,
    lower: ({ boxes, scores, ...attrs }, emit) =>
      emit('NonMaxSuppressionV3', { boxes, scores }, { ...attrs, scoreThreshold: -Infinity }),
  }),
  rows('NonMaxSuppressionV3', {
    dlOpName: 'nonMaxSuppression',
    params: thresholded,
    lower: ({ boxes, scores, ...attrs }, emit) => emit('NonMaxSuppressionV3', { boxes, scores }, attrs),
  }),
  rows('NonMaxSuppressionV4', {
    dlOpName: 'nonMaxSuppressionPadded',
    params: { ...thresholded, padToMaxOutputSize },
    outputs: ['selected_indices', 'valid_outputs'],
    lower: ({ boxes, scores, ...attrs }, emit) =>
      emit.several(2, 'NonMaxSuppressionV4', { boxes, scores }, attrs),
  }),
  rows('NonMaxSuppressionV5', {
    dlOpName: 'nonMaxSuppressionWithScore',
    params: { ...thresholded, softNmsSigma: input.number(5), padToMaxOutputSize },
    outputs: ['selected_indices', 'selected_scores', 'valid_outputs'],
    run({ boxes, scores, padToMaxOutputSize, ...attrs }) {
      const selected = tf.engine().runKernel<tf.Tensor[]>('NonMaxSuppressionV5', { boxes, scores }, attrs);
      return withCount(selected.slice(0, 2), padToMaxOutputSize ? attrs.maxOutputSize : undefined);
    },
  }),
  rows('Where', {
    dlOpName: 'whereAsync',
    params: { condition: x },
    run: ({ condition }) => trueCoordinates(condition),
  }),
  rows('ListDiff', {
    dlOpName: 'setdiff1dAsync',
    params: { x, y: input.tensor(1) },
    outputs: ['out', 'idx'],
    run: ({ x, y }) => difference(x, y),
  }),
].flat();

export const evaluation = [
  ...Object.entries({ LowerBound: 'left', UpperBound: 'right' }).map(([tfOpName, side]) =>
    rows(tfOpName, {
      params: { sortedSequence: x, values: input.tensor(1) },
      lower: (inputs, emit) => emit('SearchSorted', inputs, { side }),
    }),
  ),
  rows('TopKV2', {
    dlOpName: 'topk',
    params: { x, k: input.number(1), sorted: attribute.bool('sorted', true) },
    outputs: ['values', 'indices'],
    lower: ({ x, ...attrs }, emit) => emit.several(2, 'TopK', { x }, attrs),
  }),
  rows('TopK', {
    dlOpName: 'topk',
    params: { x, k: attribute.int('k'), sorted: attribute.bool('sorted', true) },
    outputs: ['values', 'indices'],
    lower: ({ x, ...attrs }, emit) => emit.several(2, 'TopK', { x }, attrs),
  }),
  rows('UniqueWithCounts', {
    params: { x },
    outputs: ['y', 'idx', 'count'],
    run({ x }) {
      const { values, indices } = tf.unique(x);
      return [values, indices, tf.unsortedSegmentSum(tf.onesLike(indices), indices, values.size)];
    },
  }),
  rows('Unique', {
    params: { x },
    outputs: ['y', 'idx'],
    lower: ({ x }, emit) => emit.several(2, 'Unique', { x }),
  }),
  rows('UniqueV2', {
    dlOpName: 'unique',
    params: { x, axis: input.numbers(1) },
    outputs: ['y', 'idx'],
    lower: ({ x, axis: [axis = 0] }, emit) => emit.several(2, 'Unique', { x }, { axis }),
  }),
].flat();
