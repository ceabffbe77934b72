import type { NamedAttrs } from '@isotensor/core';
import { grouped } from '../grouped';
import { type Args, attribute, input, toPairs } from '../params';
import { type Emit, type Operand, type OpRow, rows } from '../row';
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
        emit(grouped(type), { x, filter: args.filter }, convAttrs(args)),
      ),
  });
}

function fusedConvolution(tfOpNames: string, type: string, dlOpName: string): OpRow[] {
  return rows(tfOpNames, {
    dlOpName,
    params: fusedConv2d,
    ignored: fusedIgnored,
    lower(args, emit) {
      const { filter, dataFormat, fusedOps } = args;
      const attrs = convAttrs(args);
      const convolve = (x: Operand): Operand => emitFused(emit, grouped(type), { x, filter }, attrs, args);
      if (dataFormat === 'NHWC' || !fusedOps.some((name) => name === 'Add' || name === 'Prelu')) {
        return channelsLast(emit, dataFormat, args.x, convolve);
      }
      // These two have operands in the layout of the result, so that must stay.
      if (fusedOps.includes('FusedBatchNorm') || fusedOps.lastIndexOf('BiasAdd') > 0) {
        throw new Error(`fused_ops [${fusedOps}] need data_format NHWC`);
      }
      Object.assign(attrs, {
        dataFormat,
        pad: args.pad === 'explicit' ? toPairs(args.explicitPaddings) : args.pad,
      });
      return convolve(args.x);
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
        emit(grouped(type), { dy, filter: args.filter }, attrs),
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

function plainPool(
  emit: Emit,
  type: string,
  args: { x: Operand; kernelSize: number[]; strides: number[]; pad: string; dataFormat: string },
): Operand {
  const { kernelSize, strides, pad, dataFormat } = args;
  const attrs = {
    filterSize: spatial('ksize', kernelSize, dataFormat),
    strides: spatial('strides', strides, dataFormat),
    pad,
  };
  return channelsLast(emit, dataFormat, args.x, (x) => emit(type, { x }, attrs));
}

function pool3d(type: string): OpRow[] {
  return rows(type, {
    params: { x, kernelSize, strides, pad: plainPad, dataFormat: volumeFormat },
    lower: (args, emit) => plainPool(emit, type, args),
  });
}

const conv3d = {
  filter,
  strides,
  pad: plainPad,
  dataFormat: volumeFormat,
  dilations: attribute.numbers('dilations', [1, 1, 1, 1, 1]),
};

function volumeAttrs({ strides, dilations, pad, dataFormat }: Args<typeof conv3d, Operand>): NamedAttrs {
  return {
    strides: spatial('strides', strides, dataFormat),
    dilations: spatial('dilations', dilations, dataFormat),
    pad,
  };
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
        const value = emit(grouped('Conv2D'), inputs, {
          strides: [1, stride],
          pad,
          dilations: [1, dilation],
        });
        return emit.several(1, 'Unpack', { value }, { axis: 1 })[0];
      }),
  }),
  rows('Conv3D', {
    dlOpName: 'conv3d',
    params: { x, ...conv3d },
    lower: (args, emit) =>
      channelsLast(emit, args.dataFormat, args.x, (x) =>
        emit(grouped('Conv3D'), { x, filter: args.filter }, volumeAttrs(args)),
      ),
  }),
  rows('Conv3DBackpropInputV2', {
    dlOpName: 'conv3dTranspose',
    params: { outputShape: input.numbers(0), x: input.tensor(2), ...conv3d },
    lower(args, emit) {
      const attrs = {
        ...volumeAttrs(args),
        inputShape: reordered('input_sizes', args.outputShape, args.dataFormat),
      };
      return channelsLast(emit, args.dataFormat, args.x, (dy) =>
        emit(grouped('Conv3DBackpropInputV2'), { dy, filter: args.filter }, attrs),
      );
    },
  }),
  rows('MaxPoolV2', {
    dlOpName: 'maxPool',
    params: { x, kernelSize: input.numbers(1), strides: input.numbers(2), pad: plainPad, dataFormat },
    lower: (args, emit) => plainPool(emit, 'MaxPool', args),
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
    outputs: ['output', 'argmax'],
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
