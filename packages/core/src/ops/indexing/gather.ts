import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { resolveAxis, sameShape, type Shape, sizeFromShape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { range } from '../creation';
import { checkIndices, toIndices } from '../indices';
import { movesData } from '../lowering';
import { broadcastTo, stack, transpose } from '../movement';
import { reshape } from '../views';
import { scatterND } from './scatter';

/** A gather of `count` of the `length` slices of [batch, outer, length, inner], for each of the batch. */
export interface Gathering {
  readonly batch: number;
  readonly outer: number;
  readonly length: number;
  readonly count: number;
  readonly inner: number;
  /** That of the result. */
  readonly shape: Shape;
}

export function gathering(x: Shape, indices: Shape, attrs: { axis: number; batchDims: number }): Gathering {
  const axis = resolveAxis(attrs.axis, x.length);
  const batchDims = attrs.batchDims < 0 ? attrs.batchDims + indices.length : attrs.batchDims;
  const most = Math.min(axis, indices.length);
  if (batchDims < 0 || batchDims > most) {
    fail(`batchDims must be in [0, ${most}] for this axis and these indices, but is ${attrs.batchDims}`);
  }
  const [batch, picks] = [indices.slice(0, batchDims), indices.slice(batchDims)];
  if (!sameShape(batch, x.slice(0, batchDims))) {
    fail(`x is [${x}] and indices is [${indices}], but their first ${batchDims} sizes must be the same`);
  }
  return {
    batch: sizeFromShape(batch),
    outer: sizeFromShape(x.slice(batchDims, axis)),
    length: x[axis],
    count: sizeFromShape(picks),
    inner: sizeFromShape(x.slice(axis + 1)),
    shape: x.toSpliced(axis, 1, ...picks),
  };
}

/** The gradient of a gather from `shape`: each slice of `dy` is added where it came from. */
export function ungather(dy: Tensor, shape: Shape, indices: Tensor, axis: number, batchDims: number): Tensor {
  const { batch, outer, length, count, inner } = gathering(shape, indices.shape, { axis, batchDims });
  const swapMiddle = (x: Tensor): Tensor => transpose(x, [0, 2, 1, 3]);
  const items = broadcastTo(reshape(range(0, batch, 1, 'int32'), [batch, 1]), [batch, count]);
  const targets = stack([items, reshape(indices, [batch, count])], 2);
  const slices = swapMiddle(reshape(dy, [batch, outer, count, inner]));
  return reshape(swapMiddle(scatterND(targets, slices, [batch, length, outer, inner])), shape);
}

/** The slices at some positions along an axis. */
export const GatherV2 = defineOp({
  name: 'GatherV2',
  inputs: { x: slot.any, indices: slot.int },
  outputs: oneOutput,
  attrs: { axis: attr.int().default(0), batchDims: attr.int().default(0) },
  infer: ({ x, indices }, attrs) => ({
    shape: gathering(x.shape, indices.shape, attrs).shape,
    dtype: x.dtype,
  }),
  check: ({ x, indices }, { axis }) => checkIndices('indices', indices, [x.shape[resolveAxis(axis, x.rank)]]),
  gradient: {
    x: (dy, { x, indices }, { axis, batchDims }) => ungather(dy, x.shape, indices, axis, batchDims),
  },
  ...movesData('x'),
});

/**
 * The slices of `x` at `indices` along an axis, which the axes of `indices` replace. The first `batchDims` axes
 * of both are a batch, each item of which has its own indices.
 * @example gather([10, 20, 30], [2, 0, 2]).print(); // [30, 10, 30]
 */
export const gather = publicOp(
  'gather',
  <T extends Tensor>(x: TensorInput<T>, indices: TensorInput, axis?: number, batchDims?: number): T =>
    GatherV2.call({ x: toTensor(x, 'x'), indices: toIndices(indices) }, { axis, batchDims }) as T,
);

/** The elements or slices at some coordinates. */
export const GatherNd = defineOp({
  name: 'GatherNd',
  inputs: { params: slot.any, indices: slot.int },
  outputs: oneOutput,
  infer({ params: { shape, dtype }, indices }) {
    const depth = indices.shape.at(-1);
    if (depth === undefined || shape.length === 0) fail('neither x nor indices may be a scalar');
    if (depth > shape.length) fail(`coordinates of ${depth} numbers are too long for shape [${shape}]`);
    return { shape: [...indices.shape.slice(0, -1), ...shape.slice(depth)], dtype };
  },
  check: ({ params, indices }) =>
    checkIndices('indices', indices, params.shape.slice(0, indices.shape.at(-1))),
  gradient: {
    // The leading axis keeps a lone coordinate from being taken for positions on the first axis.
    params: (dy, { params, indices }): Tensor =>
      scatterND(reshape(indices, [1, ...indices.shape]), reshape(dy, [1, ...dy.shape]), params.shape),
  },
  ...movesData('params'),
});

/**
 * Reads `x` at the coordinates that lie along the last axis of `indices`. Coordinates shorter than the rank of
 * `x` give slices.
 * @example gatherND([[1, 2], [3, 4]], [[1, 0], [0, 1]]).print(); // [3, 2]
 */
export const gatherND = publicOp('gatherND', (x: TensorInput, indices: TensorInput): Tensor =>
  GatherNd.call({ params: toTensor(x, 'x'), indices: toIndices(indices) }),
);
