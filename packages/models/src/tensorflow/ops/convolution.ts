import type { NamedAttrs } from '@isotensor/core';
import { type Args, attribute, input, toPairs } from '../params';
import { type OpRow, rows } from '../row';
import { channelsLast, dataFormat } from './fragments';
import { emitFused, fusedIgnored, fusedParams } from './fused';

const x = input.tensor(0);
const filter = input.tensor(1);
const strides = attribute.numbers('strides');
const kernelSize = attribute.numbers('ksize');
const plainPad = attribute.choice('padding', ['same', 'valid']);
const volumeFormat = attribute.choice('data_format', ['NDHWC', 'NCDHW'], 'NDHWC');

const window2d = {
  strides,
  pad: attribute.choice('padding', ['same', 'valid', 'explicit']),
  explicitPaddings: attribute.numbers('explicit_paddings', []),
  dataFormat,
};

const conv2d = {
  ...window2d,
  dilations: attribute.numbers('dilations', [1, 1, 1, 1]),
  useCudnnOnGpu: attribute.bool('use_cudnn_on_gpu', true),
};

const fusedConv2d = {
  x,
  filter,
  ...conv2d,
  ...fusedParams,
  filterFormat: attribute.choice('filter_format', ['HWIO'], 'HWIO'),
};

/** One item for each axis, in the order that has the channels last. */
function reordered<T>(name: string, items: readonly T[], format: string): T[] {
  if (items.length !== format.length)
    throw new Error(`${name} must cover ${format.length} axes, but is [${items}]`);
  return format.endsWith('C') ? [...items] : [items[0], ...items.slice(2), items[1]];
}

function spatial(name: string, values: readonly number[], format: string): number[] {
  const [batch, ...rest] = reordered(name, values, format);
  if (batch !== 1 || rest.pop() !== 1)
    throw new Error(`${name} must be 1 for the batch and the channels, but is [${values}]`);
  return rest;
}

function windowAttrs({
  strides,
  pad,
  explicitPaddings,
  dataFormat,
}: Args<typeof window2d, never>): NamedAttrs {
  const attrs = { strides: spatial('strides', strides, dataFormat), pad };
  if (pad !== 'explicit') return attrs;
  const pairs = reordered('explicit_paddings', toPairs(explicitPaddings), dataFormat);
  if ([...pairs[0], ...pairs[3]].some(Boolean))
    throw new Error('explicit_paddings must be 0 for the batch and the channels');
  return { ...attrs, pad: pairs };
}

function convAttrs(args: Args<typeof conv2d, never>): NamedAttrs {
  return {
    ...windowAttrs(args),
    dilations: spatial('dilations', args.dilations, args.dataFormat),
    dataFormat: 'NHWC',
  };
}

function convolution2d(tfOpNames: string, type: string, dlOpName: string): OpRow[] {
  return rows(tfOpNames, {
    dlOpName,
    params: { x, filter, ...conv2d },
    lower: (args, emit) =>
      channelsLast(emit, args.dataFormat, args.x, (x) =>
        emit(type, { x, filter: args.filter }, convAttrs(args)),
      ),
  });
}

function fusedConvolution(tfOpNames: string, type: string, dlOpName: string): OpRow[] {
  return rows(tfOpNames, {
    dlOpName,
    params: fusedConv2d,
    ignored: fusedIgnored,
    lower(args, emit) {
      const unmoved = args.fusedOps.find((name) => name === 'Add' || name === 'Prelu');
      if (unmoved && args.dataFormat === 'NCHW')
        throw new Error(`${unmoved} in fused_ops needs data_format NHWC`);
      return channelsLast(emit, args.dataFormat, args.x, (x) =>
        emitFused(emit, type, { x, filter: args.filter }, convAttrs(args), args),
      );
    },
  });
}

function transposedConvolution(type: string, dlOpName: string): OpRow[] {
  return rows(type, {
    dlOpName,
    params: { outputShape: input.numbers(0), filter, x: input.tensor(2), ...conv2d },
    lower(args, emit) {
      const attrs = {
        ...convAttrs(args),
        inputShape: reordered('input_sizes', args.outputShape, args.dataFormat),
      };
      return channelsLast(emit, args.dataFormat, args.x, (dy) =>
        emit(type, { dy, filter: args.filter }, attrs),
      );
    },
  });
}

function pool2d(type: string): OpRow[] {
  return rows(type, {
    params: { x, kernelSize, ...window2d },
    lower(args, emit) {
      const attrs = { ...windowAttrs(args), filterSize: spatial('ksize', args.kernelSize, args.dataFormat) };
      return channelsLast(emit, args.dataFormat, args.x, (x) => emit(type, { x }, attrs));
    },
  });
}

function pool3d(type: string): OpRow[] {
  return rows(type, {
    params: { x, kernelSize, strides, pad: plainPad, dataFormat: volumeFormat },
    lower({ x, kernelSize, strides, pad, dataFormat }, emit) {
      const attrs = {
        filterSize: spatial('ksize', kernelSize, dataFormat),
        strides: spatial('strides', strides, dataFormat),
        pad,
      };
      return channelsLast(emit, dataFormat, x, (x) => emit(type, { x }, attrs));
    },
  });
}

export const convolution = [
  convolution2d('Conv2D', 'Conv2D', 'conv2d'),
  convolution2d('DepthwiseConv2d DepthwiseConv2dNative', 'DepthwiseConv2dNative', 'depthwiseConv2d'),
  fusedConvolution('_FusedConv2D', 'FusedConv2D', 'fusedConv2d'),
  fusedConvolution(
    'FusedDepthwiseConv2dNative _FusedDepthwiseConv2dNative',
    'FusedDepthwiseConv2D',
    'fusedDepthwiseConv2d',
  ),
  transposedConvolution('Conv2DBackpropInput', 'conv2dTranspose'),
  transposedConvolution('DepthwiseConv2dNativeBackpropInput', 'depthwiseConv2dTranspose'),
  pool2d('AvgPool'),
  pool2d('MaxPool'),
  pool3d('AvgPool3D'),
  pool3d('MaxPool3D'),
  rows('Conv1D', {
    dlOpName: 'conv1d',
    params: {
      x,
      filter,
      stride: attribute.int('stride'),
      pad: plainPad,
      dataFormat: attribute.choice('data_format', ['NWC', 'NCW'], 'NWC'),
      dilation: attribute.int('dilation', 1),
    },
    lower: ({ x, filter, stride, pad, dataFormat, dilation }, emit) =>
      channelsLast(emit, dataFormat, x, (input) => {
        const inputs = {
          x: emit('ExpandDims', { input }, { dim: 1 }),
          filter: emit('ExpandDims', [filter], { dim: 0 }),
        };
        const value = emit('Conv2D', inputs, { strides: [1, stride], pad, dilations: [1, dilation] });
        return emit.several(1, 'Unpack', { value }, { axis: 1 })[0];
      }),
  }),
  rows('Conv3D', {
    dlOpName: 'conv3d',
    params: {
      x,
      filter,
      strides,
      pad: plainPad,
      dataFormat: volumeFormat,
      dilations: attribute.numbers('dilations', [1, 1, 1, 1, 1]),
    },
    lower({ x, filter, strides, pad, dataFormat, dilations }, emit) {
      const attrs = {
        strides: spatial('strides', strides, dataFormat),
        dilations: spatial('dilations', dilations, dataFormat),
        pad,
      };
      return channelsLast(emit, dataFormat, x, (x) => emit('Conv3D', { x, filter }, attrs));
    },
  }),
  rows('Dilation2D', {
    dlOpName: 'dilation2d',
    params: { x, filter, strides, dilations: attribute.numbers('rates'), pad: plainPad },
    lower: ({ x, filter, strides, dilations, pad }, emit) =>
      emit(
        'Dilation2D',
        { x, filter },
        { strides: spatial('strides', strides, 'NHWC'), dilations: spatial('rates', dilations, 'NHWC'), pad },
      ),
  }),
  rows('MaxPoolWithArgmax', {
    params: {
      x,
      kernelSize,
      strides,
      pad: plainPad,
      includeBatchInIndex: attribute.bool('include_batch_in_index', false),
    },
    outputs: 2,
    lower({ x, kernelSize, strides, pad, includeBatchInIndex }, emit) {
      const window = {
        filterSize: spatial('ksize', kernelSize, 'NHWC'),
        strides: spatial('strides', strides, 'NHWC'),
        pad,
      };
      return emit.several(2, 'MaxPoolWithArgmax', { x }, { ...window, includeBatchInIndex });
    },
  }),
].flat();
