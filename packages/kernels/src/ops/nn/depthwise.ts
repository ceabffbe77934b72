import { reshape, sum, type Tensor } from '@isotensor/core';
import type { Shape } from '@isotensor/core/backend';
import { type Float, float, fold, guarded, inRange, type Int, int } from '../../language';
import { type Param, param, portable, type View, viewOf } from '../../portable';
import { epilogueParam, NO_EPILOGUE, scheduledProduct } from '../linalg/epilogue';
import { type Convolver, flipped, reversed } from './convolution';
import { axesOf, floats, gridOf, toWindow } from './layout';
import { axesParam, elements, partsOf, reach, sumOver, windows } from './walk';

const optionalInt = param.optional(param.int);

/** The usual multiplier, 1, has code of its own, in which neighbouring channels are neighbours in memory. */
const multiplierParam: Param<number, Int | undefined> = {
  pass: (launch, multiplier) => optionalInt.pass(launch, multiplier === 1 ? undefined : multiplier),
  receive: (signature, multiplier) => (multiplier === 1 ? undefined : signature.int()),
};

const shared = { axes: axesParam, multiplier: multiplierParam };

const direct = portable(
  'depthwiseConv2d',
  { x: param.floatTensor, filter: param.floatTensor, epilogue: epilogueParam, ...shared },
  ({ x, filter, epilogue, axes, multiplier }, { at }) => {
    const [item, window, channel] = partsOf(at);
    const source = multiplier ? channel.div(multiplier) : channel;
    const total = sumOver(elements, axes, window, (place, taps) =>
      x.at(item, ...place, source).mul(filter.at(...taps, channel)),
    );
    return epilogue(total, channel);
  },
);

const toInput = portable(
  'depthwiseInputGradient',
  { dy: param.floatTensor, filter: param.floatTensor, ...shared },
  ({ dy, filter, axes, multiplier }, { at }) => {
    const [item, place, source] = partsOf(at);
    const through = (channel: Int): Float =>
      sumOver(windows, axes, place, (window, taps) =>
        dy.at(item, ...window, channel).mul(filter.at(...taps, channel)),
      );
    if (!multiplier) return through(source);
    return fold(multiplier, float(0), (partial, copy) =>
      partial.add(through(source.mulAdd(multiplier, copy))),
    );
  },
);

/** The share of each row of `dy` in the gradient of the filter. The grid is [batch, rows, …taps, channels]. */
const toFilterByRow = portable(
  'depthwiseFilterGradient',
  { x: param.floatTensor, dy: param.floatTensor, ...shared },
  ({ x, dy, axes: [vertical, horizontal], multiplier }, { at: [item, row, tapY, tapX, channel] }) => {
    const source = multiplier ? channel.div(multiplier) : channel;
    const y = reach(vertical, row, tapY);
    const start = reach(horizontal, int(0), tapX);
    const { stride, input, output } = horizontal;
    const firstReaching = (position: Int): Int => position.sub(start).add(stride).sub(1).max(0).div(stride);
    const columns = { from: firstReaching(int(0)), to: firstReaching(input).min(output) };
    const sumRow = (): Float =>
      fold(columns, float(0), (partial, column) =>
        x
          .at(item, y, column.mulAdd(stride, start), source)
          .mulAdd(dy.at(item, row, column, channel), partial),
      );
    return guarded(inRange(y, vertical.input), sumRow, float(0));
  },
);

const multiplierOf = (filterShape: Shape): number => filterShape[3];

/** The filter as [height, width, outChannels]. */
function byOutput(filter: Tensor): View {
  const [height, width, channels, multiplier]: Shape = filter.shape;
  return viewOf(filter, [height, width, channels * multiplier]);
}

const solveDepthwise = scheduledProduct('depthwiseConv2d', ({ x, filter, window, epilogue }, output) => {
  const args = {
    x,
    filter: byOutput(filter),
    epilogue,
    axes: axesOf(window),
    multiplier: multiplierOf(filter.shape),
  };
  return direct(output, args, gridOf(window));
});

export const depthwise: Convolver = {
  forward: (x, filter, sliding, output, epilogue) =>
    solveDepthwise({ x, filter, window: toWindow(sliding), epilogue }, output),
  toInput(dy, filter, sliding, output) {
    const multiplier = multiplierOf(filter.shape);
    const back = multiplier === 1 && reversed(sliding);
    return back
      ? depthwise.forward(dy, flipped(filter, false), back, output, NO_EPILOGUE)
      : toInput(output, { dy, filter: byOutput(filter), axes: sliding.axes, multiplier });
  },
  toFilter(x, dy, { batch, axes, outChannels }, { shape }) {
    const grid = floats(batch, axes[0].output, shape[0], shape[1], outChannels);
    const shares = toFilterByRow(grid, { x, dy, axes, multiplier: multiplierOf(shape) });
    return reshape(sum(shares, [0, 1]), shape);
  },
};
