// The references of the convolutions, and their arguments.
import { scatterSums } from '../../authoring';
import type { Draw, NdArray, Shape } from '../../authoring';
import { drawWindows, windowsOf } from './windows';
import type { Freedom, WindowOptions, Windows } from './windows';

export interface Convolution extends WindowOptions {
  x: NdArray;
  filter: NdArray;
}

/** Padding may be multiplied as zeros or be skipped, and only a finite filter gives the same either way. */
export function drawFilter(draw: Draw, shape: Shape): NdArray {
  return draw.tensor(shape, { edges: 'none' });
}

export function drawConvolution(draw: Draw, rank: number, freedom: Freedom): Convolution {
  const { shape, size, channels, filters, options } = drawWindows(draw, rank, freedom);
  const last = freedom.dense ? filters : draw.pick(1, 1, 1, 2, 3);
  return { x: draw.tensor(shape), filter: drawFilter(draw, [...size, channels, last]), ...options };
}

export function outChannelsOf({ shape }: NdArray, depthwise: boolean): number {
  return shape[shape.length - 1] * (depthwise ? shape[shape.length - 2] : 1);
}

/** Visits the offsets in the input, the filter and the output of each product. */
function forEachProduct(
  windows: Windows,
  filter: NdArray,
  depthwise: boolean,
  visit: (input: number, weight: number, output: number) => void,
): void {
  const [channels, last] = filter.shape.slice(-2);
  const outChannels = outChannelsOf(filter, depthwise);
  windows.forEach((window, tap, pixel) => {
    for (let c = 0; c < channels; c++) {
      const [weights, outputs] = [
        (tap * channels + c) * last,
        window * outChannels + (depthwise ? c * last : 0),
      ];
      for (let k = 0; k < last; k++) visit(pixel * channels + c, weights + k, outputs + k);
    }
  });
}

export function outputShapeOf({ x, filter, ...options }: Convolution, depthwise: boolean): number[] {
  const windows = windowsOf(x.shape, filter.shape.slice(0, -2), options);
  return windows.leftShape(windows.output(outChannelsOf(filter, depthwise)));
}

/** `bias` broadcasts to the result. */
export function convolve(
  { x, filter, ...options }: Convolution,
  depthwise: boolean,
  bias?: NdArray,
): NdArray {
  const windows = windowsOf(x.shape, filter.shape.slice(0, -2), options);
  const shape = windows.output(outChannelsOf(filter, depthwise));
  const [{ values }, weights] = [windows.enter(x), filter.values];
  const sums = scatterSums(shape, (add) => {
    forEachProduct(windows, filter, depthwise, (i, w, o) => add(o, values[i] * weights[w]));
    if (bias)
      windows.enter(bias.broadcastTo(windows.leftShape(shape))).values.forEach((term, o) => add(o, term));
  });
  return windows.leave(sums);
}

/** The transpose of the convolution of an input of `shape`. */
export function convolveTransposed(
  { x, filter, ...options }: Convolution,
  shape: Shape,
  depthwise = false,
): NdArray {
  const windows = windowsOf(shape, filter.shape.slice(0, -2), options);
  const [{ values }, weights] = [windows.enter(x), filter.values];
  return windows.leave(
    scatterSums(windows.input, (add) =>
      forEachProduct(windows, filter, depthwise, (i, w, o) => add(i, values[o] * weights[w])),
    ),
  );
}

/** The gradient for the filter, whose values do not matter. */
export function filterGradient(
  { x, filter, ...options }: Convolution,
  dy: NdArray,
  depthwise: boolean,
): NdArray {
  const windows = windowsOf(x.shape, filter.shape.slice(0, -2), options);
  const [inputs, outputs] = [x, dy].map((each) => windows.enter(each).values);
  return scatterSums(filter.shape, (add) =>
    forEachProduct(windows, filter, depthwise, (i, w, o) => add(w, inputs[i] * outputs[o])),
  );
}
