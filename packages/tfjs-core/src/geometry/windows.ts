// Where the windows of a convolution or a pooling lie, worked out by core and told in TensorFlow.js's words.
import { outputShapeOf, slide } from '@isotensor/core/internal';
import type { ExplicitPadding, Pair, RoundingMode } from '../types';

type Triple = [number, number, number];
type Shape4 = [...Triple, number];
type Shape5 = [...Shape4, number];
type Layout = 'channelsFirst' | 'channelsLast';
type Pad = 'same' | 'valid' | number;

export type PadInfo = Record<'top' | 'bottom' | 'left' | 'right', number> & {
  type: 'SAME' | 'VALID' | 'NUMBER' | 'EXPLICIT';
};
export type PadInfo3D = PadInfo & Record<'front' | 'back', number>;

type Figure = 'in' | 'out' | 'stride' | 'dilation' | 'filter' | 'effectiveFilter';
type Info<Axis extends string, Shape, Padding> = Record<`${Figure}${Axis}`, number> &
  Record<'batchSize' | 'inChannels' | 'outChannels', number> &
  Record<'inShape' | 'outShape' | 'filterShape', Shape> & { dataFormat: Layout; padInfo: Padding };

export type Conv2DInfo = Info<'Height' | 'Width', Shape4, PadInfo>;
export type Conv3DInfo = Info<'Depth' | 'Height' | 'Width', Shape5, PadInfo3D>;

const AXES = [
  ['Depth', 'front', 'back'],
  ['Height', 'top', 'bottom'],
  ['Width', 'left', 'right'],
];

function padType(pad: Pad | ExplicitPadding, amounts: number[]): string {
  if (typeof pad === 'string') return pad.toUpperCase();
  return amounts.every((amount) => amount === 0) ? 'VALID' : typeof pad === 'number' ? 'NUMBER' : 'EXPLICIT';
}

function describe<T>(
  inShape: number[],
  filterShape: number[],
  [strides, dilations]: (number | number[])[],
  pad: Pad | ExplicitPadding,
  roundingMode: RoundingMode | undefined,
  depthwise: boolean,
  layout: Layout,
): T {
  const rank = inShape.length - 2;
  const spatial = 'DHW'.slice(-rank);
  const dataFormat = { channelsFirst: `NC${spatial}`, channelsLast: `N${spatial}C` }[layout];
  if (!dataFormat)
    throw new Error(`dataFormat must be 'channelsFirst' or 'channelsLast', but is '${layout}'`);
  const dimRoundingMode = typeof pad === 'string' ? undefined : roundingMode;
  const outChannels = filterShape[rank + 1] * (depthwise ? inShape[dataFormat.indexOf('C')] : 1);
  const attrs = { strides, dilations, pad, dimRoundingMode, dataFormat };
  const sliding = slide(inShape, filterShape.slice(0, rank), attrs, outChannels);

  const figures: Record<string, number> = {};
  const amounts: Record<string, number> = {};
  sliding.axes.forEach(({ input, output, taps, stride, dilation, padding }, i) => {
    const [name, before, after] = AXES[AXES.length - rank + i];
    const span = (taps - 1) * dilation + 1;
    const along = { in: input, out: output, stride, dilation, filter: taps, effectiveFilter: span };
    for (const [figure, value] of Object.entries(along)) figures[figure + name] = value;
    amounts[before] = amounts[after] = padding;
    if (pad === 'same') amounts[after] = Math.max(0, (output - 1) * stride + span - input) - padding;
    else if (Array.isArray(pad)) amounts[after] = pad[dataFormat.indexOf(name[0])][1];
  });
  return {
    ...figures,
    batchSize: sliding.batch,
    inChannels: sliding.inChannels,
    outChannels,
    dataFormat: layout,
    padInfo: { ...amounts, type: padType(pad, Object.values(amounts)) },
    inShape,
    outShape: outputShapeOf(sliding),
    filterShape,
  } as T;
}

export function computeConv2DInfo(
  inShape: Shape4,
  filterShape: Shape4,
  strides: number | Pair,
  dilations: number | Pair,
  pad: Pad | ExplicitPadding,
  roundingMode?: RoundingMode,
  depthwise = false,
  dataFormat: Layout = 'channelsLast',
): Conv2DInfo {
  return describe(inShape, filterShape, [strides, dilations], pad, roundingMode, depthwise, dataFormat);
}

export function computeConv3DInfo(
  inShape: Shape5,
  filterShape: Shape5,
  strides: number | Triple,
  dilations: number | Triple,
  pad: Pad,
  depthwise = false,
  dataFormat: Layout = 'channelsLast',
  roundingMode?: RoundingMode,
): Conv3DInfo {
  return describe(inShape, filterShape, [strides, dilations], pad, roundingMode, depthwise, dataFormat);
}

/** The filter of a convolution that has the windows and the channels of a pooling. */
function poolingFilter(inShape: number[], window: number | number[], layout: Layout): number[] {
  const channels = inShape[layout === 'channelsFirst' ? 1 : inShape.length - 1];
  const sizes = typeof window === 'number' ? inShape.slice(2).fill(window) : window;
  return [...sizes, channels, channels];
}

export function computePool2DInfo(
  inShape: Shape4,
  filterSize: number | Pair,
  strides: number | Pair,
  dilations: number | Pair,
  pad: Pad | ExplicitPadding,
  roundingMode?: RoundingMode,
  dataFormat: Layout = 'channelsLast',
): Conv2DInfo {
  const filter = poolingFilter(inShape, filterSize, dataFormat);
  return describe(inShape, filter, [strides, dilations], pad, roundingMode, false, dataFormat);
}

export function computePool3DInfo(
  inShape: Shape5,
  filterSize: number | Triple,
  strides: number | Triple,
  dilations: number | Triple,
  pad: Pad,
  roundingMode?: RoundingMode,
  dataFormat: 'NDHWC' | 'NCDHW' = 'NDHWC',
): Conv3DInfo {
  const layout = layoutOf(dataFormat, 'NDHWC', 'NCDHW');
  const filter = poolingFilter(inShape, filterSize, layout);
  return describe(inShape, filter, [strides, dilations], pad, roundingMode, false, layout);
}

export function computeDilation2DInfo(
  inShape: Shape4,
  filterShape: Triple,
  strides: number | Pair,
  pad: Pad,
  dataFormat: 'NHWC' | undefined,
  dilations: number | Pair,
): Conv2DInfo {
  const layout = convertConv2DDataFormat(dataFormat ?? 'NHWC');
  return describe(inShape, [...filterShape, inShape[3]], [strides, dilations], pad, undefined, false, layout);
}

function layoutOf(dataFormat: string, last: string, first: string): Layout {
  if (dataFormat === last || dataFormat === first)
    return dataFormat === last ? 'channelsLast' : 'channelsFirst';
  throw new Error(`dataFormat must be '${last}' or '${first}', but is '${dataFormat}'`);
}

export function convertConv2DDataFormat(dataFormat: 'NHWC' | 'NCHW'): Layout {
  return layoutOf(dataFormat, 'NHWC', 'NCHW');
}

/** The padding on each side that leaves the first axis as long as it is. */
export function computeDefaultPad([size]: Pair | Shape4, taps: number, stride: number, dilation = 1): number {
  return Math.floor(((size - 1) * (stride - 1) + (taps - 1) * dilation) / 2);
}

export function tupleValuesAreOne(values: number | number[]): boolean {
  return [values].flat().every((value) => value === 1);
}

export function eitherStridesOrDilationsAreOne(
  strides: number | number[],
  dilations: number | number[],
): boolean {
  return [strides, dilations].some(tupleValuesAreOne);
}

export function stridesOrDilationsArePositive(values: number | number[]): boolean {
  return [values].flat().every((value) => value > 0);
}

export function checkPadOnDimRoundingMode(
  caller: string,
  pad: Pad | ExplicitPadding,
  mode?: RoundingMode,
): void {
  if (mode != null && ![pad].flat(2).every(Number.isInteger)) {
    throw new Error(
      `${caller}: dimRoundingMode needs pad in whole numbers, but pad is ${JSON.stringify(pad)}`,
    );
  }
}
