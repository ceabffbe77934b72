import type { Tensor } from '@isotensor/core';
import {
  alignedShape,
  applyEpilogue,
  type EpilogueAttrs,
  type EpilogueInputs,
} from '@isotensor/core/internal';
import { currentDevice } from '../../device';
import type { Float, Int } from '../../language';
import { activate } from '../../math';
import { type Param, param, portable, type View, viewOf } from '../../portable';
import { type Activation, type Epilogue, scheduled, type Schedules, type Solver } from '../../schedules';
import { chainOf } from '../elementwise/chain';

export const NO_EPILOGUE: Epilogue = { activation: 'linear' };

const perChannel = param.optional(param.floatTensor);
const activationParam = param.constant<Activation>();
const flat = (x: Tensor | undefined): View | undefined => x && viewOf(x, [x.size]);

/** All of an epilogue before its activation. */
export function biased(sum: Float, scale?: Float, bias?: Float, residual?: Float): Float {
  const x = !bias ? sum : scale ? sum.mulAdd(scale, bias) : sum.add(bias);
  return residual ? x.add(residual) : x;
}

/** Inside a kernel, an epilogue is the function that finishes a sum of a given channel. */
export const epilogueParam: Param<Epilogue, (sum: Float, channel: Int, residual?: Float) => Float> = {
  pass(launch, { bias, scale, slopes, activation, numbers = [] }) {
    perChannel.pass(launch, flat(bias));
    perChannel.pass(launch, flat(scale));
    perChannel.pass(launch, flat(slopes));
    activationParam.pass(launch, activation);
    param.floats.pass(launch, numbers);
  },
  receive(signature, given) {
    const [bias, scale, slopes] = [given.bias, given.scale, given.slopes].map((x) =>
      perChannel.receive(signature, flat(x)),
    );
    const numbers = param.floats.receive(signature, given.numbers ?? []);
    return (sum, channel, residual) =>
      activate(
        given.activation,
        biased(sum, scale?.at(channel), bias?.at(channel), residual),
        ...(slopes ? [slopes.at(channel)] : numbers),
      );
  },
};

const addResidual = portable(
  'addResidual',
  { sums: param.floatTensor, residual: param.floatTensor, epilogue: epilogueParam },
  ({ sums, residual, epilogue }, { at }) => epilogue(sums.at(...at), at[at.length - 1], residual.at(...at)),
);

/** As `scheduled`, for a sum of products. A residual that the schedule does not take is added after it. */
export function scheduledProduct<K extends 'matMul' | 'conv2d' | 'depthwiseConv2d'>(
  name: K,
  portableSolution: Solver<K>,
): Solver<K> {
  const solve = scheduled(name, portableSolution);
  return (problem, output) => {
    if (!problem.epilogue.residual) return solve(problem, output);
    const { bias, scale, residual, ...rest } = problem.epilogue;
    const { schedules, takesResidual } = currentDevice();
    const schedule: Schedules[K] | undefined = schedules?.[name];
    const whole =
      takesResidual?.includes(name) && residual.size > 0 ? schedule?.(problem, output) : undefined;
    if (whole) return whole;
    const sums = solve({ ...problem, epilogue: { bias, scale, activation: 'linear' } }, output);
    const channels = rest.slopes?.size;
    const grid = channels ? [sums.size / channels, channels] : [sums.size];
    const args = { sums: viewOf(sums, grid), residual: viewOf(residual, grid), epilogue: rest };
    return addResidual(output, args, grid);
  };
}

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
  const { bias, scale, residual } = inputs;
  const { chain: activation, numbers } = attrs.links
    ? chainOf(attrs.links)
    : { chain: attrs.activation, numbers: attrs.activation === 'leakyrelu' ? [attrs.leakyreluAlpha] : [] };
  const slopes = activation === 'prelu' ? inputs.preluActivationWeights : undefined;
  const fits = [bias, scale].every((x) => isPerChannel(x, channels, channelsFirst));
  if (!fits || (scale && !bias) || (residual && channelsFirst)) {
    return applyEpilogue(solve(NO_EPILOGUE), inputs, attrs, channelsFirst);
  }
  if (isPerChannel(slopes, channels, channelsFirst))
    return solve({ bias, scale, residual, activation, numbers, slopes });
  const sums = solve({ bias, scale, residual, activation: 'linear' });
  return applyEpilogue(sums, { preluActivationWeights: slopes }, attrs, channelsFirst);
}
