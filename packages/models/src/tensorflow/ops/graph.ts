// Inputs, constants, shapes, and the ops that pass a value on.
import * as tf from '@isotensor/core';
import { attribute, input } from '../params';
import { rows } from '../row';
import { constant, done, unary } from './fragments';

const x = input.tensor(0);

/** The first values of each tensor, as TensorFlow's messages show them. */
function summary(data: tf.Tensor[], limit: number): string {
  const show = (values: unknown[]): string =>
    limit >= 0 && values.length > limit
      ? `[${values.slice(0, limit).join(' ')} ...]`
      : `[${values.join(' ')}]`;
  return data.map((tensor) => show([...tensor.dataSync()])).join(' ');
}

/** Rounds to one of the levels between min and max, which are moved so that zero is a level. */
function fakeQuantize(
  values: tf.Tensor,
  min: tf.Tensor,
  max: tf.Tensor,
  bits: number,
  narrow: boolean,
): tf.Tensor {
  const [lowest, highest] = [Number(narrow), 2 ** bits - 1];
  const step = tf.div(tf.sub(max, min), highest - lowest);
  const nearest = (value: tf.Tensor): tf.Tensor => tf.floor(tf.add(value, 0.5));
  const zero = nearest(tf.clipByValue(tf.sub(lowest, tf.divNoNan(min, step)), lowest, highest));
  const start = tf.mul(tf.sub(lowest, zero), step);
  const level = nearest(tf.clipByValue(tf.divNoNan(tf.sub(values, start), step), 0, highest - lowest));
  return tf.add(tf.mul(level, step), start);
}

const levels = { numBits: attribute.int('num_bits', 8), narrowRange: attribute.bool('narrow_range', false) };

const PreventGradient = tf.defineOp({
  name: 'PreventGradient',
  doc: 'The same values. To differentiate through them is an error.',
  inputs: { x: {} },
  outputs: { y: {} },
  infer: ({ x }) => x,
  decompose: ({ x }): tf.Tensor => x.clone(),
  gradient: {
    x(): never {
      throw new Error('the model forbids a gradient through its PreventGradient node');
    },
  },
});

export const graph = [
  // The importer gives these two their values.
  rows('Const', { params: {} }),
  rows('Placeholder', { params: { shape: attribute.shape('shape', null), dtype: attribute.dtype('dtype') } }),
  rows('PlaceholderWithDefault', {
    params: { default: x },
    ignored: ['shape'],
    lower: (args) => args.default,
  }),
  rows('Identity Snapshot DeepCopy', { params: { x }, lower: (args) => args.x }),
  unary('StopGradient'),
  rows('PreventGradient', {
    params: { x },
    ignored: ['message'],
    lower: ({ x }, emit) => emit(PreventGradient.name, [x]),
  }),
  rows('CheckNumerics CheckNumericsV2', {
    params: { x, message: attribute.string('message') },
    run({ x, message }) {
      if (!tf.all(tf.isFinite(x)).dataSync()[0]) throw new Error(`${message}: there is a NaN or an infinity`);
      return x;
    },
  }),
  rows('IdentityN', {
    params: { xs: input.tensors(0) },
    outputs: ({ xs }) => xs.length,
    lower: ({ xs }) => xs,
  }),
  rows('NoOp', { params: {}, isEffect: true, lower: (_, emit) => constant(emit, 0, 'bool') }),
  rows('Assert', {
    params: { condition: x, data: input.tensors(1), summarize: attribute.int('summarize', 3) },
    isEffect: true,
    run({ condition, data, summarize }) {
      if (!condition.dataSync().every(Boolean))
        throw new Error(`the assertion failed: ${summary(data, summarize)}`);
      return done();
    },
  }),
  rows('Print', {
    params: {
      x,
      data: input.tensors(1),
      message: attribute.string('message', ''),
      firstN: attribute.int('first_n', -1),
      summarize: attribute.int('summarize', 3),
    },
    run({ x, data, message, firstN, summarize }, earlierRuns) {
      if (firstN < 0 || earlierRuns < firstN) console.warn(message + summary(data, summarize));
      return x;
    },
  }),
  rows('Rank', { params: { x }, run: ({ x }) => tf.scalar(x.rank, 'int32') }),
  rows('Size', { params: { x }, run: ({ x }) => tf.scalar(x.size, 'int32') }),
  rows('Shape', { params: { x }, lower: ({ x }, emit) => emit('Shape', [x]) }),
  rows('ShapeN', {
    params: { xs: input.tensors(0) },
    outputs: ({ xs }) => xs.length,
    lower: ({ xs }, emit) => xs.map((x) => emit('Shape', [x])),
  }),
  rows('FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel', {
    params: {
      x,
      min: input.tensor(1),
      max: input.tensor(2),
      ...levels,
    },
    run: ({ x, min, max, numBits, narrowRange }) => fakeQuantize(x, min, max, numBits, narrowRange),
  }),
  rows('FakeQuantWithMinMaxArgs', {
    params: { x, min: attribute.float('min', -6), max: attribute.float('max', 6), ...levels },
    run: ({ x, min, max, numBits, narrowRange }) =>
      fakeQuantize(x, tf.scalar(min), tf.scalar(max), numBits, narrowRange),
  }),
].flat();
