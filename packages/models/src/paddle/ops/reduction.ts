import * as tf from '@isotensor/core';
import { attr, type Tensor } from '@isotensor/core';
import { resolveAxis } from '@isotensor/core/backend';
import { FROM_CHANNELS_LAST, type PaddleRow, rows } from '../row';
import { dtypeCode, dtypeFrom, flag } from './fragments';

const one = { X: 'one' } as const;
const lastAxis = attr.int().default(-1);

function reduction(type: string, op: string): PaddleRow[] {
  return rows(type, {
    inputs: one,
    attrs: {
      dim: attr.intOrInts().default([0]),
      keep_dim: flag(false),
      reduce_all: flag(type === 'mean'),
      out_dtype: dtypeCode.default(-1),
    },
    ignored: ['in_dtype'],
    mayGiveScalar: true,
    lower({ X, dim, keep_dim: keepDims, reduce_all, out_dtype }, g) {
      const named = [dim].flat();
      const isImage = g.isChannelsLast(X) && keepDims;
      const axes = isImage ? named.map((axis) => FROM_CHANNELS_LAST[resolveAxis(axis, 4)]) : named;
      const stored = isImage ? g.toChannelsLast(X) : X;
      const x = out_dtype < 0 ? stored : g.op('Cast', [stored], { dtype: dtypeFrom(out_dtype) });
      const along = reduce_all || named.length === 0 ? undefined : axes;
      const y = g.op(op, [x], { [op === 'Max' ? 'reductionIndices' : 'axis']: along, keepDims });
      return isImage ? g.fromChannelsLast(y) : y;
    },
  });
}

function argExtreme(type: string, op: string): PaddleRow[] {
  return rows(type, {
    inputs: one,
    attrs: { axis: lastAxis, keepdims: flag(false), flatten: flag(false) },
    // Both that it may name are int32 here.
    ignored: ['dtype'],
    mayGiveScalar: true,
    lower({ X, axis, keepdims, flatten }, g) {
      if (flatten) {
        const shape = keepdims ? g.shape(X).map(() => 1) : [];
        return g.reshape(g.op(op, [g.reshape(X, [-1])]), shape);
      }
      const y =
        g.isChannelsLast(X) && axis === 1
          ? g.op(op, [g.toChannelsLast(X)], { axis: 3 })
          : g.op(op, [X], { axis });
      return keepdims ? g.op('ExpandDims', [y], { dim: axis }) : y;
    },
  });
}

/** The first k values along an axis once it is sorted, and their positions. */
function sorted(x: Tensor, axis: number, k: number | undefined, descending: boolean): Tensor[] {
  const swap = [...x.shape.keys()]
    .with(resolveAxis(axis, x.rank), x.rank - 1)
    .with(-1, resolveAxis(axis, x.rank));
  const lines = tf.transpose(x, swap);
  const { values, indices } = tf.topk(descending ? lines : tf.neg(lines), k ?? lines.shape[x.rank - 1]);
  return [descending ? values : tf.neg(values), indices].map((y) => tf.transpose(y, swap));
}

const REDUCTIONS = {
  reduce_sum: 'Sum',
  reduce_mean: 'Mean',
  reduce_prod: 'Prod',
  reduce_max: 'Max',
  reduce_min: 'Min',
  reduce_all: 'All',
  reduce_any: 'Any',
  mean: 'Mean',
};

export const reductionRows = [
  ...Object.entries(REDUCTIONS).map(([type, op]) => reduction(type, op)),
  argExtreme('arg_max', 'ArgMax'),
  argExtreme('arg_min', 'ArgMin'),
  rows('top_k top_k_v2', {
    inputs: { ...one, K: 'values' },
    outputs: ['Out', 'Indices'],
    attrs: { k: attr.int().default(1), axis: lastAxis, largest: flag(true) },
    // Without it, any order will do.
    ignored: ['sorted'],
    run: ({ X, K, k, axis, largest }) => sorted(X, axis, K?.[0] ?? k, largest),
  }),
  rows('argsort', {
    inputs: one,
    outputs: ['Out', 'Indices'],
    attrs: { axis: lastAxis, descending: flag(false) },
    // Ties always keep their order.
    ignored: ['stable'],
    run: ({ X, axis, descending }) => sorted(X, axis, undefined, descending),
  }),
  rows('cumsum', {
    inputs: one,
    attrs: { axis: lastAxis, flatten: flag(false), exclusive: flag(false), reverse: flag(false) },
    lower: ({ X, axis, flatten, exclusive, reverse }, g) =>
      g.op('Cumsum', [flatten ? g.reshape(X, [-1]) : X], { axis, exclusive, reverse }),
  }),
  rows('p_norm', {
    inputs: one,
    attrs: { porder: attr.float().default(2), axis: lastAxis, keepdim: flag(false), asvector: flag(false) },
    // It concerns only the gradient.
    ignored: ['epsilon'],
    mayGiveScalar: true,
    run({ X, porder: order, axis, keepdim, asvector }) {
      const [sizes, along] = [tf.abs(X), asvector ? undefined : axis];
      if (Math.abs(order) === Infinity) return (order > 0 ? tf.max : tf.min)(sizes, along, keepdim);
      if (order === 0) return tf.sum(tf.sign(sizes), along, keepdim);
      return tf.pow(tf.sum(tf.pow(sizes, order), along, keepdim), 1 / order);
    },
  }),
].flat();
