import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { slot } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import { fromValues, type TensorInput, toTensor } from '../../tensor/make';
import type { Scalar, Tensor, Tensor1D, Tensor2D } from '../../tensor/tensor';
import { afterReading } from '../after-reading';
import { checkBoxes } from './checks';

const isCount = (value: unknown): boolean => Number.isInteger(value) || value === Infinity;

const attrs = {
  maxOutputSize: attr.custom<number>('a whole number', isCount).atLeast(0),
  iouThreshold: attr.float().atLeast(0).atMost(1).default(0.5),
  scoreThreshold: attr.float().default(-Infinity),
};

const shared = {
  inputs: { boxes: slot.float, scores: slot.float },
  check: ({ boxes, scores }: { boxes: Tensor; scores: Tensor }): void =>
    void checkBoxes(boxes, 'scores', scores),
};

export const NonMaxSuppressionV3 = defineOp({
  ...shared,
  name: 'NonMaxSuppressionV3',
  outputs: { selectedIndices: {} },
  attrs,
  gradient: {},
});

export const NonMaxSuppressionV4 = defineOp({
  ...shared,
  name: 'NonMaxSuppressionV4',
  outputs: { selectedIndices: {}, validOutputs: {} },
  attrs: { ...attrs, padToMaxOutputSize: attr.bool().default(false) },
  gradient: {},
});

export const NonMaxSuppressionV5 = defineOp({
  ...shared,
  name: 'NonMaxSuppressionV5',
  outputs: { selectedIndices: {}, selectedScores: {} },
  attrs: { ...attrs, softNmsSigma: attr.float().atLeast(0).default(0) },
});

type Boxes = TensorInput<Tensor2D>;
type Scores = TensorInput<Tensor1D>;

function inputsOf(boxes: Boxes, scores: Scores): { boxes: Tensor; scores: Tensor } {
  return { boxes: toTensor(boxes, 'boxes', 'float32'), scores: toTensor(scores, 'scores', 'float32') };
}

/**
 * The indices of the best boxes, best first. A box [y1, x1, y2, x2] is left out if its score is not above
 * `scoreThreshold`, or if its intersection over union with a chosen box is above `iouThreshold`. Of equal
 * scores the first wins.
 * @example image.nonMaxSuppression([[0, 0, 2, 2], [0, 0, 2, 3], [5, 5, 6, 6]], [0.5, 0.9, 0.7], 10).print(); // [1, 2]
 */
export const nonMaxSuppression = publicOp(
  'nonMaxSuppression',
  (
    boxes: Boxes,
    scores: Scores,
    maxOutputSize: number,
    iouThreshold?: number,
    scoreThreshold?: number,
  ): Tensor1D =>
    NonMaxSuppressionV3.call(inputsOf(boxes, scores), {
      maxOutputSize,
      iouThreshold,
      scoreThreshold,
    }) as Tensor1D,
);

/**
 * As `nonMaxSuppression`, but can pad the indices with zeros. `validOutputs` counts those that were chosen.
 * @example image.nonMaxSuppressionPadded([[0, 0, 1, 1]], [1], 3, 0.5, 0, true).selectedIndices.print(); // [0, 0, 0]
 */
export const nonMaxSuppressionPadded = publicOp(
  'nonMaxSuppressionPadded',
  (
    boxes: Boxes,
    scores: Scores,
    maxOutputSize: number,
    iouThreshold?: number,
    scoreThreshold?: number,
    padToMaxOutputSize?: boolean,
  ): { selectedIndices: Tensor1D; validOutputs: Scalar } => {
    const options = { maxOutputSize, iouThreshold, scoreThreshold, padToMaxOutputSize };
    const [indices, count] = NonMaxSuppressionV4.call(inputsOf(boxes, scores), options);
    return { selectedIndices: indices as Tensor1D, validOutputs: count as Scalar };
  },
);

/**
 * As `nonMaxSuppression`, with the scores. If `softNmsSigma` is above 0, `iouThreshold` plays no part: each chosen
 * box instead multiplies the other scores by `exp(-iou² / (2 * softNmsSigma))`.
 * @example
 * const boxes = [[0, 0, 1, 1], [0, 0, 1, 2]];
 * image.nonMaxSuppressionWithScore(boxes, [1, 0.5], 2, 1, 0, 0.5).selectedScores.print(); // [1, 0.3894]
 */
export const nonMaxSuppressionWithScore = publicOp(
  'nonMaxSuppressionWithScore',
  (
    boxes: Boxes,
    scores: Scores,
    maxOutputSize: number,
    iouThreshold?: number,
    scoreThreshold?: number,
    softNmsSigma?: number,
  ): { selectedIndices: Tensor1D; selectedScores: Tensor1D } => {
    const options = { maxOutputSize, iouThreshold, scoreThreshold, softNmsSigma };
    const outputs = NonMaxSuppressionV5.call(inputsOf(boxes, scores), options) as Tensor1D[];
    return { selectedIndices: outputs[0], selectedScores: outputs[1] };
  },
);

/** Waits for the inputs, and runs `op` on copies that the host holds, so that its kernel never blocks. */
function awaiting<Rest extends unknown[], Result>(
  op: (boxes: Boxes, scores: Scores, ...rest: Rest) => Result,
): (boxes: Boxes, scores: Scores, ...rest: Rest) => Promise<Result> {
  return (boxes, scores, ...rest) =>
    afterReading(
      `${op.name}Async`,
      () => {
        const read = Object.values(inputsOf(boxes, scores));
        for (const { dtype } of read) attr.oneOf(['float32']).check('the dtype of boxes and scores', dtype);
        return { read };
      },
      (values, tensors) => {
        const copy = (i: number): Tensor => fromValues(values[i], tensors[i].shape, 'float32');
        return op(copy(0) as Tensor2D, copy(1) as Tensor1D, ...rest);
      },
    );
}

/**
 * As `nonMaxSuppression`, but does not block while a GPU finishes the inputs.
 * @example (await image.nonMaxSuppressionAsync([[0, 0, 1, 1]], [1], 10)).print(); // [0]
 */
export const nonMaxSuppressionAsync = awaiting(nonMaxSuppression);

/**
 * As `nonMaxSuppressionPadded`, but does not block while a GPU finishes the inputs.
 * @example (await image.nonMaxSuppressionPaddedAsync([[0, 0, 1, 1]], [1], 10)).validOutputs.print(); // 1
 */
export const nonMaxSuppressionPaddedAsync = awaiting(nonMaxSuppressionPadded);

/**
 * As `nonMaxSuppressionWithScore`, but does not block while a GPU finishes the inputs.
 * @example (await image.nonMaxSuppressionWithScoreAsync([[0, 0, 1, 1]], [1], 10)).selectedScores.print(); // [1]
 */
export const nonMaxSuppressionWithScoreAsync = awaiting(nonMaxSuppressionWithScore);
