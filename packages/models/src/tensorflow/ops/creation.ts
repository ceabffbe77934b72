import * as tf from '@isotensor/core';
import { type Args, attribute, input } from '../params';
import { type OpRow, rows } from '../row';
import { unary } from './fragments';

const shape = input.numbers(0);
const seeds = { seed: attribute.int('seed', 0), seed2: attribute.int('seed2', 0) };

/** A seeded node gives the same sequence after every load, and not the same numbers in every run. */
function seedOf({ seed, seed2 }: Args<typeof seeds, never>, earlierRuns: number): number | undefined {
  if (seed === 0 && seed2 === 0) return undefined;
  return [seed, seed2, earlierRuns].reduce((mixed, part) => (Math.imul(mixed, 0x9e3779b1) + part) >>> 0, 0);
}

function filled(tfOpName: string, value: number): OpRow[] {
  return rows(tfOpName, {
    params: { shape, dtype: attribute.dtype('T', 'float32') },
    lower: ({ shape, dtype }, emit) => emit('Fill', {}, { shape, value, dtype }),
  });
}

function oneHot(indices: tf.Tensor, depth: number, on: tf.Tensor, off: tf.Tensor, axis: number): tf.Tensor {
  const at = axis < 0 ? indices.rank : axis;
  const classes = tf.reshape(tf.range(0, depth, 1, 'int32'), [depth, ...indices.shape.slice(at).fill(1)]);
  return tf.where(tf.equal(tf.expandDims(indices, at), classes), on, off);
}

export const creation = [
  rows('Fill', {
    params: { shape, value: input.tensor(1) },
    lower: ({ shape, value }, emit) => emit('BroadcastTo', { x: value }, { shape }),
  }),
  filled('Ones', 1),
  filled('Zeros', 0),
  unary('OnesLike'),
  unary('ZerosLike'),
  rows('LinSpace', {
    dlOpName: 'linspace',
    params: { start: input.number(0), stop: input.number(1), num: input.number(2) },
    lower: (attrs, emit) => emit('LinSpace', {}, attrs),
  }),
  rows('Range', {
    params: {
      start: input.number(0),
      stop: input.number(1),
      step: input.number(2),
      dtype: attribute.dtype('Tidx', 'int32'),
    },
    lower({ start, stop, step, dtype }, emit) {
      if ((stop - start) * step < 0) throw new Error(`steps of ${step} do not lead from ${start} to ${stop}`);
      return emit('Range', {}, { start, stop, step, dtype });
    },
  }),
  rows('OneHot', {
    params: {
      indices: input.tensor(0),
      depth: input.number(1),
      onValue: input.tensor(2),
      offValue: input.tensor(3),
      axis: attribute.int('axis', -1),
    },
    run: ({ indices, depth, onValue, offValue, axis }) => oneHot(indices, depth, onValue, offValue, axis),
  }),
  rows('RandomStandardNormal', {
    params: { shape, ...seeds },
    run: (args, runs) => tf.randomNormal(args.shape, 0, 1, 'float32', seedOf(args, runs)),
  }),
  rows('TruncatedNormal', {
    params: { shape, ...seeds },
    run: (args, runs) => tf.truncatedNormal(args.shape, 0, 1, 'float32', seedOf(args, runs)),
  }),
  rows('RandomUniform', {
    params: { shape, ...seeds },
    run: (args, runs) => tf.randomUniform(args.shape, 0, 1, 'float32', seedOf(args, runs)),
  }),
  rows('RandomUniformInt', {
    params: { shape, minval: input.number(1), maxval: input.number(2), ...seeds },
    run: (args, runs) => tf.randomUniformInt(args.shape, args.minval, args.maxval, seedOf(args, runs)),
  }),
  rows('Multinomial', {
    params: { logits: input.tensor(0), numSamples: input.number(1), ...seeds },
    run: (args, runs) => tf.multinomial(args.logits as tf.Tensor2D, args.numSamples, seedOf(args, runs)),
  }),
].flat();
