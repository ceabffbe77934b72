import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import type { Sliding } from '@isotensor/core/internal';
import { currentDevice } from '../../device';
import { restrided, viewOf } from '../../portable';
import { type Epilogue, scheduled } from '../../schedules';
import { portably, withoutWorkgroups } from '../../without-workgroups';
import { NO_EPILOGUE, scheduledProduct } from '../linalg/epilogue';
import { copy } from '../movement/copy';
import { floats, toWindow } from './layout';
import { convolveByPatches, filterGradientByPatches, inputGradientByPatches } from './patches';

type Step = (a: Tensor, b: Tensor, sliding: Sliding, output: TensorSpec) => Tensor;

/** How one kind of convolution is computed, with channels last. */
export interface Convolver {
  forward(x: Tensor, filter: Tensor, sliding: Sliding, output: TensorSpec, epilogue: Epilogue): Tensor;
  /** From `dy` and the filter. */
  toInput: Step;
  /** From `x` and `dy`. */
  toFilter: Step;
}

const solveConv2d = scheduledProduct('conv2d', portably('conv2d'));
const solveFilterGradient = scheduled('conv2dFilterGradient', portably('conv2dFilterGradient'));

/** The filter with its taps in reverse, and for a dense one with its input and output channels swapped. */
export function flipped(filter: Tensor, swapsChannels: boolean): Tensor {
  const [taps, [inChannels, last]] = [filter.shape.slice(0, -2), filter.shape.slice(-2)];
  const [count, tapSize] = [sizeFromShape(taps), inChannels * last];
  const [channels, strides] = swapsChannels
    ? [
        [last, inChannels],
        [1, last],
      ]
    : [
        [inChannels, last],
        [last, 1],
      ];
  const view = restrided(viewOf(filter), [count, ...channels], [-tapSize, ...strides], (count - 1) * tapSize);
  return copy({ source: view }, floats(...taps, ...channels));
}

/** The convolution that takes `dy` back to the input with the flipped filter. There is one at stride 1. */
export function reversed({ batch, inChannels, outChannels, axes }: Sliding): Sliding | undefined {
  const back = axes.map((axis) => ({
    ...axis,
    input: axis.output,
    output: axis.input,
    padding: (axis.taps - 1) * axis.dilation - axis.padding,
  }));
  if (back.some(({ stride, padding }) => stride > 1 || padding < 0)) return undefined;
  return { batch, inChannels: outChannels, outChannels: inChannels, axes: back, channelsFirst: false };
}

/** Convolutions that mix all channels. Only those of images are fused, so only they get an epilogue. */
export const dense: Convolver = {
  forward: (x, filter, sliding, output, epilogue) =>
    sliding.axes.length === 2
      ? solveConv2d({ x, filter, window: toWindow(sliding), epilogue }, output)
      : convolveByPatches(x, filter, sliding, output),
  toInput(dy, filter, sliding, output) {
    const back = reversed(sliding);
    if (back) return dense.forward(dy, flipped(filter, true), back, output, NO_EPILOGUE);
    const byPhases =
      !currentDevice().hasWorkgroups && withoutWorkgroups.inputGradient(dy, filter, sliding, output);
    return byPhases || inputGradientByPatches(dy, filter, sliding, output);
  },
  toFilter: (x, dy, sliding, output) =>
    sliding.axes.length === 2
      ? solveFilterGradient({ x, dy, window: toWindow(sliding) }, output)
      : filterGradientByPatches(x, dy, sliding, output),
};
