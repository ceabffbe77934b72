// The geometry of a window that slides over any number of spatial axes. Imports no op: see lowering.ts.
import { attr } from '../../definition/attr';
import { describeValue, fail } from '../../engine/errors';
import { checkRank, type Shape } from '../../tensor/shape';
import type { PerAxis } from '../arguments';

/** How much padding goes before and after each axis of the input. The batch and channels get none, whatever their pairs. */
export type ExplicitPadding = readonly (readonly number[])[];
export type Padding = 'valid' | 'same' | number | ExplicitPadding;
export type RoundingMode = 'floor' | 'round' | 'ceil';

export interface SlidingAttrs {
  readonly strides: PerAxis;
  readonly pad: Padding;
  readonly dilations: PerAxis;
  readonly dimRoundingMode: RoundingMode | undefined;
  readonly dataFormat: string;
}

/** Tap `t` of window `o` lies at `o * stride + t * dilation - padding`. */
export interface SlidingAxis {
  readonly input: number;
  readonly output: number;
  readonly taps: number;
  readonly stride: number;
  readonly dilation: number;
  readonly padding: number;
}

export interface Sliding {
  readonly batch: number;
  readonly inChannels: number;
  readonly outChannels: number;
  readonly axes: readonly SlidingAxis[];
  readonly channelsFirst: boolean;
}

const isCount = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;
const isPair = (pair: unknown): boolean => Array.isArray(pair) && pair.length === 2 && pair.every(isCount);
const isPadding = (pad: unknown): boolean =>
  pad === 'same' || pad === 'valid' || isCount(pad) || (Array.isArray(pad) && pad.every(isPair));

export const perAxis = attr.intOrInts().atLeast(1);

const FORMATS: Record<number, string[]> = { 2: ['NHWC', 'NCHW'], 3: ['NDHWC', 'NCDHW'] };

const sharedAttrs = {
  strides: perAxis,
  pad: attr.custom<Padding>('"same", "valid", a whole number from 0, or a pair of those per axis', isPadding),
  dilations: perAxis.default(1),
  dimRoundingMode: attr.oneOf(['floor', 'round', 'ceil']).optional(),
  dataFormat: attr.string().default(''),
};

export type SlidingAttrTable = typeof sharedAttrs;

/** The attributes of an op that slides over `rank` spatial axes. */
export function slidingAttrs(rank: number): SlidingAttrTable {
  return { ...sharedAttrs, dataFormat: attr.oneOf(FORMATS[rank]).default(FORMATS[rank][0]) };
}

export function isChannelsFirst(dataFormat: string): boolean {
  return dataFormat[1] === 'C';
}

function along(name: string, value: PerAxis, axis: number, rank: number): number {
  if (typeof value === 'number') return value;
  if (value.length !== rank) fail(`${name} must be one number or ${rank}, but is [${value}]`);
  return value[axis];
}

function checkPadding({ pad, dimRoundingMode }: SlidingAttrs, rank: number): void {
  if (typeof pad === 'string' && dimRoundingMode) {
    fail(`dimRoundingMode needs pad in numbers, but pad is "${pad}"`);
  }
  if (typeof pad === 'object' && pad.length !== rank) {
    fail(`pad must have a pair for each of the ${rank} axes, but is ${describeValue(pad)}`);
  }
}

/** Works out where the windows lie. `taps` is their size; the channels stay unless `outChannels` is given. */
export function slide(shape: Shape, taps: PerAxis, attrs: SlidingAttrs, outChannels?: number): Sliding {
  const { pad, dataFormat } = attrs;
  const rank = dataFormat.length - 2;
  const channelsFirst = isChannelsFirst(dataFormat);
  const channelAxis = channelsFirst ? 1 : rank + 1;
  checkRank('x', shape, rank + 2);
  checkPadding(attrs, rank + 2);
  const axes: SlidingAxis[] = [];
  for (let axis = 0, place = channelsFirst ? 2 : 1; axis < rank; axis++, place++) {
    const input = shape[place];
    const size = along('the window', taps, axis, rank);
    const stride = along('strides', attrs.strides, axis, rank);
    const dilation = along('dilations', attrs.dilations, axis, rank);
    const span = (size - 1) * dilation + 1;
    let output: number;
    let padding: number;
    if (pad === 'same') {
      output = Math.ceil(input / stride);
      padding = Math.max(0, Math.floor(((output - 1) * stride + span - input) / 2));
    } else {
      padding = pad === 'valid' ? 0 : typeof pad === 'number' ? pad : pad[place][0];
      const padded = input + padding + (typeof pad === 'object' ? pad[place][1] : padding);
      output = Math[attrs.dimRoundingMode ?? 'floor']((padded - span) / stride) + 1;
    }
    if (size < 1) fail(`the window must not be empty, but is [${taps}]`);
    // Kernels count positions, those in the padding too, in int32.
    if (Math.max(input + padding, output * stride) + span + stride >= 2 ** 31) {
      fail(`the window, strides, dilations or pad are too large along axis ${place}`);
    }
    axes.push({ input, output: Math.max(output, 0), taps: size, stride, dilation, padding });
  }
  const inChannels = shape[channelAxis];
  return { batch: shape[0], inChannels, outChannels: outChannels ?? inChannels, axes, channelsFirst };
}

/** The geometry of a convolution. A depthwise filter ends in a multiplier, any other in the output channels. */
export function slideFilter(shape: Shape, filter: Shape, attrs: SlidingAttrs, depthwise: boolean): Sliding {
  const rank = attrs.dataFormat.length - 2;
  checkRank('filter', filter, rank + 2);
  const sliding = slide(
    shape,
    filter.slice(0, rank),
    attrs,
    filter[rank + 1] * (depthwise ? filter[rank] : 1),
  );
  if (sliding.inChannels !== filter[rank]) {
    fail(`[${shape}] has ${sliding.inChannels} channels, but the filter [${filter}] is for ${filter[rank]}`);
  }
  return sliding;
}

/** The shape of the result: in the layout of the input, unless told otherwise. */
export function outputShapeOf(sliding: Sliding, channelsFirst: boolean = sliding.channelsFirst): number[] {
  const shape = channelsFirst ? [sliding.batch, sliding.outChannels] : [sliding.batch];
  for (const { output } of sliding.axes) shape.push(output);
  if (!channelsFirst) shape.push(sliding.outChannels);
  return shape;
}

/** Refuses a gradient, or the input of a transposed convolution, that the forward op would not give. */
export function checkOutputShape(sliding: Sliding, input: Shape, found: Shape): void {
  const expected = outputShapeOf(sliding);
  if (`${expected}` !== `${found}`)
    fail(`the forward op takes [${input}] to [${expected}], not to [${found}]`);
}

function exceedsOne(value: PerAxis | undefined): boolean {
  return Array.isArray(value) ? value.some(exceedsOne) : (value as number) > 1;
}

/** The kernels can do both at once, but code written for TensorFlow.js counts on this refusal. */
export function checkStridedOrDilated(strides: PerAxis | undefined, dilations: PerAxis | undefined): void {
  if (exceedsOne(strides) && exceedsOne(dilations)) {
    fail(`strides or dilations must be 1, but they are [${strides}] and [${dilations}]`);
  }
}
