import type { Scalar, Tensor1D, Tensor2D, TensorInput, TypedArray } from '@isotensor/core';
import { afterReading, publicOp, toTensor } from '@isotensor/core/internal';
import { type Inputs, type KernelName, type Options, suppress } from '../kernels/suppression';

type Arguments<Last extends unknown[]> = [
  boxes: TensorInput<Tensor2D>,
  scores: TensorInput<Tensor1D>,
  maxOutputSize: number,
  iouThreshold?: number,
  scoreThreshold?: number,
  ...Last,
];

/** An op, and its twin that does not block while a GPU is read. */
function twins<Last extends unknown[], Result>(
  opName: string,
  name: KernelName,
  lastOption: keyof Options | undefined,
  present: (outputs: never) => Result,
): [(...args: Arguments<Last>) => Result, (...args: Arguments<Last>) => Promise<Result>] {
  const inputsOf = ([boxes, scores]: Arguments<Last>): Inputs => ({
    boxes: toTensor(boxes, 'boxes', 'float32'),
    scores: toTensor(scores, 'scores', 'float32'),
  });
  const run = (inputs: Inputs, args: Arguments<Last>, values?: TypedArray[]): Result => {
    const [, , wanted, iouThreshold, scoreThreshold, last] = args;
    // Padding, too, stops at the number of boxes.
    const maxOutputSize = wanted > inputs.scores.size ? inputs.scores.size : wanted;
    const options = {
      maxOutputSize,
      iouThreshold,
      scoreThreshold,
      ...(lastOption && { [lastOption]: last }),
    };
    return present(suppress(name, inputs, options, values) as never);
  };
  return [
    publicOp(opName, (...args: Arguments<Last>) => run(inputsOf(args), args)),
    (...args) =>
      afterReading(
        `${opName}Async`,
        () => ({ read: Object.values(inputsOf(args)) }),
        (values, [boxes, scores]) => run({ boxes, scores }, args, values as TypedArray[]),
      ),
  ];
}

export const [nonMaxSuppression, nonMaxSuppressionAsync] = twins<[], Tensor1D>(
  'nonMaxSuppression',
  'NonMaxSuppressionV3',
  undefined,
  (indices: Tensor1D) => indices,
);

export const [nonMaxSuppressionPadded, nonMaxSuppressionPaddedAsync] = twins<
  [padToMaxOutputSize?: boolean],
  { selectedIndices: Tensor1D; validOutputs: Scalar }
>(
  'nonMaxSuppressionPadded',
  'NonMaxSuppressionV4',
  'padToMaxOutputSize',
  ([selectedIndices, validOutputs]: [Tensor1D, Scalar]) => ({ selectedIndices, validOutputs }),
);

export const [nonMaxSuppressionWithScore, nonMaxSuppressionWithScoreAsync] = twins<
  [softNmsSigma?: number],
  { selectedIndices: Tensor1D; selectedScores: Tensor1D }
>(
  'nonMaxSuppressionWithScore',
  'NonMaxSuppressionV5',
  'softNmsSigma',
  ([selectedIndices, selectedScores]: Tensor1D[]) => ({ selectedIndices, selectedScores }),
);
