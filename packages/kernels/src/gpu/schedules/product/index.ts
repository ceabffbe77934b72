// Matrix products, convolutions and their filters' gradients, each as the product of two `Operand`s.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { NO_EPILOGUE } from '../../../ops/linalg/epilogue';
import { merged, restrided, type View, viewOf } from '../../../portable';
import type { Epilogue, Schedules, Window } from '../../../schedules';
import { Bound } from '../../workgroup/kernel';
import { withFusedEpilogue } from '../epilogue';
import type { Digit, Operand } from './operand';
import { multiply } from './plan';
import type { Stages } from './staged';

const SINGLE: readonly Digit[] = [{ size: 1, stride: 0 }];

const digitsOf = ({ shape, strides }: View): Digit[] =>
  shape.map((size, i) => ({ size, stride: strides[i] }));

/** The last two axes of a view, as the left factor. */
function matrixOf(view: View, batch = SINGLE): Operand {
  const [rows, columns] = digitsOf(view).slice(-2);
  return {
    data: new Bound(view),
    offset: view.offset,
    batch,
    outer: [rows],
    depth: [columns],
    image: undefined,
  };
}

const flipped = (operand: Operand): Operand => ({ ...operand, outer: operand.depth, depth: operand.outer });

const byChannel = (x: Tensor, channels: number): Operand =>
  matrixOf(viewOf(x, [x.size / channels, channels]));

/** A row for each window, and a column for each tap and channel. */
function patchesOf(x: Tensor, window: Window): Operand {
  const { inHeight: height, inWidth: width, inChannels, strideY, strideX, dilationY, dilationX } = window;
  const isPointwise =
    window.filterHeight * window.filterWidth * strideY * strideX === 1 &&
    window.outHeight === height &&
    window.outWidth === width &&
    !window.padTop &&
    !window.padLeft;
  if (isPointwise) return byChannel(x, inChannels);
  const row = width * inChannels;
  return {
    data: new Bound(x),
    offset: -window.padTop * row - window.padLeft * inChannels,
    batch: SINGLE,
    outer: [
      { size: window.batch, stride: height * row },
      { size: window.outHeight, stride: strideY * row, down: strideY },
      { size: window.outWidth, stride: strideX * inChannels, across: strideX },
    ],
    depth: [
      { size: window.filterHeight, stride: dilationY * row, down: dilationY },
      { size: window.filterWidth, stride: dilationX * inChannels, across: dilationX },
      { size: inChannels, stride: 1 },
    ],
    image: { top: -window.padTop, left: -window.padLeft, height, width },
  };
}

const sumsOfNothing = (epilogue: Epilogue, output: TensorSpec, { outChannels }: Window): Tensor =>
  withFusedEpilogue(epilogue, output, { channels: outChannels, parts: 0 }, () => undefined);

export const productSchedules = (stages: Stages): Partial<Schedules> => ({
  matMul({ a, b, epilogue }, output) {
    if (output.dtype !== 'float32' || a.shape.at(-1) === 0) return undefined;
    const batches = merged([a, b].map((x) => restrided(x, x.shape.slice(0, -2), x.strides.slice(0, -2))));
    const [left, right] = [a, b].map((x, i) => matrixOf(x, digitsOf(batches[i])));
    return multiply(stages, left, flipped(right), epilogue, output);
  },

  conv2d({ x, filter, window, epilogue }, output) {
    if (x.size === 0 || filter.size === 0) return sumsOfNothing(epilogue, output, window);
    return multiply(
      stages,
      patchesOf(x, window),
      flipped(byChannel(filter, window.outChannels)),
      epilogue,
      output,
    );
  },

  conv2dFilterGradient({ x, dy, window }, output) {
    if (x.size === 0 || dy.size === 0) return sumsOfNothing(NO_EPILOGUE, output, window);
    return multiply(
      stages,
      flipped(patchesOf(x, window)),
      flipped(byChannel(dy, window.outChannels)),
      NO_EPILOGUE,
      output,
    );
  },
});
