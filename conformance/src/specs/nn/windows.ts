// Where sliding windows lie, for the references; and how to draw them.
import { sizeOf } from '../../authoring';
import type { Draw, NdArray, Shape } from '../../authoring';

type PerAxis = number | readonly number[];

export interface WindowOptions {
  strides?: PerAxis;
  pad: 'same' | 'valid' | number | readonly (readonly number[])[];
  dilations?: PerAxis;
  dimRoundingMode?: 'floor' | 'round' | 'ceil';
  dataFormat?: string;
}

export interface Windows {
  /** With a batch, and with channels last. */
  readonly input: Shape;
  readonly channels: number;
  readonly taps: number;
  /** The shape of a result in the form of `input`. */
  output(channels: number): number[];
  /** Brings an array from the form of the op's arguments to that of `input`. */
  enter(x: NdArray): NdArray;
  leave(y: NdArray): NdArray;
  /** The shape that `leave` gives. */
  leftShape(shape: Shape): number[];
  /** Visits what is not padding, window by window and tap by tap. Pixels are counted through the batch. */
  forEach(visit: (window: number, tap: number, pixel: number) => void): void;
}

function moved(list: Shape, from: number, to: number): number[] {
  return list.toSpliced(from, 1).toSpliced(to, 0, list[from]);
}

function withAxisMoved(x: NdArray, from: number, to: number): NdArray {
  return x.rearrange(moved(x.shape, from, to), (index) => moved(index, to, from));
}

/** For each window along an axis, the position of each of its taps. */
function positionsAlong(
  length: number,
  taps: number,
  axis: number,
  place: number,
  options: WindowOptions,
): number[][] {
  const { pad, strides = 1, dilations = 1, dimRoundingMode = 'floor' } = options;
  const [stride, dilation] = [strides, dilations].map((each) =>
    typeof each === 'number' ? each : each[axis],
  );
  const span = 1 + dilation * (taps - 1);
  const needed = Math.max(span - (length % stride || stride), 0);
  const named = { valid: [0, 0], same: [needed >> 1, needed - (needed >> 1)] };
  const [before, after] =
    typeof pad === 'string' ? named[pad] : typeof pad === 'number' ? [pad, pad] : pad[place];
  const count =
    pad === 'same'
      ? Math.ceil(length / stride)
      : Math[dimRoundingMode]((before + length + after - span) / stride + 1);
  return Array.from({ length: count }, (_, window) =>
    Array.from({ length: taps }, (_, tap) => window * stride + tap * dilation - before),
  );
}

/** The windows of `size` over an argument of this shape, which may lack its batch. */
export function windowsOf(shape: Shape, size: Shape, options: WindowOptions): Windows {
  const last = size.length + 1;
  const isAlone = shape.length === last;
  const isFirst = options.dataFormat?.startsWith('NC') ?? false;
  const batched = (given: Shape): Shape => (isAlone ? [1, ...given] : given);
  const input = isFirst ? moved(batched(shape), 1, last) : batched(shape);
  const positions = size.map((taps, axis) =>
    positionsAlong(input[axis + 1], taps, axis, axis + (isFirst ? 2 : 1), options),
  );
  const leftShape = (of: Shape): number[] => (isFirst ? moved(of, last, 1) : of).slice(isAlone ? 1 : 0);
  return {
    input,
    channels: input[last],
    taps: sizeOf(size),
    output: (channels) => [input[0], ...positions.map(({ length }) => length), channels],
    enter: (x) =>
      isFirst ? withAxisMoved(x.reshape(batched(x.shape)), 1, last) : x.reshape(batched(x.shape)),
    leave: (y) => (isFirst ? withAxisMoved(y, last, 1) : y).reshape(leftShape(y.shape)),
    leftShape,
    forEach(visit) {
      const descend = (axis: number, window: number, tap: number, pixel: number): void => {
        if (axis === size.length) return visit(window, tap, pixel);
        const [along, length] = [positions[axis], input[axis + 1]];
        for (let o = 0; o < along.length; o++) {
          for (let t = 0; t < size[axis]; t++) {
            const i = along[o][t];
            if (i < 0 || i >= length) continue;
            descend(axis + 1, window * along.length + o, tap * size[axis] + t, pixel * length + i);
          }
        }
      };
      for (let item = 0; item < input[0]; item++) descend(0, item, 0, item);
    },
  };
}

export interface Freedom {
  /** The op's formats, with channels last and first. */
  formats?: readonly [string, string];
  /** `alone` for an op that refuses dilations beside strides. */
  dilations?: 'alone' | 'any';
  rounding?: boolean;
  needsBatch?: boolean;
  /** Whether a window's work grows with both numbers of channels. */
  dense?: boolean;
}

export interface DrawnWindows {
  shape: number[];
  size: number[];
  channels: number;
  /** The output channels of a dense op. */
  filters: number;
  options: WindowOptions;
}

/** Equal numbers are now and then given as one. */
export function abridged(draw: Draw, list: number[]): PerAxis {
  return draw.bool() && list.every((each) => each === list[0]) ? list[0] : list;
}

function drawPerAxis(draw: Draw, rank: number, one: () => number): number[] {
  const list = draw.list(rank, one);
  return draw.bool(0.6) ? list.fill(list[0]) : list;
}

function drawPad(draw: Draw, rank: number, isFirst: boolean): WindowOptions['pad'] {
  const form = draw.pick('valid', 'same', 'same', 'number', 'pairs');
  if (form === 'valid' || form === 'same') return form;
  const amount = (): number => draw.pick(0, 1, 1, 2, 3);
  if (form === 'number') return Math.min(amount(), 5 - rank);
  const pairs = draw.list(rank, () => [amount(), amount()]);
  return [[0, 0], ...pairs].toSpliced(isFirst ? 1 : rank + 1, 0, [0, 0]);
}

export function drawWindows(draw: Draw, rank: number, freedom: Freedom): DrawnWindows {
  const dataFormat = freedom.formats && draw.pick(undefined, freedom.formats[0], ...freedom.formats);
  const isFirst = dataFormat?.startsWith('NC') ?? false;
  const isDilated = freedom.dilations !== undefined && draw.bool(0.25);
  const isStrided = !isDilated || freedom.dilations === 'any';
  const strides = drawPerAxis(draw, rank, () => (isStrided ? draw.pick(1, 1, 1, 2, 2, 3) : 1));
  const dilations = drawPerAxis(draw, rank, () => (isDilated ? draw.pick(1, 2, 2, 3) : 1));
  const wanted = drawPerAxis(draw, rank, () =>
    Math.min(draw.pick(1, 2, 3, 3, 3, 4, 5, 7), rank === 3 ? 3 : 7),
  );
  const pad = drawPad(draw, rank, isFirst);

  const work = draw.work / sizeOf(wanted);
  const most = Math.min(work, draw.budget) / draw.pick(4, 30, 200);
  const [channels, filters = 1] = draw.sizes(freedom.dense ? 2 : 1, { budget: Math.max(most, 12) });
  const perPixel = Math.max(channels * filters, 2);
  const pixels = Math.min(draw.budget / Math.max(channels, filters, 1), work / perPixel);
  const isAlone = !freedom.needsBatch && draw.bool(0.2);
  const [batch, ...drawn] = draw.sizes(rank + 1, {
    budget: pixels,
    max: [isAlone ? 1 : 5, ...wanted.map(() => 2000)],
  });
  // Mostly the window fits: a small input grows to it, and in a large one it shrinks.
  const grows = draw.bool(0.9) && draw.budget <= 1000;
  const lengths = drawn.map((length, axis) => length + (grows ? (wanted[axis] - 1) * dilations[axis] : 0));
  const size = wanted.map((taps, axis) =>
    draw.budget > 1000 ? Math.min(taps, Math.ceil((lengths[axis] || 1) / dilations[axis])) : taps,
  );
  const item = isFirst ? [channels, ...lengths] : [...lengths, channels];
  const options: WindowOptions = {
    strides: abridged(draw, strides),
    pad,
    dilations: isDilated ? abridged(draw, dilations) : undefined,
    dimRoundingMode:
      freedom.rounding && typeof pad !== 'string'
        ? draw.pick(undefined, 'floor', 'round', 'ceil')
        : undefined,
    dataFormat,
  };
  return { shape: isAlone ? item : [batch, ...item], size, channels, filters, options };
}
