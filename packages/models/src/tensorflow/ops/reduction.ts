import * as tf from '@isotensor/core';
import { FitsInt32, isWideType } from '../integer-types';
import { attribute, input } from '../params';
import { type OpRow, rows } from '../row';
import { segments } from './segments';

const x = input.tensor(0);
export const reducing = {
  x,
  axis: input.numbers(1),
  keepDims: attribute.bool(['keep_dims', 'keepdims'], false),
};
const dtype = attribute.dtype('T', 'float32');
const counting = { x, size: input.number(1), weights: input.tensor(2) };

function reduce(type: string, axisName = 'axis'): OpRow[] {
  return rows(type, {
    params: reducing,
    overflows: type === 'Sum' || type === 'Prod' ? ['x'] : undefined,
    lower: ({ x, axis, keepDims }, emit) => emit(type, { x }, { [axisName]: axis, keepDims }),
  });
}

/** The mean of integers is an integer, rounded towards zero. */
function integerMean(values: tf.Tensor, axis: number[], keepDims: boolean, isWide: boolean): tf.Tensor {
  const total = tf.sum(values, axis, keepDims);
  if (isWide) FitsInt32.call({ values: total, estimate: tf.sum(tf.cast(values, 'float32'), axis, keepDims) });
  const count = tf.scalar(Math.max(1, values.size / Math.max(1, total.size)), 'int32');
  return tf.mul(tf.sign(total), tf.floorDiv(tf.abs(total), count));
}

export const reduction = [
  ...['Sum', 'Prod', 'Min', 'All', 'Any'].map((type) => reduce(type)),
  reduce('Max', 'reductionIndices'),
  rows('Mean', {
    params: { ...reducing, dtype, type: attribute.type('T', 'float32') },
    needsShapes: ({ dtype }) => dtype === 'int32',
    lower: ({ x, axis, keepDims }, emit) => emit('Mean', { x }, { axis, keepDims }),
    run: ({ x, axis, keepDims, type }) =>
      x.dtype === 'int32' ? integerMean(x, axis, keepDims, isWideType(type)) : tf.mean(x, axis, keepDims),
  }),
  ...['ArgMax', 'ArgMin'].map((type) =>
    rows(type, {
      params: { x, axis: input.number(1) },
      lower: ({ x, axis }, emit) => emit(type, { x }, { axis }),
    }),
  ),
  ...['Cumsum', 'Cumprod'].map((type) =>
    rows(type, {
      params: {
        x,
        axis: input.number(1),
        exclusive: attribute.bool('exclusive', false),
        reverse: attribute.bool('reverse', false),
      },
      overflows: ['x'],
      lower: ({ x, ...attrs }, emit) => emit(type, { x }, attrs),
    }),
  ),
  rows('Bincount', {
    params: counting,
    overflows: ['weights'],
    lower({ size, ...operands }, emit) {
      const [x, weights] = [operands.x, operands.weights].map((x) => emit('Reshape', { x }, { shape: [-1] }));
      return emit('Bincount', { x, weights }, { size });
    },
  }),
  rows('DenseBincount', {
    params: { ...counting, binaryOutput: attribute.bool('binary_output', false) },
    overflows: ['weights'],
    lower: ({ x, weights, ...attrs }, emit) => emit('DenseBincount', { x, weights }, attrs),
  }),
  rows('L2Loss', { params: { x }, run: ({ x }) => tf.mul(tf.sum(tf.square(x)), 0.5) }),
  segments,
].flat();
