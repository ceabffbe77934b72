import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { peek, type TensorInput, toTensor } from '../../tensor/make';
import type { Rank, ShapeMap } from '../../tensor/rank';
import { broadcastShapes, checkRank } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { checkBroadcastsTo, sumToShape } from '../broadcasting';
import { toIndices } from '../indices';
import { movesData } from '../lowering';
import { reshape } from '../views';

/** A tensor repeated along each axis. */
export const Tile = defineOp({
  name: 'Tile',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { reps: attr.ints().atLeast(0) },
  infer({ x: { shape, dtype } }, { reps }) {
    if (reps.length !== shape.length)
      fail(`reps must have a count for each axis of shape [${shape}], but is [${reps}]`);
    return { shape: shape.map((size, axis) => size * reps[axis]), dtype };
  },
  gradient: {
    x(dy, { x: { shape } }, { reps }): Tensor {
      const copies = reshape(
        dy,
        shape.flatMap((size, axis) => [reps[axis], size]),
      );
      return reshape(
        sumToShape(
          copies,
          shape.flatMap((size) => [1, size]),
        ),
        shape,
      );
    },
  },
  ...movesData('x'),
});

/**
 * Repeats a tensor `reps[i]` times along axis `i`.
 * @example tile([1, 2], [2]).print(); // [1, 2, 1, 2]
 */
export const tile = publicOp(
  'tile',
  <T extends Tensor>(x: TensorInput<T>, reps: readonly number[]): T =>
    Tile.call({ x: toTensor(x, 'x') }, { reps }) as T,
);

/** A tensor repeated to a shape that it broadcasts to. */
export const BroadcastTo = defineOp({
  name: 'BroadcastTo',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { shape: attr.ints() },
  infer({ x }, { shape }) {
    checkBroadcastsTo('x', x.shape, shape);
    return { shape, dtype: x.dtype };
  },
  gradient: { x: (dy, { x }) => sumToShape(dy, x.shape) },
  ...movesData('x'),
});

/**
 * Repeats a tensor along its axes of size 1, and along new leading axes, until it has the given shape.
 * @example broadcastTo([1, 2], [2, 2]).print(); // [[1, 2], [1, 2]]
 */
export const broadcastTo = publicOp(
  'broadcastTo',
  <R extends Rank>(x: TensorInput, shape: Readonly<ShapeMap[R]>): Tensor<R> =>
    BroadcastTo.call({ x: toTensor(x, 'x') }, { shape }) as Tensor<R>,
);

/** The shape that two shapes broadcast to. */
export const BroadcastArgs = defineOp({
  name: 'BroadcastArgs',
  inputs: { s0: slot.int, s1: slot.int },
  outputs: oneOutput,
  infer({ s0: { shape: a }, s1: { shape: b } }) {
    checkRank('s0', a, 1);
    checkRank('s1', b, 1);
    return { shape: [Math.max(a[0], b[0])], dtype: 'int32' };
  },
  check({ s0, s1 }) {
    broadcastShapes(Array.from(peek(s0) ?? []), Array.from(peek(s1) ?? []));
  },
  gradient: {},
});

/**
 * The shape that two shapes, given as int32 tensors, broadcast to.
 * @example broadcastArgs([2, 1], [3]).print(); // [2, 3]
 */
export const broadcastArgs = publicOp(
  'broadcastArgs',
  <R extends Rank>(s0: TensorInput, s1: TensorInput): Tensor<R> =>
    BroadcastArgs.call({ s0: toIndices(s0, 's0'), s1: toIndices(s1, 's1') }) as Tensor<R>,
);
