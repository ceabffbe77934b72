import { slice, type Tensor, type TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import type { Sliding, SlidingAxis } from '@isotensor/core/internal';
import { float, fold } from '../../language';
import { param, permuted, portable, restrided, sliced, viewOf } from '../../portable';
import { type Epilogue, scheduled } from '../../schedules';
import { epilogueParam, NO_EPILOGUE, scheduledProduct } from '../linalg/epilogue';
import { copy } from '../movement/copy';
import { axesOf, floats, gridOf, toWindow } from './layout';
import { convolveByPatches, filterGradientByPatches, inputGradientByPatches } from './patches';
import { axesParam, elements, partsOf, sumOver } from './walk';

type Step = (a: Tensor, b: Tensor, sliding: Sliding, output: TensorSpec) => Tensor;

/** How one kind of convolution is computed, with channels last. */
export interface Convolver {
  forward(x: Tensor, filter: Tensor, sliding: Sliding, output: TensorSpec, epilogue: Epilogue): Tensor;
  /** From `dy` and the filter. */
  toInput: Step;
  /** From `x` and `dy`. */
  toFilter: Step;
}

const direct = portable(
  'conv2d',
  { x: param.floatTensor, filter: param.floatTensor, axes: axesParam, epilogue: epilogueParam },
  ({ x, filter, axes, epilogue }, { at }) => {
    const [item, window, channel] = partsOf(at);
    const sum = sumOver(elements, axes, window, (place, taps) =>
      fold(x.shape[3], float(0), (partial, k) =>
        x.at(item, ...place, k).mulAdd(filter.at(...taps, k, channel), partial),
      ),
    );
    return epilogue(sum, channel);
  },
);

const solveConv2d = scheduledProduct('conv2d', ({ x, filter, window, epilogue }, output) =>
  direct(output, { x, filter, axes: axesOf(window), epilogue }, gridOf(window)),
);

const solveFilterGradient = scheduled('conv2dFilterGradient', ({ x, dy, window }, output) => {
  const { batch, inChannels, outChannels } = window;
  const sliding = { batch, inChannels, outChannels, axes: axesOf(window), channelsFirst: false };
  return filterGradientByPatches(x, dy, sliding, output);
});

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

/** With fewer channels than this, summing patches leaves most lanes of a vector idle. */
const FEW_CHANNELS = 8;

function suitsPhases({ axes, inChannels }: Sliding): boolean {
  const isEven = ({ taps, stride, dilation, output, padding }: SlidingAxis): boolean =>
    taps % stride === 0 && dilation === 1 && output > 0 && padding < taps;
  return axes.length === 2 && inChannels < FEW_CHANNELS && axes.every(isEven);
}

/**
 * The input in cells as large as the stride. Each place in a cell has taps of its own, and so is some more output
 * channels of one convolution at stride 1.
 */
function inputGradientByPhases(dy: Tensor, filter: Tensor, sliding: Sliding, output: TensorSpec): Tensor {
  const { batch, inChannels, outChannels, axes } = sliding;
  const [down, across] = axes.map(({ input, output: windows, taps, stride, padding }) => ({
    input: windows,
    output: Math.ceil(((padding % stride) + input) / stride),
    taps: taps / stride,
    stride: 1,
    dilation: 1,
    padding: taps / stride - 1 - Math.floor(padding / stride),
  }));
  const [height, width] = [axes[0].stride, axes[1].stride * inChannels];
  const taps = viewOf(filter, [down.taps, height, across.taps, width, outChannels]);
  const backwards = sliced(taps, [down.taps - 1, 0, across.taps - 1, 0, 0], taps.shape, [-1, 1, -1, 1, 1]);
  const cells = dense.forward(
    dy,
    copy(
      { source: permuted(backwards, [0, 2, 4, 1, 3]) },
      floats(down.taps, across.taps, outChannels, height * width),
    ),
    { ...sliding, inChannels: outChannels, outChannels: height * width, axes: [down, across] },
    floats(batch, down.output, across.output, height * width),
    NO_EPILOGUE,
  );
  const source = permuted(viewOf(cells, [batch, down.output, across.output, height, width]), [0, 1, 3, 2, 4]);
  const whole = copy(
    { source },
    floats(batch, down.output * height, across.output * axes[1].stride, inChannels),
  );
  return slice(whole, [0, ...axes.map(({ padding, stride }) => padding % stride), 0], [...output.shape]);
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
    return (suitsPhases(sliding) ? inputGradientByPhases : inputGradientByPatches)(
      dy,
      filter,
      sliding,
      output,
    );
  },
  toFilter: (x, dy, sliding, output) =>
    sliding.axes.length === 2
      ? solveFilterGradient({ x, dy, window: toWindow(sliding) }, output)
      : filterGradientByPatches(x, dy, sliding, output),
};
