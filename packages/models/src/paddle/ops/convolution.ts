import { type Builder, type Operand, rows } from '../row';
import { always, groups } from './fragments';
import { explicitBorder, paddingOf, pair, pairIfAny, sameBorder, windowAttrs } from './windows';

const attrs = { ...windowAttrs, dilations: pair.default([1, 1]), groups };

const MAX_LOWERED_GROUPS = 32;

type Convolve = (x: Operand, filter: Operand, depthwise: boolean, parts: number) => Operand;

/**
 * Core has dense and depthwise convolutions. Any other number of groups is a dense one for each.
 * @param stored `[out, in / groups, h, w]`, or `[in, out / groups, h, w]` for a transposed convolution.
 */
function inGroups(g: Builder, x: Operand, stored: Operand, groups: number, convolve: Convolve): Operand {
  const shape = g.shape(stored);
  const [channels, perGroup, height, width] = shape;
  if (shape.length !== 4 || channels % groups !== 0 || groups > channels) {
    throw new Error(`a filter of shape [${shape}] cannot have ${groups} groups`);
  }
  const filter = g.transpose(stored, [2, 3, 1, 0]);
  if (groups === 1) return convolve(x, filter, false, 1);
  if (perGroup === 1)
    return convolve(x, g.reshape(filter, [height, width, groups, channels / groups]), true, 1);
  // Asking for the shape puts this off until the run, so that a short file cannot stand for a huge program.
  if (groups > MAX_LOWERED_GROUPS) g.shape(x);
  const [xs, filters] = [x, filter].map((whole) =>
    g.ops(groups, 'SplitV', [whole], { numOrSizeSplits: groups, axis: 3 }),
  );
  return g.op('Concat', { xs: xs.map((part, i) => convolve(part, filters[i], false, groups)) }, { axis: 3 });
}

function withBias(g: Builder, y: Operand, bias: Operand | undefined): Operand {
  return bias ? g.op('Add', [y, g.reshape(bias, [-1])]) : y;
}

export const convolutionRows = [
  rows('conv2d depthwise_conv2d', {
    inputs: { Input: 'one', Filter: 'one', Bias: 'optional' },
    outputs: ['Output'],
    attrs,
    takesImage: always,
    lower({ Input, Filter, Bias, groups, strides, dilations, paddings, padding_algorithm }, g) {
      // With SAME, Paddle does not dilate.
      const window =
        padding_algorithm === 'SAME'
          ? { strides, pad: 'same' }
          : { strides, dilations, pad: paddingOf(explicitBorder(paddings, padding_algorithm)) };
      const y = inGroups(g, Input, Filter, groups, (x, filter, depthwise) =>
        g.op(depthwise ? 'DepthwiseConv2dNative' : 'Conv2D', [x, filter], window),
      );
      return withBias(g, y, Bias);
    },
  }),
  rows('conv2d_transpose depthwise_conv2d_transpose', {
    inputs: { Input: 'one', Filter: 'one', Bias: 'optional' },
    outputs: ['Output'],
    attrs: { ...attrs, output_size: pairIfAny, output_padding: pairIfAny },
    takesImage: always,
    lower({ Input, Filter, Bias, groups, strides, paddings, padding_algorithm, ...args }, g) {
      const [shape, [, perGroup, ...taps]] = [g.shape(Input), g.shape(Filter)];
      const isSame = padding_algorithm === 'SAME';
      const dilations = isSame ? [1, 1] : args.dilations;
      const border = isSame ? sameBorder(shape, taps, strides) : explicitBorder(paddings, padding_algorithm);
      const size = border.map(([before, after], i) => {
        const least = (shape[i + 1] - 1) * strides[i] + (taps[i] - 1) * dilations[i] + 1 - before - after;
        return args.output_size[i] ?? least + (args.output_padding[i] ?? 0);
      });
      const y = inGroups(g, Input, Filter, groups, (dy, filter, depthwise, parts) =>
        g.op(`${depthwise ? 'DepthwiseConv2dNative' : 'Conv2D'}BackpropInput`, [dy, filter], {
          strides,
          dilations,
          pad: paddingOf(border),
          inputShape: [shape[0], ...size, (perGroup * groups) / parts],
        }),
      );
      return withBias(g, y, Bias);
    },
  }),
].flat();
