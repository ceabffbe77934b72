import * as tf from '@isotensor/core';
import { attribute, input } from '../params';
import { type OpRow, rows } from '../row';
import { constant } from './fragments';

const x = input.tensor(0);

/** The edges of a loop pass their value on. The loop itself is found by the form of the graph. */
function passes(tfOpNames: string): OpRow[] {
  return rows(tfOpNames, { params: { x }, lower: (args) => args.x });
}

export const control = [
  rows('Switch', {
    params: { data: x, pred: input.tensor(1) },
    outputs: 2,
    lower: ({ data, pred }, emit) => emit.several(2, 'Switch', { data, pred }),
  }),
  rows('Merge', {
    params: { xs: input.tensors(0) },
    outputs: 2,
    lower: ({ xs }, emit) => emit.several(2, 'Merge', { xs }),
  }),
  rows('Enter', {
    params: { x, frameName: attribute.string('frame_name') },
    ignored: ['is_constant', 'parallel_iterations'],
    lower: (args) => args.x,
  }),
  passes('Exit'),
  passes('NextIteration'),
  passes('LoopCond'),
].flat();

/** The first values of each tensor, as TensorFlow's messages show them. */
function summary(data: tf.Tensor[], limit: number): string {
  const show = (values: unknown[]): string =>
    limit >= 0 && values.length > limit
      ? `[${values.slice(0, limit).join(' ')} ...]`
      : `[${values.join(' ')}]`;
  return data.map((tensor) => show([...tensor.dataSync()])).join(' ');
}

const shapeOf = ({ shape }: tf.Tensor): tf.Tensor => tf.tensor1d(shape, 'int32');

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

export const graph = [
  // The importer gives these two their values.
  rows('Const', { params: {} }),
  rows('Placeholder', { params: { shape: attribute.shape('shape', null), dtype: attribute.dtype('dtype') } }),
  rows('PlaceholderWithDefault', {
    params: { default: x },
    ignored: ['shape'],
    lower: (args) => args.default,
  }),
  passes('Identity Snapshot'),
  passes('StopGradient'),
  rows('IdentityN', {
    params: { xs: input.tensors(0) },
    outputs: ({ xs }) => xs.length,
    lower: ({ xs }) => xs,
  }),
  // Other nodes wait for a node through its first output, so even these two have one.
  rows('NoOp', { params: {}, lower: (_, emit) => constant(emit, 0, 'bool') }),
  rows('Assert', {
    params: { condition: x, data: input.tensors(1), summarize: attribute.int('summarize', 3) },
    run({ condition, data, summarize }) {
      if (!condition.dataSync().every(Boolean))
        throw new Error(`the assertion failed: ${summary(data, summarize)}`);
      return condition;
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
  rows('Shape', { params: { x }, run: ({ x }) => shapeOf(x) }),
  rows('ShapeN', {
    params: { xs: input.tensors(0) },
    outputs: ({ xs }) => xs.length,
    run: ({ xs }) => xs.map(shapeOf),
  }),
  rows('FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel', {
    params: {
      x,
      min: input.tensor(1),
      max: input.tensor(2),
      numBits: attribute.int('num_bits', 8),
      narrowRange: attribute.bool('narrow_range', false),
    },
    run: ({ x, min, max, numBits, narrowRange }) => fakeQuantize(x, min, max, numBits, narrowRange),
  }),
].flat();
