import { slice, type Tensor, type TensorSpec } from '@isotensor/core';
import type { Sliding, SlidingAxis } from '@isotensor/core/internal';
import { permuted, sliced, viewOf } from '../../portable';
import { NO_EPILOGUE } from '../linalg/epilogue';
import { copy } from '../movement/copy';
import { dense } from './convolution';
import { floats } from './layout';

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
export function inputGradientByPhases(
  dy: Tensor,
  filter: Tensor,
  sliding: Sliding,
  output: TensorSpec,
): Tensor | undefined {
  if (!suitsPhases(sliding)) return undefined;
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
