// The ops that cut tensors, join them, or pick from them.
import * as tf from '@isotensor/core';
import { attr } from '@isotensor/core';
import { resolveAxis } from '@isotensor/core/backend';
import { type Args, type Builder, FROM_CHANNELS_LAST, type Operand, rows } from '../row';
import { alongAxis, ones } from './fragments';

const MAX_RANK = 16;

const list = attr.ints().default([]);
const axis = attr.int().default(0);

const sliceInputs = {
  Input: 'one',
  StartsTensor: 'values',
  StartsTensorList: 'values',
  EndsTensor: 'values',
  EndsTensorList: 'values',
  StridesTensor: 'values',
  StridesTensorList: 'values',
} as const;

const sliceAttrs = {
  axes: attr.ints().atLeast(-MAX_RANK).lessThan(MAX_RANK),
  starts: list,
  ends: list,
  strides: list,
  decrease_axis: list,
};

function sliced(args: Args<typeof sliceInputs, typeof sliceAttrs>, g: Builder): Operand {
  const starts = args.StartsTensor ?? args.StartsTensorList ?? args.starts;
  const ends = args.EndsTensor ?? args.EndsTensorList ?? args.ends;
  const steps = args.StridesTensor ?? args.StridesTensorList ?? args.strides;
  if (starts.length !== args.axes.length || ends.length !== args.axes.length) {
    throw new Error(
      `starts [${starts}] and ends [${ends}] must have a number for each of the axes [${args.axes}]`,
    );
  }
  const isImage = g.isChannelsLast(args.Input) && args.decrease_axis.length === 0;
  const placeOf = (named: number): number =>
    isImage
      ? FROM_CHANNELS_LAST[resolveAxis(named, 4)]
      : named < 0
        ? resolveAxis(named, g.shape(args.Input).length)
        : named;
  const [axes, dropped] = [args.axes, args.decrease_axis].map((named) => named.map(placeOf));
  const leading = ones(Math.max(...axes, -1) + 1).map((_, place) => axes.indexOf(place));
  const subscript = {
    begin: leading.map((i) => starts[i] ?? 0),
    end: leading.map((i) => ends[i] ?? 2 ** 31 - 1),
    strides: leading.map((i) => steps[i] ?? 1),
    shrinkAxisMask: dropped.reduce((mask, place) => mask | (1 << place), 0),
  };
  if (!isImage) return g.op('StridedSlice', [args.Input], subscript);
  return g.fromChannelsLast(g.op('StridedSlice', [g.toChannelsLast(args.Input)], subscript));
}

/** Paddle takes indices of shape [n, 1] for a vector. */
function asVector(g: Builder, indices: Operand): Operand {
  return g.shape(indices).length === 2 ? g.reshape(indices, [-1]) : indices;
}

export const sliceJoinRows = [
  rows('slice strided_slice', {
    inputs: sliceInputs,
    attrs: sliceAttrs,
    ignored: ['infer_flags'],
    mayGiveScalar: true,
    lower: sliced,
  }),
  rows('concat', {
    inputs: { X: 'list', AxisTensor: 'values' },
    attrs: { axis },
    lower: ({ X, AxisTensor, axis }, g) =>
      alongAxis(g, X, AxisTensor?.[0] ?? axis, (xs, own) => g.op('Concat', { xs }, { axis: own })),
  }),
  rows('split', {
    inputs: { X: 'one', AxisTensor: 'values', SectionsTensorList: 'values' },
    attrs: { axis, num: attr.int().atLeast(0).default(0), sections: list },
    lower({ X, AxisTensor, SectionsTensorList, axis, num, sections }, g) {
      const sizes = SectionsTensorList ?? sections;
      return alongAxis(g, [X], AxisTensor?.[0] ?? axis, (xs, own) =>
        g.ops(num || sizes.length, 'SplitV', xs, { numOrSizeSplits: num || sizes, axis: own }),
      );
    },
  }),
  rows('stack', {
    inputs: { X: 'list' },
    outputs: ['Y'],
    attrs: { axis },
    lower: ({ X, axis }, g) => g.op('Pack', { xs: X }, { axis }),
  }),
  ...Object.entries({ unstack: 'Y', unbind: 'Out' }).map(([type, output]) =>
    rows(type, {
      inputs: { X: 'one' },
      outputs: [output],
      attrs: { axis },
      // It repeats the number of outputs.
      ignored: ['num'],
      mayGiveScalar: true,
      run: ({ X, axis }) => tf.unstack(X, axis),
    }),
  ),
  rows('flip reverse', {
    inputs: { X: 'one' },
    attrs: { axis: attr.ints() },
    lower: ({ X, axis }, g) => g.op('Reverse', [X], { dims: axis }),
  }),
  rows('roll', {
    inputs: { X: 'one', ShiftsTensor: 'values' },
    attrs: { shifts: list, axis: list },
    run({ X, ShiftsTensor, shifts, axis }) {
      const roll = (x: tf.Tensor, named: number, i: number): tf.Tensor => {
        const length = x.shape[resolveAxis(named, x.rank)];
        const moved = (((ShiftsTensor ?? shifts)[i] % length) + length) % length || 0;
        return tf.concat(tf.split(x, [length - moved, moved], named).reverse(), named);
      };
      return axis.length > 0 ? axis.reduce(roll, X) : tf.reshape(roll(tf.reshape(X, [-1]), 0, 0), X.shape);
    },
  }),
  rows('gather', {
    inputs: { X: 'one', Index: 'one', Axis: 'values' },
    attrs: { axis },
    // It concerns only the gradient.
    ignored: ['overwrite'],
    lower: ({ X, Index, Axis, axis }, g) =>
      g.op('GatherV2', [X, asVector(g, Index)], { axis: Axis?.[0] ?? axis }),
  }),
  rows('index_select', {
    inputs: { X: 'one', Index: 'one' },
    attrs: { dim: axis },
    lower: ({ X, Index, dim }, g) => g.op('GatherV2', [X, g.reshape(Index, [-1])], { axis: dim }),
  }),
  rows('index_sample', {
    inputs: { X: 'one', Index: 'one' },
    lower: ({ X, Index }, g) => g.op('GatherV2', [X, Index], { axis: 1, batchDims: 1 }),
  }),
  rows('gather_nd', {
    inputs: { X: 'one', Index: 'one' },
    mayGiveScalar: true,
    lower: ({ X, Index }, g) => g.op('GatherNd', [X, Index]),
  }),
  rows('lookup_table_v2', {
    inputs: { W: 'one', Ids: 'one' },
    attrs: {
      padding_idx: attr.int().atLeast(-1).default(-1),
      is_distributed: attr.oneOf([false]).default(false),
    },
    // These serve training.
    ignored: [
      'is_sparse',
      'remote_prefetch',
      'trainer_id',
      'slot',
      'height_sections',
      'epmap',
      'table_names',
    ],
    lower({ W, Ids, padding_idx }, g) {
      const found = g.op('GatherV2', [W, Ids]);
      if (padding_idx < 0) return found;
      const isPadding = g.op('Equal', [
        g.op('ExpandDims', [Ids], { dim: -1 }),
        g.scalar(padding_idx, 'int32'),
      ]);
      return g.op('Select', [isPadding, g.scalar(0), found]);
    },
  }),
].flat();
