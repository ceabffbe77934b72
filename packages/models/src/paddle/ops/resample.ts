// Reading images at other positions than those of their pixels.
import { engine, range, reshape, scalar, type Tensor } from '@isotensor/core';
import type { Builder, Operand } from '../row';
import { ones } from './fragments';

/** The host lists the taps, and a few bytes of a file decide how many there are. */
const MAX_LENGTH = 2 ** 20;

export interface Tap {
  readonly index: number;
  readonly weight: number;
}

/**
 * Gives an axis a new length. Each new position mixes a few of the old ones.
 * @param tapsAt the old positions that a new one reads. They are held within the axis.
 * @param combine by their weighted sum, or by their maximum.
 */
export function resample(
  g: Builder,
  x: Operand,
  axis: number,
  length: number,
  tapsAt: (position: number) => Tap[],
  combine: 'sum' | 'max' = 'sum',
): Operand {
  const shape = g.shape(x);
  if (!(length >= 1 && length <= MAX_LENGTH)) {
    throw new Error(`a new size must be from 1 to ${MAX_LENGTH}, but is ${length}`);
  }
  const lists = Array.from({ length }, (_, position) => tapsAt(position));
  const count = lists.reduce((most, list) => Math.max(most, list.length), 1);
  const taps = lists.flatMap((list) => ones(count).map((_, i) => list[i] ?? { ...list[0], weight: 0 }));
  const indices = taps.map(({ index }) => Math.min(Math.max(index, 0), shape[axis] - 1));
  if (count === 1) return g.op('GatherV2', [x, g.constant(indices, [length], 'int32')], { axis });
  const gathered = g.op('GatherV2', [x, g.constant(indices, [length, count], 'int32')], { axis });
  if (combine === 'max') return g.op('Max', [gathered], { reductionIndices: axis + 1 });
  const weights = g.constant(
    taps.map(({ weight }) => weight),
    [length, count, ...ones(shape.length - axis - 1)],
    'float32',
  );
  return g.op('Sum', [g.op('Multiply', [gathered, weights])], { axis: axis + 1 });
}

/** The pixels of NHWC images at rows and columns of shape `[batch, m, n]`. Zeros surround each image. */
export function pixelsAt(image: Tensor, y: Tensor, x: Tensor, linear: boolean): Tensor {
  const batch = reshape(range(0, image.shape[0], 1, 'int32'), [image.shape[0], 1, 1]);
  return engine().runKernel<Tensor>('SampleImage', { image, batch, y, x, fill: scalar(0) }, { linear });
}
