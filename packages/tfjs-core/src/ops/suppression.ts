// Non-max suppression by the conventions of TensorFlow.js, after core's checks.
import * as core from '@isotensor/core';
import type { Scalar, Tensor, Tensor1D, Tensor2D, TensorInput, TypedArray } from '@isotensor/core';
import { checkShape, getOpDefinition } from '@isotensor/core/backend';
import { afterReading, publicOp, toTensor } from '@isotensor/core/internal';
import { nonMaxSuppressionV4Impl, nonMaxSuppressionV5Impl } from '../helpers/kernel-impls';
import type { NonMaxSuppressionV4Attrs, NonMaxSuppressionV5Attrs } from '../kernels/attrs';

type KernelName = `NonMaxSuppressionV${3 | 4 | 5}`;
type Options = NonMaxSuppressionV4Attrs & NonMaxSuppressionV5Attrs;
type Inputs = { boxes: Tensor; scores: Tensor };

/** @param values those of the boxes and the scores, if they have been read already. */
export function suppress(
  name: KernelName,
  inputs: Inputs,
  given: Partial<Options>,
  values?: TypedArray[],
): Tensor | Tensor[] {
  const definition = getOpDefinition(name)!;
  const attrs = definition.resolveAttrs(given);
  definition.infer(inputs, attrs);
  definition.config.check?.(inputs, attrs);

  const { maxOutputSize, iouThreshold, scoreThreshold, ...rest } = attrs as unknown as Options;
  const [boxes, scores] = values ?? [inputs.boxes.dataSync(), inputs.scores.dataSync()];
  if (rest.padToMaxOutputSize) checkShape([maxOutputSize]);
  const shared = [boxes, scores, maxOutputSize, iouThreshold, scoreThreshold] as const;
  if (name === 'NonMaxSuppressionV4') {
    const { selectedIndices, validOutputs } = nonMaxSuppressionV4Impl(...shared, rest.padToMaxOutputSize);
    return [core.tensor1d(selectedIndices, 'int32'), core.scalar(validOutputs!, 'int32')];
  }
  const { selectedIndices, selectedScores } = nonMaxSuppressionV5Impl(...shared, rest.softNmsSigma ?? 0);
  const indices = core.tensor1d(selectedIndices, 'int32');
  return name === 'NonMaxSuppressionV3' ? indices : [indices, core.tensor1d(selectedScores!)];
}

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
