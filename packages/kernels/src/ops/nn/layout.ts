// Kernels here work with channels last, and schedules on images.
import { type Tensor, type TensorSpec, transpose } from '@isotensor/core';
import type { Shape } from '@isotensor/core/backend';
import type { Sliding, SlidingAxis } from '@isotensor/core/internal';
import type { Window } from '../../schedules';

function movedAxis(list: Shape, from: number, to: number): number[] {
  return list.toSpliced(from, 1).toSpliced(to, 0, list[from]);
}

function withAxisMoved(x: Tensor, from: number, to: number): Tensor {
  return transpose(x, movedAxis([...x.shape.keys()], from, to));
}

export function channelsLast(x: Tensor, { channelsFirst }: Sliding): Tensor {
  return channelsFirst ? withAxisMoved(x, 1, x.rank - 1) : x;
}

/** Has `compute` make `output` with channels last, and gives it in the layout of the op. */
export function inLayout(
  { channelsFirst }: Sliding,
  output: TensorSpec,
  compute: (output: TensorSpec) => Tensor,
): Tensor {
  if (!channelsFirst) return compute(output);
  const last = output.shape.length - 1;
  return withAxisMoved(compute({ shape: movedAxis(output.shape, 1, last), dtype: output.dtype }), last, 1);
}

export function toWindow({ batch, inChannels, outChannels, axes }: Sliding): Window {
  const [y, x] = axes;
  return {
    batch,
    inHeight: y.input,
    inWidth: x.input,
    inChannels,
    outHeight: y.output,
    outWidth: x.output,
    outChannels,
    filterHeight: y.taps,
    filterWidth: x.taps,
    strideY: y.stride,
    strideX: x.stride,
    dilationY: y.dilation,
    dilationX: x.dilation,
    padTop: y.padding,
    padLeft: x.padding,
  };
}

export function axesOf(window: Window): SlidingAxis[] {
  const { inHeight, outHeight, filterHeight, strideY, dilationY, padTop } = window;
  const { inWidth, outWidth, filterWidth, strideX, dilationX, padLeft } = window;
  return [
    {
      input: inHeight,
      output: outHeight,
      taps: filterHeight,
      stride: strideY,
      dilation: dilationY,
      padding: padTop,
    },
    {
      input: inWidth,
      output: outWidth,
      taps: filterWidth,
      stride: strideX,
      dilation: dilationX,
      padding: padLeft,
    },
  ];
}

export function gridOf({ batch, outHeight, outWidth, outChannels }: Window): Shape {
  return [batch, outHeight, outWidth, outChannels];
}

export function floats(...shape: number[]): TensorSpec {
  return { shape, dtype: 'float32' };
}
