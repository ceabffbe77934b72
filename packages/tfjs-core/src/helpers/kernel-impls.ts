// The `kernel_impls` namespace: kernels on plain arrays.
import { tensor2d, type Tensor2D, type TypedArray } from '@isotensor/core';
import { computeStrides, indexToLoc } from './shapes';

interface Selection {
  selectedIndices: number[];
  selectedScores?: number[];
  validOutputs?: number;
}

/** The common area of two boxes, as a share of the area that they cover. Their corners are in any order. */
function overlap(boxes: TypedArray, first: number, second: number): number {
  let [common, firstArea, secondArea] = [1, 1, 1];
  for (let axis = 0; axis < 2; axis++) {
    const a0 = boxes[4 * first + axis];
    const a1 = boxes[4 * first + axis + 2];
    const b0 = boxes[4 * second + axis];
    const b1 = boxes[4 * second + axis + 2];
    const start = Math.max(Math.min(a0, a1), Math.min(b0, b1));
    common *= Math.max(0, Math.min(Math.max(a0, a1), Math.max(b0, b1)) - start);
    firstArea *= Math.abs(a1 - a0);
    secondArea *= Math.abs(b1 - b0);
  }
  return common > 0 ? common / (firstArea + secondArea - common) : 0;
}

interface Candidate {
  readonly index: number;
  score: number;
  /** How many of the selected boxes its score has been lowered for. */
  compared: number;
}

/** The best comes last. Of equals, the first box is the better. */
const byMerit = (a: Candidate, b: Candidate): number => a.score - b.score || b.index - a.index;

/**
 * Soft non-max suppression. Unlike core's, it drops a box whose overlap equals the threshold, and it applies
 * the threshold when `softNmsSigma` is given too.
 */
export function nonMaxSuppressionV5Impl(
  boxes: TypedArray,
  scores: TypedArray,
  maxOutputSize: number,
  iouThreshold: number,
  scoreThreshold: number,
  softNmsSigma: number,
): Selection & { selectedScores: number[] } {
  const queue: Candidate[] = [];
  scores.forEach((score, index) => score > scoreThreshold && queue.push({ index, score, compared: 0 }));
  queue.sort(byMerit);
  const selectedIndices: number[] = [];
  const selectedScores: number[] = [];
  for (let best = queue.pop(); best && selectedIndices.length < maxOutputSize; best = queue.pop()) {
    const before = best.score;
    for (; best.compared < selectedIndices.length && best.score > scoreThreshold; best.compared++) {
      const share = overlap(boxes, best.index, selectedIndices[best.compared]);
      if (share >= iouThreshold) best.score = NaN;
      else if (softNmsSigma > 0) best.score *= Math.exp((-share * share) / (2 * softNmsSigma));
    }
    if (best.score === before) {
      selectedIndices.push(best.index);
      selectedScores.push(before);
    } else if (best.score > scoreThreshold) {
      queue.splice(queue.findLastIndex((other) => byMerit(other, best) < 0) + 1, 0, best);
    }
  }
  return { selectedIndices, selectedScores };
}

export function nonMaxSuppressionV3Impl(
  boxes: TypedArray,
  scores: TypedArray,
  maxOutputSize: number,
  iouThreshold: number,
  scoreThreshold: number,
): Selection {
  const selection = nonMaxSuppressionV5Impl(boxes, scores, maxOutputSize, iouThreshold, scoreThreshold, 0);
  return { selectedIndices: selection.selectedIndices };
}

export function nonMaxSuppressionV4Impl(
  boxes: TypedArray,
  scores: TypedArray,
  maxOutputSize: number,
  iouThreshold: number,
  scoreThreshold: number,
  padToMaxOutputSize: boolean,
): Selection & { validOutputs: number } {
  const { selectedIndices } = nonMaxSuppressionV3Impl(
    boxes,
    scores,
    maxOutputSize,
    iouThreshold,
    scoreThreshold,
  );
  const validOutputs = selectedIndices.length;
  while (padToMaxOutputSize && selectedIndices.length < maxOutputSize) selectedIndices.push(0);
  return { selectedIndices, validOutputs };
}

/** The coordinates of the true elements, one row each. */
export function whereImpl(shape: number[], values: TypedArray): Tensor2D {
  const strides = computeStrides(shape);
  const rows: number[][] = [];
  values.forEach((value, i) => value && rows.push(indexToLoc(i, shape.length, strides)));
  return tensor2d(Int32Array.from(rows.flat()), [rows.length, shape.length], 'int32');
}
