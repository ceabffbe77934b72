import type { Tensor, TensorSpec } from '@isotensor/core';
import {
  conv2dFamily,
  conv3dFamily,
  type ConvolutionFamily,
  depthwiseFamily,
  FusedConv2D,
  FusedDepthwiseConv2D,
  slideFilter,
  type Sliding,
} from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import type { Epilogue } from '../../schedules';
import { NO_EPILOGUE, withEpilogue } from '../linalg/epilogue';
import { type Convolver, dense } from './convolution';
import { depthwise } from './depthwise';
import { channelsLast, inLayout } from './layout';

function convolve(
  convolver: Convolver,
  { x, filter }: Record<'x' | 'filter', Tensor>,
  sliding: Sliding,
  output: TensorSpec,
  epilogue: Epilogue,
): Tensor {
  return inLayout(sliding, output, (y) =>
    convolver.forward(channelsLast(x, sliding), filter, sliding, y, epilogue),
  );
}

function defineFamily(family: ConvolutionFamily, convolver: Convolver): void {
  defineKernel(family.forward, (inputs, attrs, output) => {
    const sliding = slideFilter(inputs.x.shape, inputs.filter.shape, attrs, family.depthwise);
    return convolve(convolver, inputs, sliding, output, NO_EPILOGUE);
  });

  defineKernel(family.backpropInput, ({ dy, filter }, attrs, output) => {
    const sliding = slideFilter(output.shape, filter.shape, attrs, family.depthwise);
    return inLayout(sliding, output, (dx) =>
      convolver.toInput(channelsLast(dy, sliding), filter, sliding, dx),
    );
  });

  defineKernel(family.backpropFilter, ({ x, dy }, attrs, output) => {
    const sliding = slideFilter(x.shape, output.shape, attrs, family.depthwise);
    return convolver.toFilter(channelsLast(x, sliding), channelsLast(dy, sliding), sliding, output);
  });
}

function defineFused(definition: typeof FusedConv2D, convolver: Convolver): void {
  defineKernel(definition, (inputs, attrs, output) => {
    const sliding = slideFilter(inputs.x.shape, inputs.filter.shape, attrs, convolver === depthwise);
    return withEpilogue(inputs, attrs, sliding.outChannels, sliding.channelsFirst, (epilogue) =>
      convolve(convolver, inputs, sliding, output, epilogue),
    );
  });
}

defineFamily(conv2dFamily, dense);
defineFamily(conv3dFamily, dense);
defineFamily(depthwiseFamily, depthwise);
defineFused(FusedConv2D, dense);
defineFused(FusedDepthwiseConv2D, depthwise);
