import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot, taking } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Rank } from '../../tensor/rank';
import { checkRank, checkShapeLike, sameShape } from '../../tensor/shape';
import type { Tensor, Tensor1D, Tensor2D, TensorSpec } from '../../tensor/tensor';
import { ones, scalar, zeros } from '../creation';
import { withDataType } from '../data-types';
import { add, maximum, minimum } from '../elementwise';
import { checkIndices, toIndices } from '../indices';
import { perPlane } from '../lowering';
import { pad, stack } from '../movement';
import { reshape } from '../views';
import { gather } from './gather';
import { scatterND } from './scatter';

/** The sums of the slices that share an id. */
export const UnsortedSegmentSum = defineOp({
  name: 'UnsortedSegmentSum',
  inputs: { x: slot.numeric, segmentIds: slot.int },
  outputs: oneOutput,
  attrs: { numSegments: attr.int().atLeast(0) },
  infer({ x, segmentIds: { shape } }, { numSegments }) {
    if (!sameShape(x.shape.slice(0, shape.length), shape)) {
      fail(`the shape of x, [${x.shape}], must start with that of segmentIds, [${shape}]`);
    }
    return { shape: [numSegments, ...x.shape.slice(shape.length)], dtype: x.dtype };
  },
  check: ({ segmentIds }, { numSegments }) =>
    checkIndices('segmentIds', segmentIds, [numSegments], -Infinity),
  gradient: {
    // Negative ids read a slice of zeros, put in front for them.
    x: (dy, { segmentIds }): Tensor =>
      gather(
        pad(
          dy,
          dy.shape.map((_, axis) => [Number(axis === 0), 0]),
        ),
        maximum(add(segmentIds, scalar(1, 'int32')), scalar(0, 'int32')),
      ),
  },
  complex: perPlane('x'),
});

/**
 * Slice `i` of the result is the sum of the slices of `x` whose id is `i`. Those with a negative id are left out.
 * @example unsortedSegmentSum([1, 2, 3, 4], [1, 0, 1, -1], 2).print(); // [2, 4]
 */
export const unsortedSegmentSum = publicOp(
  'unsortedSegmentSum',
  <T extends Tensor>(x: TensorInput<T>, segmentIds: TensorInput, numSegments: number): T =>
    UnsortedSegmentSum.call(
      { x: toTensor(x, 'x'), segmentIds: toIndices(segmentIds, 'segmentIds') },
      { numSegments },
    ) as T,
);

const counted = { x: slot.int, weights: taking('float32', 'int32') };
const binCount = attr.int().atLeast(0);

function checkWeights(x: TensorSpec, { shape }: TensorSpec): void {
  if (!shape.includes(0)) checkShapeLike('weights', shape, 'x', x.shape);
}

/** How often each number occurs in each row. */
export const DenseBincount = defineOp({
  name: 'DenseBincount',
  inputs: counted,
  outputs: oneOutput,
  attrs: { size: binCount, binaryOutput: attr.bool().default(false) },
  infer({ x, weights }, { size }) {
    checkRank('x', x.shape, 1, 2);
    checkWeights(x, weights);
    return { shape: x.shape.with(-1, size), dtype: weights.dtype };
  },
  check: ({ x }) => checkIndices('x', x, [Infinity]),
  gradient: {
    weights(dy, { x, weights }, { size, binaryOutput }): Tensor {
      if (binaryOutput || weights.size === 0) return zeros(weights.shape);
      // Numbers that are too large read a zero, put behind for them.
      const bins = pad(
        dy,
        dy.shape.map((_, axis) => [0, Number(axis === dy.rank - 1)]),
      );
      return gather(bins, minimum(x, scalar(size, 'int32')), -1, x.rank - 1);
    },
  },
});

/**
 * As `bincount`, for a vector or for each row of a matrix. With `binaryOutput`, a bin that any number falls
 * into is 1.
 * @example denseBincount([[0, 0], [1, 2]], [], 3).print(); // [[2, 0, 0], [0, 1, 1]]
 */
export const denseBincount = publicOp(
  'denseBincount',
  <T extends Tensor1D | Tensor2D>(
    x: TensorInput<T>,
    weights: TensorInput<T>,
    size: number,
    binaryOutput?: boolean,
  ): T =>
    DenseBincount.call(
      { x: toIndices(x, 'x'), weights: toTensor(weights, 'weights') },
      { size, binaryOutput },
    ) as T,
);

/** How often each number occurs. */
const Bincount = defineOp({
  name: 'Bincount',
  inputs: counted,
  outputs: oneOutput,
  attrs: { size: binCount },
  infer({ x, weights }, { size }) {
    checkWeights(x, weights);
    return { shape: [size], dtype: weights.dtype };
  },
  decompose: ({ x, weights }, { size }): Tensor =>
    DenseBincount.call({ x: reshape(x, [x.size]), weights: reshape(weights, [weights.size]) }, { size }),
});

/**
 * Counts how often each number below `size` occurs in `x`, or sums their `weights` unless those are empty.
 * The result has the dtype of `weights`.
 * @example bincount([1, 1, 2, 9], [], 3).print(); // [0, 2, 1]
 */
export const bincount = publicOp(
  'bincount',
  <T extends Tensor1D>(x: TensorInput<T>, weights: TensorInput<T>, size: number): T =>
    Bincount.call({ x: toIndices(x, 'x'), weights: toTensor(weights, 'weights') }, { size }) as T,
);

/**
 * An int32 matrix that counts, at `[i, j]`, the examples of class `i` that were predicted to be of class `j`.
 * @example math.confusionMatrix([0, 1, 1], [0, 0, 1], 2).print(); // [[1, 0], [1, 1]]
 */
export const confusionMatrix = publicOp(
  'confusionMatrix',
  (labels: TensorInput<Tensor1D>, predictions: TensorInput<Tensor1D>, numClasses: number): Tensor2D => {
    const classes = [toIndices(labels, 'labels'), toIndices(predictions, 'predictions')];
    const [{ shape }, predicted] = classes;
    checkShapeLike('predictions', predicted.shape, 'labels', checkRank('labels', shape, 1));
    attr.int().atLeast(1).check('numClasses', numClasses);
    const columns = classes.map((x) => withDataType(x, 'int32'));
    // Before they are stacked, since the result of that is on the device alone.
    for (const column of columns) checkIndices('labels and predictions', column, [numClasses]);
    const cells = stack(columns, 1);
    return scatterND<Rank.R2>(cells, ones(shape, 'int32'), [numClasses, numClasses]);
  },
);
