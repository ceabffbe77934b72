import * as tf from '@isotensor/core';
import { STORED_TYPES } from '../../stored-numbers';
import type { TensorFlowType } from '../attribute-values';
import { attribute, input } from '../params';
import { type Emit, type Operand, rows } from '../row';
import { constant, dataFormat } from './fragments';

const x = input.tensor(0);
const paddings = input.pairs(1);

/** The lowest value and the number of values of the integer types that int32 stands in for. */
const NARROW_INTS: Partial<Record<TensorFlowType, [number, number]>> = {
  uint8: [0, 2 ** 8],
  int8: [-(2 ** 7), 2 ** 8],
  uint16: [0, 2 ** 16],
  int16: [-(2 ** 15), 2 ** 16],
};

function castTo(emit: Emit, value: Operand, type: TensorFlowType): Operand {
  const cast = emit('Cast', [value], { dtype: type === 'string' ? type : STORED_TYPES[type].dtype });
  if (!NARROW_INTS[type]) return cast;
  const [lowest, count] = NARROW_INTS[type].map((bound) => constant(emit, bound, 'int32'));
  return emit('Add', [emit('Mod', [emit('Sub', [cast, lowest]), count]), lowest]);
}

function spaceToDepth(images: tf.Tensor, block: number, format: string): tf.Tensor {
  const last = format === 'NHWC' ? images : tf.transpose(images, [0, 2, 3, 1]);
  const [batch, height, width, depth] = last.shape;
  const blocks = tf.reshape(last, [batch, height / block, block, width / block, block * depth]);
  const shape = [batch, height / block, width / block, block * block * depth];
  const moved = tf.reshape(tf.transpose(blocks, [0, 1, 3, 2, 4]), shape);
  return format === 'NHWC' ? moved : tf.transpose(moved, [0, 3, 1, 2]);
}

const blocked = { x, blockSize: attribute.int('block_size'), dataFormat };

export const transformation = [
  rows('Cast', {
    params: {
      x,
      dtype: attribute.dtype('DstT'),
      type: attribute.type('DstT'),
      truncate: attribute.only('Truncate', false),
    },
    lower: ({ x, type }, emit) => castTo(emit, x, type),
  }),
  rows('ExpandDims', {
    params: { x, axis: input.number(1) },
    lower: ({ x, axis }, emit) => emit('ExpandDims', [x], { dim: axis }),
  }),
  rows('Squeeze', {
    params: { x, axis: attribute.numbers(['axis', 'squeeze_dims'], []) },
    run: ({ x, axis }) => tf.squeeze(x, axis.length > 0 ? axis : undefined),
  }),
  ...['Reshape', 'BroadcastTo'].map((type) =>
    rows(type, {
      params: { x, shape: input.numbers(1) },
      lower: ({ x, shape }, emit) => emit(type, { x }, { shape }),
    }),
  ),
  rows('BroadcastArgs', {
    params: { s0: x, s1: input.tensor(1) },
    lower: (inputs, emit) => emit('BroadcastArgs', inputs),
  }),
  rows('EnsureShape', {
    params: { x, shape: attribute.shape('shape') },
    run({ x, shape }) {
      if (!shape || (shape.length === x.rank && shape.every((size, i) => size < 0 || size === x.shape[i])))
        return x;
      throw new Error(`EnsureShape: expected shape [${shape}], but found [${x.shape}]`);
    },
  }),
  rows('Pad', {
    params: { x, paddings },
    lower: ({ x, paddings }, emit) => emit('PadV2', { x }, { paddings }),
  }),
  rows('PadV2', {
    dlOpName: 'pad',
    params: { x, paddings, constantValue: input.number(2) },
    lower: ({ x, ...attrs }, emit) => emit('PadV2', { x }, attrs),
  }),
  rows('MirrorPad', {
    params: { x, paddings, mode: attribute.choice('mode', ['reflect', 'symmetric']) },
    lower: ({ x, ...attrs }, emit) => emit('MirrorPad', { x }, attrs),
  }),
  rows('SpaceToBatchND', {
    params: { x, blockShape: input.numbers(1), paddings: input.pairs(2) },
    lower: ({ x, ...attrs }, emit) => emit('SpaceToBatchND', { x }, attrs),
  }),
  rows('BatchToSpaceND', {
    params: { x, blockShape: input.numbers(1), crops: input.pairs(2) },
    lower: ({ x, ...attrs }, emit) => emit('BatchToSpaceND', { x }, attrs),
  }),
  rows('DepthToSpace', {
    params: blocked,
    lower: ({ x, ...attrs }, emit) => emit('DepthToSpace', { x }, attrs),
  }),
  rows('SpaceToDepth', {
    params: blocked,
    run: ({ x, blockSize, dataFormat }) => spaceToDepth(x, blockSize, dataFormat),
  }),
].flat();
