import type { Tensor } from '@isotensor/core';
import {
  alignedShape,
  applyEpilogue,
  type EpilogueAttrs,
  type EpilogueInputs,
} from '@isotensor/core/internal';
import type { Float, Int } from '../../language';
import { activate } from '../../math';
import { type Param, param, type View, viewOf } from '../../portable';
import type { Activation, Epilogue } from '../../schedules';

export const NO_EPILOGUE: Epilogue = { activation: 'linear' };

const perChannel = param.optional(param.floatTensor);
const activationParam = param.constant<Activation>();
const flat = (x: Tensor | undefined): View | undefined => x && viewOf(x, [x.size]);

/** Inside a kernel, an epilogue is the function that finishes a sum of a given channel. */
export const epilogueParam: Param<Epilogue, (sum: Float, channel: Int) => Float> = {
  pass(launch, { bias, slopes, activation, alpha = 0 }) {
    perChannel.pass(launch, flat(bias));
    perChannel.pass(launch, flat(slopes));
    activationParam.pass(launch, activation);
    param.float.pass(launch, alpha);
  },
  receive(signature, given) {
    const bias = perChannel.receive(signature, flat(given.bias));
    const slopes = perChannel.receive(signature, flat(given.slopes));
    const alpha = signature.float();
    return (sum, channel) =>
      activate(given.activation, bias ? sum.add(bias.at(channel)) : sum, slopes?.at(channel) ?? alpha);
  },
};

function isPerChannel(x: Tensor | undefined, channels: number, channelsFirst: boolean): boolean {
  if (!x) return true;
  return (
    x.size === channels && (alignedShape(x, channelsFirst).at(channelsFirst ? -3 : -1) ?? 1) === channels
  );
}

/** Solves a fused op. What has one number for each channel goes into `solve`, and the rest comes after it. */
export function withEpilogue(
  inputs: EpilogueInputs,
  attrs: EpilogueAttrs,
  channels: number,
  channelsFirst: boolean,
  solve: (epilogue: Epilogue) => Tensor,
): Tensor {
  const { bias } = inputs;
  const { activation, leakyreluAlpha: alpha } = attrs;
  const slopes = activation === 'prelu' ? inputs.preluActivationWeights : undefined;
  if (!isPerChannel(bias, channels, channelsFirst)) {
    return applyEpilogue(solve(NO_EPILOGUE), inputs, attrs, channelsFirst);
  }
  if (isPerChannel(slopes, channels, channelsFirst)) return solve({ bias, activation, alpha, slopes });
  const sums = solve({ bias, activation: 'linear' });
  return applyEpilogue(sums, { preluActivationWeights: slopes }, attrs, channelsFirst);
}
