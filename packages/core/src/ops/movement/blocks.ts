import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot, taking } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { type Shape, sizeFromShape } from '../../tensor/shape';
import type { Tensor, Tensor4D } from '../../tensor/tensor';
import { reshape } from '../views';
import { pad, type Paddings } from './pad';
import { transpose } from './reorder';
import { slice } from './slice';

/** Splits the axes into `parts`, reorders those, and joins them into `shape`. */
function regroup(x: Tensor, parts: number[], perm: number[], shape: number[]): Tensor {
  return reshape(transpose(reshape(x, parts), perm), shape);
}

function depthToSpaceShape(shape: Shape, block: number, dataFormat: string): number[] {
  const channels = dataFormat === 'NHWC' ? 3 : 1;
  if (shape.length !== 4 || shape[channels] % block ** 2 !== 0) {
    fail(`x must have rank 4 and a multiple of ${block ** 2} channels, but has shape [${shape}]`);
  }
  return shape.map((size, axis) =>
    axis === 0 ? size : axis === channels ? size / block ** 2 : size * block,
  );
}

/** Channels laid out as square blocks of pixels. */
const DepthToSpace = defineOp({
  name: 'DepthToSpace',
  inputs: { x: taking('float32', 'bool', 'complex64', 'string') },
  outputs: oneOutput,
  attrs: { blockSize: attr.int().atLeast(2), dataFormat: attr.oneOf(['NHWC', 'NCHW']).default('NHWC') },
  infer: ({ x }, { blockSize, dataFormat }) => ({
    shape: depthToSpaceShape(x.shape, blockSize, dataFormat),
    dtype: x.dtype,
  }),
  decompose({ x }, { blockSize: block, dataFormat }) {
    const shape = depthToSpaceShape(x.shape, block, dataFormat);
    return dataFormat === 'NHWC'
      ? regroup(x, [...x.shape.slice(0, 3), block, block, shape[3]], [0, 1, 3, 2, 4, 5], shape)
      : regroup(x, [shape[0], block, block, shape[1], ...x.shape.slice(2)], [0, 3, 4, 1, 5, 2], shape);
  },
});

/**
 * Turns each pixel of a batch of images into a square of `blockSize` pixels a side, made of its channels.
 * @example depthToSpace([[[[1, 2, 3, 4]]]], 2).print(); // [[[[1], [2]], [[3], [4]]]]
 */
export const depthToSpace = publicOp(
  'depthToSpace',
  (x: TensorInput<Tensor4D>, blockSize: number, dataFormat?: 'NHWC' | 'NCHW'): Tensor4D =>
    DepthToSpace.call({ x: toTensor(x, 'x') }, { blockSize, dataFormat }) as Tensor4D,
);

/** A shape as its batch, the axes that blocks cover, and the rest. `margins` is checked on the way. */
function aroundBlocks(shape: Shape, blockShape: Shape, margins: Paddings): [number, number[], number[]] {
  const { length } = blockShape;
  if (shape.length <= length) fail(`x needs a batch axis and ${length} more, but has shape [${shape}]`);
  if (margins.length !== length)
    fail(`blockShape [${blockShape}] needs ${length} pairs, but found ${margins.length}`);
  return [shape[0], shape.slice(1, length + 1), shape.slice(length + 1)];
}

function batchedShape(shape: Shape, blockShape: Shape, paddings: Paddings): number[] {
  const [batch, space, rest] = aroundBlocks(shape, blockShape, paddings);
  const padded = space.map((size, i) => paddings[i][0] + size + paddings[i][1]);
  const counts = padded.map((size, i) => size / blockShape[i]);
  if (!counts.every(Number.isInteger))
    fail(`blockShape [${blockShape}] must divide the padded sizes [${padded}]`);
  return [batch * sizeFromShape(blockShape), ...counts, ...rest];
}

const blockShape = attr.ints().atLeast(1);

/** One batch for each position within a block. */
const SpaceToBatchND = defineOp({
  name: 'SpaceToBatchND',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { blockShape, paddings: attr.intPairs().atLeast(0) },
  infer: ({ x }, { blockShape, paddings }) => ({
    shape: batchedShape(x.shape, blockShape, paddings),
    dtype: x.dtype,
  }),
  decompose({ x }, { blockShape, paddings }) {
    const shape = batchedShape(x.shape, blockShape, paddings);
    const rest = sizeFromShape(shape.slice(blockShape.length + 1));
    const parts = [x.shape[0], ...blockShape.flatMap((size, i) => [shape[i + 1], size]), rest];
    const within = blockShape.map((_, i) => 2 * i + 2);
    const padded = pad(
      x,
      shape.map((_, axis) => paddings[axis - 1] ?? [0, 0]),
    );
    return regroup(padded, parts, [...within, 0, ...within.map((axis) => axis - 1), parts.length - 1], shape);
  },
});

/**
 * Pads the axes after the first, cuts them into blocks, and makes a batch of each position within a block.
 * @example spaceToBatchND([[1, 2, 3, 4]], [2], [[0, 0]]).print(); // [[1, 3], [2, 4]]
 */
export const spaceToBatchND = publicOp(
  'spaceToBatchND',
  <T extends Tensor>(x: TensorInput<T>, blockShape: readonly number[], paddings: Paddings): T =>
    SpaceToBatchND.call({ x: toTensor(x, 'x') }, { blockShape, paddings }) as T,
);

function unbatchedShape(shape: Shape, blockShape: Shape, crops: Paddings): number[] {
  const [batch, counts, rest] = aroundBlocks(shape, blockShape, crops);
  const positions = sizeFromShape(blockShape);
  if (batch % positions !== 0) fail(`the batch must be a multiple of ${positions}, but is ${batch}`);
  const space = counts.map((count, i) => count * blockShape[i] - crops[i][0] - crops[i][1]);
  if (space.some((size) => size < 0)) fail(`the crops are too large: they leave sizes [${space}]`);
  return [batch / positions, ...space, ...rest];
}

/** Batches interleaved as the positions within blocks. */
const BatchToSpaceND = defineOp({
  name: 'BatchToSpaceND',
  inputs: { x: slot.any },
  outputs: oneOutput,
  attrs: { blockShape, crops: attr.intPairs().atLeast(0) },
  infer: ({ x }, { blockShape, crops }) => ({
    shape: unbatchedShape(x.shape, blockShape, crops),
    dtype: x.dtype,
  }),
  decompose({ x }, { blockShape, crops }): Tensor {
    const shape = unbatchedShape(x.shape, blockShape, crops);
    const [, counts, rest] = aroundBlocks(x.shape, blockShape, crops);
    const { length } = blockShape;
    const whole = regroup(
      x,
      [...blockShape, shape[0], ...counts, sizeFromShape(rest)],
      [length, ...counts.flatMap((_, i) => [length + 1 + i, i]), 2 * length + 1],
      [shape[0], ...counts.map((count, i) => count * blockShape[i]), ...rest],
    );
    return slice(whole, [0, ...crops.map(([before]) => before)], shape);
  },
});

/**
 * Undoes `spaceToBatchND`: interleaves batches as the positions within blocks, and crops the result.
 * @example batchToSpaceND([[1, 3], [2, 4]], [2], [[0, 1]]).print(); // [[1, 2, 3]]
 */
export const batchToSpaceND = publicOp(
  'batchToSpaceND',
  <T extends Tensor>(x: TensorInput<T>, blockShape: readonly number[], crops: Paddings): T =>
    BatchToSpaceND.call({ x: toTensor(x, 'x') }, { blockShape, crops }) as T,
);
