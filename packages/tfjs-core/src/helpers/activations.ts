// What a backend needs to compute activations, alone or fused into a product.
import * as core from '@isotensor/core';
import type { Tensor } from '@isotensor/core';
import { getReductionAxes } from '../geometry/broadcast';
import type { Activation } from '../types';

export const SELU_SCALE = 1.0507009873554805;
export const SELU_SCALEALPHA = 1.7580993408473768;

// Formula 7.1.26 of Abramowitz and Stegun.
export const ERF_P = 0.3275911;
export const ERF_A1 = 0.254829592;
export const ERF_A2 = -0.284496736;
export const ERF_A3 = 1.421413741;
export const ERF_A4 = -1.453152027;
export const ERF_A5 = 1.061405429;

export function applyActivation(
  x: Tensor,
  activation: Activation,
  preluSlopes?: Tensor,
  leakySlope?: number,
): Tensor {
  const { elu, relu, relu6, sigmoid } = core;
  const activations = {
    ...{ elu, relu, relu6, sigmoid },
    linear: () => x,
    prelu: () => core.prelu(x, preluSlopes as Tensor),
    leakyrelu: () => core.leakyRelu(x, leakySlope),
  };
  if (!Object.hasOwn(activations, activation)) throw new Error(`There is no activation '${activation}'.`);
  return activations[activation](x);
}

/** Whether TensorFlow.js would run the fused kernel: under a gradient, only with no activation. */
export function shouldFuse(gradientDepth: number, activation: Activation): boolean {
  return gradientDepth <= 0 || activation === 'linear';
}

/** The gradient before an activation, from the one after it and its result. */
export function getFusedDyActivation(dy: Tensor, y: Tensor, activation: Activation): Tensor {
  if ((activation ?? 'linear') === 'linear') return dy;
  if (activation !== 'relu')
    throw new Error(`Expected the activation 'linear' or 'relu', but found '${activation}'.`);
  return core.tidy(() => core.mul(dy, core.step(y)));
}

export function getFusedBiasGradient(bias: Tensor, dy: Tensor): Tensor {
  return core.tidy(() => core.reshape(core.sum(dy, getReductionAxes(bias.shape, dy.shape)), bias.shape));
}
