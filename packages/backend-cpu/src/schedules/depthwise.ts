import type { Tensor, TensorSpec } from '@isotensor/core';
import { broadcast, type Convolution, viewOf } from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { copy } from './copy';
import { activationArguments } from './epilogue';
import { runStencil } from './stencil';

export function depthwiseConv2d(
  { x, filter, window, epilogue }: Convolution,
  spec: TensorSpec,
): Tensor | undefined {
  // The compiler folds a scale into such a filter, so only a call of the kernel by hand brings one.
  if (epilogue.scale) return undefined;
  const source = repeatChannels(x, window.outChannels / window.inChannels);
  const output = uninitialized(spec);
  runStencil(
    { kind: 'weighted', activation: epilogue.activation },
    {
      source: addressOf(source),
      output: addressOf(output),
      filter: addressOf(filter),
      bias: epilogue.bias ? addressOf(epilogue.bias) : 0,
      activationArgs: activationArguments(epilogue),
    },
    window,
  );
  return output;
}

/** With each channel repeated for each of its filters, input and output channels line up. */
function repeatChannels(x: Tensor, multiplier: number): Tensor {
  if (multiplier === 1) return x;
  const source = broadcast(viewOf(x, [x.size, 1]), [x.size, multiplier]);
  return copy({ source }, source);
}
