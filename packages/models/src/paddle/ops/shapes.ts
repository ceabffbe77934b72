// The ops that tell or change a shape, or the order of the axes.
import { attr } from '@isotensor/core';
import { resolveAxis, sizeFromShape } from '@isotensor/core/backend';
import { type Builder, FROM_CHANNELS_LAST, type Operand, rows } from '../row';
import { ones } from './fragments';

const one = { X: 'one' } as const;
const list = attr.ints().default([]);

function shapeOf(g: Builder, x: Operand): Operand {
  if (!g.isChannelsLast(x)) return g.op('Shape', [x]);
  const stored = g.op('Shape', [g.toChannelsLast(x)]);
  const xs = FROM_CHANNELS_LAST.map((axis) => g.op('Slice', [stored], { begin: [axis], size: [1] }));
  return g.op('Concat', { xs }, { axis: 0 });
}

function tiled(g: Builder, x: Operand, counts: readonly number[]): Operand {
  const shape = g.shape(x);
  const reps = [...ones(shape.length - counts.length), ...counts];
  return g.op('Tile', [g.reshape(x, [...ones(counts.length - shape.length), ...shape])], { reps });
}

export const shapeRows = [
  rows('shape', { inputs: { Input: 'one' }, lower: ({ Input }, g) => shapeOf(g, Input) }),
  rows('size', {
    inputs: { Input: 'one' },
    mayGiveScalar: true,
    lower: ({ Input }, g) => g.scalar(sizeFromShape(g.shape(Input)), 'int32'),
  }),
  rows('reshape reshape2', {
    inputs: { ...one, ShapeTensor: 'values', Shape: 'values' },
    attrs: { shape: list },
    ignored: ['inplace'],
    // A size of 0 stands for the input's own.
    lower: ({ X, ShapeTensor, Shape, shape }, g) =>
      g.reshape(
        X,
        (ShapeTensor ?? Shape ?? shape).map((size, axis) => size || (g.shape(X)[axis] ?? 0)),
      ),
  }),
  rows('transpose transpose2', {
    inputs: one,
    attrs: { axis: attr.ints() },
    ignored: ['data_format'],
    lower({ X, axis }, g) {
      const perm = axis.map((each) => resolveAxis(each, axis.length));
      if (!g.isChannelsLast(X) || perm.length !== 4) return g.transpose(X, perm);
      const [twin, rest] = [g.toChannelsLast(X), perm.map((each) => FROM_CHANNELS_LAST[each])];
      return rest.every((each, i) => each === i) ? twin : g.transpose(twin, rest);
    },
  }),
  rows('squeeze squeeze2', {
    inputs: one,
    attrs: { axes: list },
    mayGiveScalar: true,
    lower({ X, axes }, g) {
      const shape = g.shape(X);
      const isNamed = (axis: number): boolean => axes.includes(axis) || axes.includes(axis - shape.length);
      // An axis that is longer than 1 stays, even if it is named.
      return g.reshape(
        X,
        shape.filter((size, axis) => size !== 1 || (axes.length > 0 && !isNamed(axis))),
      );
    },
  }),
  rows('unsqueeze unsqueeze2', {
    inputs: { ...one, AxesTensorList: 'values', AxesTensor: 'values' },
    attrs: { axes: list },
    lower: ({ X, AxesTensorList, AxesTensor, axes }, g) =>
      (AxesTensorList ?? AxesTensor ?? axes).reduce((x, dim) => {
        if (!g.isConstant(x)) return g.op('ExpandDims', [x], { dim });
        return g.reshape(x, g.shape(x).toSpliced(resolveAxis(dim, g.shape(x).length + 1), 0, 1));
      }, X),
  }),
  rows('flatten flatten2', {
    inputs: one,
    attrs: { axis: attr.int().atLeast(0).default(1) },
    lower: ({ X, axis }, g) =>
      g.reshape(X, [g.shape(X).slice(0, axis), g.shape(X).slice(axis)].map(sizeFromShape)),
  }),
  rows('flatten_contiguous_range', {
    inputs: one,
    attrs: { start_axis: attr.int().default(1), stop_axis: attr.int().default(1) },
    lower({ X, start_axis, stop_axis }, g) {
      const shape = g.shape(X);
      const [start, stop] = [start_axis, stop_axis].map((axis) => resolveAxis(axis, shape.length || 1));
      return g.reshape(
        X,
        shape.toSpliced(start, stop + 1 - start, sizeFromShape(shape.slice(start, stop + 1))),
      );
    },
  }),
  rows('expand', {
    inputs: { ...one, ExpandTimes: 'values', expand_times_tensor: 'values' },
    attrs: { expand_times: list },
    lower: (args, g) => tiled(g, args.X, args.ExpandTimes ?? args.expand_times_tensor ?? args.expand_times),
  }),
  rows('tile', {
    inputs: { ...one, RepeatTimes: 'values', repeat_times_tensor: 'values' },
    attrs: { repeat_times: list },
    lower: (args, g) => tiled(g, args.X, args.RepeatTimes ?? args.repeat_times_tensor ?? args.repeat_times),
  }),
  rows('expand_v2', {
    inputs: { ...one, Shape: 'values', expand_shapes_tensor: 'values' },
    attrs: { shape: list },
    lower({ X, Shape, expand_shapes_tensor, shape }, g) {
      const sizes = Shape ?? expand_shapes_tensor ?? shape;
      const own = (size: number, axis: number): number | undefined =>
        size < 0 ? g.shape(X).at(axis - sizes.length) : size;
      return g.op('BroadcastTo', [X], { shape: sizes.map(own) });
    },
  }),
  rows('expand_as_v2', {
    inputs: { ...one, Y: 'optional' },
    attrs: { target_shape: list },
    lower: ({ X, Y, target_shape }, g) => g.op('BroadcastTo', [X], { shape: Y ? g.shape(Y) : target_shape }),
  }),
  rows('meshgrid', {
    inputs: { X: 'list' },
    lower({ X }, g) {
      const shape = X.map((x) => sizeFromShape(g.shape(x)));
      return X.map((x, axis) =>
        g.op('BroadcastTo', [g.reshape(x, ones(X.length).with(axis, -1))], { shape }),
      );
    },
  }),
].flat();
