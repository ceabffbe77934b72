import type { Tensor, TensorSpec } from '@isotensor/core';
import type { Problems, Window } from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { reduce } from './reduce';
import { runStencil } from './stencil';

export function pool2d({ x, window, kind }: Problems['pool2d'], spec: TensorSpec): Tensor | undefined {
  const { batch, inHeight, inWidth, inChannels } = window;
  if (kind === 'avg' && coversImage(window)) {
    return reduce({ x, outer: batch, length: inHeight * inWidth, inner: inChannels, kind: 'mean' }, spec);
  }
  const output = uninitialized(spec);
  const addresses = {
    source: addressOf(x),
    output: addressOf(output),
    filter: 0,
    bias: 0,
    activationArgs: [],
  };
  runStencil({ kind, activation: 'linear' }, addresses, window);
  return output;
}

/** Global pooling, as many converted models spell it. */
function coversImage(window: Window): boolean {
  const isOnePixel = window.outHeight === 1 && window.outWidth === 1;
  const isDense =
    window.dilationY === 1 && window.dilationX === 1 && window.padTop === 0 && window.padLeft === 0;
  return (
    isOnePixel && isDense && window.filterHeight >= window.inHeight && window.filterWidth >= window.inWidth
  );
}
