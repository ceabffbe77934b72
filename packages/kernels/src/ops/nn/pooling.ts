import type { Tensor, TensorSpec } from '@isotensor/core';
import { stridesOf } from '@isotensor/core/backend';
import {
  Dilation2D,
  outputShapeOf,
  pool2dFamily,
  pool3dFamily,
  type PoolingFamily,
  slide,
  slideDilation,
  type Sliding,
  type SlidingAxis,
  WindowArgMax,
} from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import {
  type Bool,
  bool,
  constant,
  type Float,
  float,
  type Int,
  int,
  local,
  select,
  type Value,
} from '../../language';
import { isNaN } from '../../math';
import { param, portable } from '../../portable';
import { scheduled } from '../../schedules';
import { axesOf, channelsLast, floats, gridOf, inLayout, toWindow } from './layout';
import { type Axis, axesParam, elements, forEach, partsOf, sumOver, windows } from './walk';

function lowest(type: Value['type']): Value {
  return constant(type, type === 'float32' ? -Infinity : -(2 ** 31));
}

/** Tests bits, since a shader compiler may assume that no comparison meets a NaN. */
function isOrdered(value: Value): Bool {
  return value.type === 'float32' ? isNaN(value as Float).not() : bool(true);
}

/** How many elements a window holds, without its padding. */
function countOf(axes: readonly Axis[], window: readonly Int[]): Float {
  const counts = axes.map((axis, i) => sumOver(elements, [axis], [window[i]], () => float(1)));
  return counts.reduce((product, count) => product.mul(count));
}

/** The largest number of each window, after the filter is added to it. */
const largest = portable(
  'maxPool',
  { x: param.tensor, filter: param.optional(param.tensor), axes: axesParam },
  ({ x, filter, axes }, { at }) => {
    const [item, window, channel] = partsOf(at);
    const best = local(lowest(x.type));
    forEach(elements, axes, window, (place, taps) => {
      const element = x.at(item, ...place, channel);
      best.set(best.get().atLeast(filter ? element.add(filter.at(...taps, channel)) : element));
    });
    return best.get();
  },
);

const mean = portable('avgPool', { x: param.floatTensor, axes: axesParam }, ({ x, axes }, { at }) => {
  const [item, window, channel] = partsOf(at);
  const count = countOf(axes, window);
  const sum = sumOver(elements, axes, window, (place) => x.at(item, ...place, channel));
  // Padding alone gives NaN in an image and 0 in a volume, as in TensorFlow.js.
  return axes.length === 2 ? select(count.gt(0), sum.div(count), NaN) : sum.div(count.atLeast(1));
});

function offsetOf(coordinates: readonly Int[], strides: readonly Int[]): Int {
  return coordinates.reduce((sum, coordinate, i) => coordinate.mulAdd(strides[i], sum), int(0));
}

/** The position of each window's first largest number: its coordinates, or else its taps, times `strides`. */
const argLargest = portable(
  'windowArgMax',
  {
    x: param.tensor,
    filter: param.optional(param.tensor),
    axes: axesParam,
    strides: param.ints,
    byTap: param.constant<boolean>(),
  },
  ({ x, filter, axes, strides, byTap }, { at }) => {
    const [item, window, channel] = partsOf(at);
    const [best, winner] = [local(lowest(x.type)), local(int(-1))];
    forEach(elements, axes, window, (place, taps) => {
      const element = x.at(item, ...place, channel);
      const value = filter ? element.add(filter.at(...taps, channel)) : element;
      const wins = isOrdered(value).and(value.gt(best.get()).or(winner.get().lt(0)));
      winner.set(select(wins, offsetOf([item, ...(byTap ? taps : place), channel], strides), winner.get()));
      best.set(select(wins, value, best.get()));
    });
    return winner.get();
  },
);

const toWinners = portable(
  'maxPoolGrad',
  { dy: param.floatTensor, winners: param.intTensor, axes: axesParam, strides: param.ints },
  ({ dy, winners, axes, strides }, { at }) => {
    const [item, place, channel] = partsOf(at);
    const own = offsetOf(at, strides);
    return sumOver(windows, axes, place, (window) =>
      select(winners.at(item, ...window, channel).eq(own), dy.at(item, ...window, channel), 0),
    );
  },
);

const shareOut = portable(
  'avgPoolShares',
  { dy: param.floatTensor, axes: axesParam },
  ({ dy, axes }, { at }) => dy.at(...at).div(countOf(axes, at.slice(1, -1))),
);

const sumShares = portable(
  'avgPoolGrad',
  { shares: param.floatTensor, axes: axesParam },
  ({ shares, axes }, { at }) => {
    const [item, place, channel] = partsOf(at);
    return sumOver(windows, axes, place, (window) => shares.at(item, ...window, channel));
  },
);

const POOLS = { max: largest, avg: mean };

/** A larger window is pooled along its rows and then down, since GPUs cut long loops short. */
const MAX_TAPS = 4096;

const solvePool2d = scheduled('pool2d', ({ x, window, kind }, output) => {
  const [down, across] = axesOf(window);
  const pass = (source: Tensor, axes: SlidingAxis[], result: TensorSpec): Tensor =>
    POOLS[kind](result, { x: source, filter: undefined, axes }, gridOf(window).with(1, axes[0].output));
  if (down.taps * across.taps <= MAX_TAPS) return pass(x, [down, across], output);
  const still = (size: number): SlidingAxis => ({
    input: size,
    output: size,
    taps: 1,
    stride: 1,
    dilation: 1,
    padding: 0,
  });
  const rows = pass(x, [still(down.input), across], floats(...gridOf(window).with(1, down.input)));
  return pass(rows, [down, still(across.output)], output);
});

function pool(x: Tensor, kind: 'max' | 'avg', sliding: Sliding, output: TensorSpec): Tensor {
  return sliding.axes.length === 2 && x.dtype === 'float32'
    ? solvePool2d({ x, window: toWindow(sliding), kind }, output)
    : POOLS[kind](output, { x, filter: undefined, axes: sliding.axes });
}

function defineFamily(family: PoolingFamily): void {
  const forward = (kind: 'max' | 'avg'): void =>
    defineKernel(family[kind], ({ x }, attrs, output) => {
      const sliding = slide(x.shape, attrs.filterSize, attrs);
      return inLayout(sliding, output, (y) => pool(channelsLast(x, sliding), kind, sliding, y));
    });
  forward('max');
  forward('avg');

  defineKernel(family.maxGrad, ({ dy, input }, attrs, output) => {
    const sliding = slide(input.shape, attrs.filterSize, attrs);
    const x = channelsLast(input, sliding);
    const common = { axes: sliding.axes, strides: stridesOf(x.shape) };
    const positions: TensorSpec = { shape: outputShapeOf(sliding, false), dtype: 'int32' };
    const winners = argLargest(positions, { ...common, x, filter: undefined, byTap: false });
    return inLayout(sliding, output, (dx) =>
      toWinners(dx, { ...common, dy: channelsLast(dy, sliding), winners }),
    );
  });

  defineKernel(family.avgGrad, ({ dy, input }, attrs, output) => {
    const sliding = slide(input.shape, attrs.filterSize, attrs);
    const [{ axes }, upstream] = [sliding, channelsLast(dy, sliding)];
    const shares = shareOut(upstream, { dy: upstream, axes });
    return inLayout(sliding, output, (dx) => sumShares(dx, { shares, axes }));
  });
}

defineKernel(WindowArgMax, ({ x, filter }, attrs, output) => {
  const sliding = slide(x.shape, attrs.filterSize, attrs);
  const { axes, channelsFirst, inChannels } = sliding;
  const byTap = attrs.within === 'filter';
  const strides = stridesOf(byTap ? [1, ...axes.map(({ taps }) => taps), inChannels] : x.shape);
  if (attrs.within !== 'batch') strides[0] = 0;
  if (channelsFirst && !byTap) strides.push(...strides.splice(1, 1));
  return inLayout(sliding, output, (y) =>
    argLargest(y, { x: channelsLast(x, sliding), filter, axes, strides, byTap }),
  );
});

defineKernel(Dilation2D, (inputs, attrs, output) =>
  largest(output, { ...inputs, axes: slideDilation(inputs, attrs).axes }),
);

defineFamily(pool2dFamily);
defineFamily(pool3dFamily);
