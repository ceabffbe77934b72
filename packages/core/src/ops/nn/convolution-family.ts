// A convolution and its two gradients are the three partial derivatives of one trilinear form, so the
// gradients of each are the other two. Imports no op: see lowering.ts.
import { type Attr, attr } from '../../definition/attr';
import { defineOp, type OpDefinition } from '../../definition/define-op';
import { oneOutput, slot, type Taking } from '../../definition/slots';
import type { Shape } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import {
  checkOutputShape,
  outputShapeOf,
  slideFilter,
  type SlidingAttrs,
  slidingAttrs,
  type SlidingAttrTable,
} from './sliding';

type Member<Inputs extends string, ShapeAttr extends string = never> = OpDefinition<
  Record<Inputs, Taking>,
  typeof oneOutput,
  SlidingAttrTable & Record<ShapeAttr, Attr<Shape, true>>
>;

export interface ConvolutionFamily {
  readonly depthwise: boolean;
  readonly forward: Member<'x' | 'filter'>;
  readonly backpropInput: Member<'dy' | 'filter', 'inputShape'>;
  readonly backpropFilter: Member<'x' | 'dy', 'filterShape'>;
}

function convolutionFamily(name: string, rank: number, depthwise: boolean, suffix = ''): ConvolutionFamily {
  const attrs = slidingAttrs(rank);
  const shape = attr.ints().atLeast(0);
  const toInput = (dy: Tensor, filter: Tensor, x: TensorSpec, given: SlidingAttrs): Tensor =>
    family.backpropInput.call({ dy, filter }, { ...given, inputShape: x.shape });
  const toFilter = (x: Tensor, dy: Tensor, filter: TensorSpec, given: SlidingAttrs): Tensor =>
    family.backpropFilter.call({ x, dy }, { ...given, filterShape: filter.shape });

  const family: ConvolutionFamily = {
    depthwise,
    /** The sums of products of a filter with each window of x. */
    forward: defineOp({
      name,
      inputs: { x: slot.float, filter: slot.float },
      outputs: oneOutput,
      attrs,
      infer: ({ x, filter }, given) => ({
        shape: outputShapeOf(slideFilter(x.shape, filter.shape, given, depthwise)),
        dtype: 'float32',
      }),
      gradient: {
        x: (dy, { x, filter }, given) => toInput(dy, filter, x, given),
        filter: (dy, { x, filter }, given) => toFilter(x, dy, filter, given),
      },
    }),
    backpropInput: defineOp({
      name: `${name}BackpropInput${suffix}`,
      inputs: { dy: slot.float, filter: slot.float },
      outputs: oneOutput,
      attrs: { ...attrs, inputShape: shape },
      infer({ dy, filter }, given) {
        const { inputShape } = given;
        checkOutputShape(slideFilter(inputShape, filter.shape, given, depthwise), inputShape, dy.shape);
        return { shape: inputShape, dtype: 'float32' };
      },
      gradient: {
        dy: (x, { filter }, given) => family.forward.call({ x, filter }, given),
        filter: (x, { dy, filter }, given) => toFilter(x, dy, filter, given),
      },
    }),
    backpropFilter: defineOp({
      name: `${name}BackpropFilter${suffix}`,
      inputs: { x: slot.float, dy: slot.float },
      outputs: oneOutput,
      attrs: { ...attrs, filterShape: shape },
      infer({ x, dy }, given) {
        checkOutputShape(slideFilter(x.shape, given.filterShape, given, depthwise), x.shape, dy.shape);
        return { shape: given.filterShape, dtype: 'float32' };
      },
      gradient: {
        x: (filter, { x, dy }, given) => toInput(dy, filter, x, given),
        dy: (filter, { x }, given) => family.forward.call({ x, filter }, given),
      },
    }),
  };
  return family;
}

export const conv2dFamily = convolutionFamily('Conv2D', 2, false);
export const conv3dFamily = convolutionFamily('Conv3D', 3, false, 'V2');
export const depthwiseFamily = convolutionFamily('DepthwiseConv2dNative', 2, true);
