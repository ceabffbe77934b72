import * as tf from '@isotensor/core';
import { ALL_DTYPES, axesOf, broadcastShape, array, exact, filled, NdArray, spec } from '../../authoring';
import type { Spec } from '../../authoring';
import { withFixedRanks } from './ranks';

function transpose(x: NdArray, perm = axesOf(null, x.rank).reverse(), conjugate = false): NdArray {
  const inverse = perm.map((_, axis) => perm.indexOf(axis));
  const y = x.rearrange(
    perm.map((axis) => x.shape[axis]),
    (index) => inverse.map((axis) => index[axis]),
  );
  return conjugate && y.imag
    ? new NdArray(
        y.shape,
        y.dtype,
        y.values,
        y.imag.map((part) => -part),
      )
    : y;
}

export const reorderSpecs: Spec[] = [
  spec('transpose', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const x = draw.tensor();
      return [x, draw.optional(draw.permutation(x.rank)), draw.optional(draw.bool())];
    },
    reference: transpose,
    accuracy: exact,
    refuses: {
      'too few axes': [filled([2, 3]), [0]],
      'an axis twice': [filled([2, 2]), [1, 1]],
      'an axis out of range': [filled([2, 3]), [0, 2]],
    },
    effort: 2,
  }),
  ...withFixedRanks('reverse', (op, shape) =>
    spec(op, {
      dtypes: ALL_DTYPES,
      args: (draw) => {
        const x = draw.tensor(shape(draw));
        return [x, draw.axes(x.rank)];
      },
      reference: (x, axis) => {
        const flips = x.shape.map((_, each) => axesOf(axis, x.rank).includes(each));
        return x.rearrange(x.shape, (index) =>
          index.map((i, each) => (flips[each] ? x.shape[each] - 1 - i : i)),
        );
      },
      accuracy: exact,
      refuses: { 'an axis out of range': [filled([2]), 1], 'a fractional axis': [filled([2, 2]), [0.5]] },
    }),
  ),
  spec('tile', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const x = draw.tensor(draw.shape({ budget: draw.budget / 4 }));
      const reps = x.shape.map(() => 1);
      const repeated = draw.permutation(x.rank).slice(0, draw.int(0, 3));
      draw.sizes(repeated.length, { budget: 6 }).forEach((count, i) => (reps[repeated[i]] = count));
      return [x, reps];
    },
    reference: (x, reps) =>
      x.rearrange(
        x.shape.map((n, axis) => n * reps[axis]),
        (index) => index.map((i, axis) => i % x.shape[axis]),
      ),
    accuracy: exact,
    examples: [[array([[[[[[[[1, 2]]]]]]]]), [2, 2, 2, 2, 2, 2, 2, 2]]],
    refuses: {
      'too few repeats': [filled([2, 2]), [2]],
      'a negative count': [filled([2]), [-1]],
      'an impossible size': [filled([2, 2]), [2 ** 20, 2 ** 20]],
    },
  }),
  spec('broadcastTo', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const shape = draw.shape();
      return [draw.tensor(draw.broadcastable(shape)), shape];
    },
    reference: (x, shape) => x.broadcastTo(shape),
    accuracy: exact,
    refuses: {
      'a size that is not 1': [filled([2]), [4]],
      'a lower rank': [filled([1, 2]), [2]],
      'a fractional size': [filled([1]), [1.5]],
    },
  }),
  spec('broadcastArgs', {
    dtypes: ['int32'],
    args: (draw) => {
      const [a, b] = draw.broadcastShapes(2);
      return [array(a, 'int32'), array(b, 'int32')];
    },
    reference: (a, b) => array(broadcastShape([...a.values], [...b.values]), 'int32'),
    accuracy: exact,
    refuses: {
      'shapes that do not broadcast': [array([2], 'int32'), array([3], 'int32')],
      'a matrix': [filled([1, 1], 'int32'), filled([1], 'int32')],
    },
    unseen: { 'shapes that do not broadcast': 'anything' },
    refusesDtypes: [],
    effort: 0.5,
  }),
  spec('expandDims', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const x = draw.tensor(draw.shape({ maxRank: 7 }));
      return [x, draw.optional(draw.axis(x.rank + 1))];
    },
    reference: (x, axis = 0) => x.reshape(x.shape.toSpliced(axesOf(axis, x.rank + 1)[0], 0, 1)),
    accuracy: exact,
    refuses: { 'an axis too high': [filled([2]), 2], 'an axis too low': [filled([2]), -3] },
    effort: 0.5,
  }),
  spec('squeeze', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const shape = draw.shape().map((length) => (draw.bool(0.4) ? 1 : length));
      const axes = shape.flatMap((length, axis) =>
        length === 1 && draw.bool() ? [axis - draw.pick(0, shape.length)] : [],
      );
      return [draw.tensor(shape), draw.optional(axes)];
    },
    reference: (x, axes?: readonly number[]) =>
      x.reshape(
        x.shape.filter((length, axis) =>
          axes?.length ? !axesOf(axes, x.rank).includes(axis) : length !== 1,
        ),
      ),
    accuracy: exact,
    refuses: { 'an axis that is not 1': [filled([1, 2]), [1]], 'an axis out of range': [filled([1]), [1]] },
    effort: 0.5,
  }),
  spec('ensureShape', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const x = draw.tensor();
      return [x, x.shape.map((length) => (draw.bool(0.3) ? null : length))];
    },
    // The op gives back its argument, and the suite disposes results.
    call: (x, shape) => tf.clone(tf.ensureShape(x, shape)),
    reference: (x) => x,
    accuracy: exact,
    refuses: { 'another size': [filled([2, 3]), [null, 2]], 'another rank': [filled([2]), [2, null]] },
    effort: 0.25,
  }),
];
