// Non-max suppression by the conventions of TensorFlow.js, after core's checks.
import * as core from '@isotensor/core';
import type { Tensor, TypedArray } from '@isotensor/core';
import { getOpDefinition, type OpDefinition } from '@isotensor/core/backend';
import { checkShape } from '@isotensor/core/internal';
import { nonMaxSuppressionV4Impl, nonMaxSuppressionV5Impl } from '../helpers/kernel-impls';
import type { NonMaxSuppressionV4Attrs, NonMaxSuppressionV5Attrs } from './attrs';

export type KernelName = `NonMaxSuppressionV${3 | 4 | 5}`;
export type Options = NonMaxSuppressionV4Attrs & NonMaxSuppressionV5Attrs;
export type Inputs = { boxes: Tensor; scores: Tensor };

/** @param values those of the boxes and the scores, if they have been read already. */
export function suppress(
  name: KernelName,
  inputs: Inputs,
  given: Partial<Options>,
  values?: TypedArray[],
): Tensor | Tensor[] {
  const definition = getOpDefinition(name) as OpDefinition;
  const attrs = definition.resolveAttrs(given);
  definition.infer(inputs, attrs);
  definition.config.check?.(inputs, attrs);

  const { maxOutputSize, iouThreshold, scoreThreshold, ...rest } = attrs as unknown as Options;
  const [boxes, scores] = values ?? [inputs.boxes.dataSync(), inputs.scores.dataSync()];
  if (rest.padToMaxOutputSize) checkShape([maxOutputSize]);
  const shared = [boxes, scores, maxOutputSize, iouThreshold, scoreThreshold] as const;
  if (name === 'NonMaxSuppressionV4') {
    const { selectedIndices, validOutputs } = nonMaxSuppressionV4Impl(...shared, rest.padToMaxOutputSize);
    return [core.tensor1d(selectedIndices, 'int32'), core.scalar(validOutputs, 'int32')];
  }
  const { selectedIndices, selectedScores } = nonMaxSuppressionV5Impl(...shared, rest.softNmsSigma ?? 0);
  const indices = core.tensor1d(selectedIndices, 'int32');
  return name === 'NonMaxSuppressionV3' ? indices : [indices, core.tensor1d(selectedScores)];
}
