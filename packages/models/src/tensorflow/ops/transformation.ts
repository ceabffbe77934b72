import * as tf from '@isotensor/core';
import { STORED_TYPES } from '../../stored-numbers';
import type { TensorFlowType } from '../attribute-values';
import { FitsInt32, isWideType, wrappedTo } from '../integer-types';
import { attribute, input } from '../params';
import { fitsShape } from '../resources/tensor-list';
import { type Emit, type Operand, rows } from '../row';
import { dataFormat } from './fragments';

const x = input.tensor(0);
const paddings = input.pairs(1);

function castTo(emit: Emit, value: Operand, type: TensorFlowType, from: tf.DataType): Operand {
  const cast = emit('Cast', [value], { dtype: type === 'string' ? type : STORED_TYPES[type].dtype });
  if (!isWideType(type) || (type === 'int64' && from !== 'float32')) return wrappedTo(emit, cast, type);
  return emit(FitsInt32.name, [cast, value], { isExact: true, isUnsigned: type !== 'int64' });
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
      from: attribute.dtype('SrcT', 'float32'),
      truncate: attribute.only('Truncate', false),
    },
    lower: ({ x, type, from }, emit) => castTo(emit, x, type, from),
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
      if (fitsShape(x.shape, shape)) return x;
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
  ...[
    ['SpaceToBatch', 'paddings'],
    ['BatchToSpace', 'crops'],
  ].map(([tfOpName, edges]) =>
    rows(tfOpName, {
      params: { x, edges: input.pairs(1), size: attribute.int('block_size') },
      lower: (args, emit) =>
        emit(`${tfOpName}ND`, [args.x], { blockShape: [args.size, args.size], [edges]: args.edges }),
    }),
  ),
  rows('DepthToSpace', {
    params: blocked,
    lower: ({ x, ...attrs }, emit) => emit('DepthToSpace', { x }, attrs),
  }),
  rows('SpaceToDepth', {
    params: blocked,
    run: ({ x, blockSize, dataFormat }) => spaceToDepth(x, blockSize, dataFormat),
  }),
].flat();
