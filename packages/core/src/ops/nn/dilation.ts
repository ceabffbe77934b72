import { attr } from '../../definition/attr';
import { defineOp, type OpDefinition } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { checkRank } from '../../tensor/shape';
import type { Tensor3D, Tensor4D, TensorSpec } from '../../tensor/tensor';
import type { PerAxis } from '../arguments';
import { inBatch } from '../batch';
import { unsortedSegmentSum } from '../indexing';
import { reshape } from '../views';
import { WindowArgMax } from './pooling-family';
import {
  checkOutputShape,
  outputShapeOf,
  type Padding,
  slideFilter,
  type Sliding,
  slidingAttrs,
  type SlidingAttrs,
} from './sliding';

const operands = { x: slot.float, filter: slot.float };
const shared = {
  outputs: oneOutput,
  attrs: { ...slidingAttrs(2), dataFormat: attr.oneOf<string>(['NHWC']).default('NHWC') },
};

export function slideDilation(
  { x, filter }: Record<'x' | 'filter', TensorSpec>,
  attrs: SlidingAttrs,
): Sliding {
  checkRank('filter', filter.shape, 3);
  return slideFilter(x.shape, [...filter.shape, 1], attrs, true);
}

const backpropSlots = { ...operands, dy: slot.float };
type Backprop = OpDefinition<typeof backpropSlots, typeof oneOutput, typeof shared.attrs>;

function backprop(name: string, target: 'x' | 'filter'): Backprop {
  return defineOp({
    ...shared,
    name,
    inputs: backpropSlots,
    infer(inputs, attrs) {
      checkOutputShape(slideDilation(inputs, attrs), inputs.x.shape, inputs.dy.shape);
      return inputs[target];
    },
    decompose({ dy, ...inputs }, attrs) {
      const { shape, size } = inputs[target];
      const filterSize = inputs.filter.shape.slice(0, 2);
      const winners = WindowArgMax.call(inputs, {
        ...attrs,
        filterSize,
        within: target === 'x' ? 'batch' : target,
      });
      return reshape(unsortedSegmentSum(reshape(dy, [dy.size]), reshape(winners, [dy.size]), size), shape);
    },
  });
}

const toInput = backprop('Dilation2DBackpropInput', 'x');
const toFilter = backprop('Dilation2DBackpropFilter', 'filter');

/** The largest sum of an element and its tap of the filter, in each window. */
export const Dilation2D = defineOp({
  ...shared,
  name: 'Dilation2D',
  inputs: operands,
  infer: (inputs, attrs) => ({ shape: outputShapeOf(slideDilation(inputs, attrs)), dtype: 'float32' }),
  gradient: {
    x: (dy, { x, filter }, attrs) => toInput.call({ x, filter, dy }, attrs),
    filter: (dy, { x, filter }, attrs) => toFilter.call({ x, filter, dy }, attrs),
  },
});

/**
 * Grey-scale dilation: adds a filter of shape [height, width, channels] to each window, and takes the largest
 * sum in each channel. NaN and padding are passed over.
 * @example dilation2d([[[1], [5], [2]]], [[[0], [1]]], 1, 'valid').print(); // [[[6], [5]]]
 */
export const dilation2d = publicOp(
  'dilation2d',
  <T extends Tensor3D | Tensor4D>(
    x: TensorInput<T>,
    filter: TensorInput<Tensor3D>,
    strides: PerAxis,
    pad: Padding,
    dilations: PerAxis = 1,
    dataFormat: 'NHWC' = 'NHWC',
  ): T => {
    const weights = toTensor(filter, 'filter');
    return inBatch(toTensor(x, 'x'), 4, (batch) =>
      Dilation2D.call({ x: batch, filter: weights }, { strides, pad, dilations, dataFormat }),
    );
  },
);
