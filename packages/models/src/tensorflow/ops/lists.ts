// TensorFlow 2's tensor lists, and TensorFlow 1's tensor arrays.
import * as tf from '@isotensor/core';
import { attribute, input } from '../params';
import { Handle } from '../resources/handle';
import {
  arrayAt,
  type Entries,
  type ListType,
  type PartialShape,
  TensorArray,
  TensorList,
} from '../resources/tensor-list';
import { rows } from '../row';
import { done } from './fragments';

const { from } = TensorList;
const first = input.tensor(0);
const dtype = attribute.dtype('element_dtype');

/** A scalar, which is -1, stands for an unknown rank. */
function shapeIn(tensor: tf.Tensor): PartialShape {
  return tensor.rank === 0 ? null : [...tensor.dataSync()];
}

function listType(dtype: tf.DataType, shape: tf.Tensor, maxLength = -1): ListType {
  return { dtype, elementShape: shapeIn(shape), maxLength: maxLength < 0 ? Infinity : maxLength };
}

function entriesAt(indices: readonly number[], tensor: tf.Tensor): Entries {
  if (indices.length !== tensor.shape[0])
    throw new Error(`${indices.length} indices do not fit shape [${tensor.shape}]`);
  return indices.length === 0 ? [] : tf.unstack(tensor).map((element, i) => [indices[i], element]);
}

const pieces = (tensor: tf.Tensor, lengths: number[]): Entries => [...tf.split(tensor, lengths).entries()];

/** The elements joined along their first axis, and the length of each. */
function joined(list: TensorList, shapeAfterFirst: PartialShape): tf.Tensor[] {
  const elements = Array.from({ length: list.length }, (_, i) => list.get(i));
  const lengths = tf.tensor1d(
    elements.map(({ shape }) => shape[0]),
    'int32',
  );
  const rest = shapeAfterFirst ?? list.type.elementShape?.slice(1) ?? [];
  return [elements.length > 0 ? tf.concat(elements) : tf.zeros([0, ...rest], list.type.dtype), lengths];
}

function scattered(type: ListType, tensor: tf.Tensor, indices: number[], least = 0): TensorList {
  return TensorList.of(type, 0).grown(entriesAt(indices, tensor), least);
}

const scattering = { tensor: first, indices: input.numbers(1), elementShape: input.tensor(2) };

const tensorLists = [
  rows('EmptyTensorList', {
    params: { elementShape: first, maxLength: input.number(1), dtype },
    run: ({ elementShape, maxLength, dtype }) => TensorList.of(listType(dtype, elementShape, maxLength), 0),
  }),
  rows('TensorListReserve', {
    params: { elementShape: first, length: input.number(1), dtype },
    run: ({ elementShape, length, dtype }) => TensorList.of(listType(dtype, elementShape), length),
  }),
  rows('TensorListFromTensor', {
    params: { tensor: first, elementShape: input.tensor(1) },
    run: ({ tensor, elementShape }) =>
      scattered(listType(tensor.dtype, elementShape), tensor, [...Array(tensor.shape[0]).keys()]),
  }),
  rows('TensorListScatter', {
    params: scattering,
    run: ({ tensor, indices, elementShape }) =>
      scattered(listType(tensor.dtype, elementShape), tensor, indices),
  }),
  rows('TensorListScatterV2', {
    params: { ...scattering, length: input.number(3) },
    run: ({ tensor, indices, elementShape, length }) =>
      scattered(listType(tensor.dtype, elementShape), tensor, indices, Math.max(0, length)),
  }),
  rows('TensorListScatterIntoExistingList', {
    params: { list: first, tensor: input.tensor(1), indices: input.numbers(2) },
    run: ({ list, tensor, indices }) => from(list).grown(entriesAt(indices, tensor)),
  }),
  rows('TensorListElementShape', {
    params: { list: first },
    run: ({ list }) => tf.tensor(from(list).type.elementShape?.slice() ?? -1, undefined, 'int32'),
  }),
  rows('TensorListSplit', {
    params: { tensor: first, elementShape: input.tensor(1), lengths: input.numbers(2) },
    run: ({ tensor, elementShape, lengths }) =>
      TensorList.of(listType(tensor.dtype, elementShape), lengths.length, pieces(tensor, lengths)),
  }),
  rows('TensorListSetItem', {
    params: {
      list: first,
      index: input.number(1),
      tensor: input.tensor(2),
      grows: attribute.bool('resize_if_index_out_of_bounds', false),
    },
    run: ({ list, index, tensor, grows }) =>
      grows ? from(list).grown([[index, tensor]]) : from(list).with([[index, tensor]]),
  }),
  rows('TensorListPushBack', {
    params: { list: first, tensor: input.tensor(1) },
    run: ({ list, tensor }) => from(list).grown([[from(list).length, tensor]]),
  }),
  rows('TensorListPopBack', {
    params: { list: first, elementShape: input.tensor(1) },
    outputs: ['output_handle', 'tensor'],
    run({ list, elementShape }) {
      const last = from(list).length - 1;
      const element = from(list).get(last, shapeIn(elementShape));
      return [from(list).with([], last), element];
    },
  }),
  rows('TensorListResize', {
    params: { list: first, length: input.number(1) },
    run: ({ list, length }) => from(list).with([], length),
  }),
  rows('TensorListLength', {
    params: { list: first },
    run: ({ list }) => tf.scalar(from(list).length, 'int32'),
  }),
  rows('TensorListGetItem', {
    params: { list: first, index: input.number(1), elementShape: input.tensor(2) },
    run: ({ list, index, elementShape }) => from(list).get(index, shapeIn(elementShape)),
  }),
  rows('TensorListGather', {
    params: { list: first, indices: input.numbers(1), elementShape: input.tensor(2) },
    run: ({ list, indices, elementShape }) => from(list).stack(indices, shapeIn(elementShape)),
  }),
  rows('TensorListStack', {
    params: { list: first, elementShape: input.tensor(1), length: attribute.int('num_elements', -1) },
    run({ list, elementShape, length }) {
      const found = from(list).length;
      if (length >= 0 && length !== found)
        throw new Error(`expected a list of ${length} tensors, but found ${found}`);
      return from(list).stack(undefined, shapeIn(elementShape));
    },
  }),
  rows('TensorListConcat', {
    params: { list: first, elementShape: attribute.shape('element_shape', null) },
    outputs: ['tensor', 'lengths'],
    run: ({ list, elementShape }) => joined(from(list), elementShape?.slice(1) ?? null),
  }),
  rows('TensorListConcatV2', {
    params: { list: first, elementShape: input.tensor(1), leadingDims: input.tensor(2) },
    outputs: ['tensor', 'lengths'],
    run: ({ list, elementShape }) => joined(from(list), shapeIn(elementShape)?.slice(1) ?? null),
  }),
];

// Every op on an array takes a "flow", a dummy that puts the ops in order, and one that writes gives it on.
const handle = first;

function write(handle: tf.Tensor, entries: Entries, flow: tf.Tensor): tf.Tensor {
  arrayAt(handle).write(entries);
  return flow;
}

const tensorArrays = [
  rows('TensorArrayV3', {
    params: {
      size: input.number(0),
      dtype: attribute.dtype('dtype'),
      elementShape: attribute.shape('element_shape', null),
      dynamicSize: attribute.bool('dynamic_size', false),
    },
    outputs: ['handle', 'flow'],
    // They let TensorFlow free or check sooner. What they would refuse is allowed.
    ignored: ['clear_after_read', 'identical_element_shapes', 'tensor_array_name'],
    run({ size, dtype, elementShape, dynamicSize }) {
      const type = { dtype, elementShape, maxLength: dynamicSize ? Infinity : size };
      return [Handle.on(new TensorArray(TensorList.of(type, size))), tf.scalar(0)];
    },
  }),
  rows('TensorArrayWriteV3', {
    params: { handle, index: input.number(1), tensor: input.tensor(2), flow: input.tensor(3) },
    run: ({ handle, index, tensor, flow }) => write(handle, [[index, tensor]], flow),
  }),
  rows('TensorArrayScatterV3', {
    params: { handle, indices: input.numbers(1), tensor: input.tensor(2), flow: input.tensor(3) },
    run: ({ handle, indices, tensor, flow }) => write(handle, entriesAt(indices, tensor), flow),
  }),
  rows('TensorArraySplitV3', {
    params: { handle, tensor: input.tensor(1), lengths: input.numbers(2), flow: input.tensor(3) },
    run: ({ handle, tensor, lengths, flow }) => write(handle, pieces(tensor, lengths), flow),
  }),
  rows('TensorArrayReadV3', {
    params: { handle, index: input.number(1), flow: input.tensor(2) },
    run: ({ handle, index }) => arrayAt(handle).list.get(index),
  }),
  rows('TensorArrayGatherV3', {
    params: {
      handle,
      indices: input.numbers(1),
      flow: input.tensor(2),
      elementShape: attribute.shape('element_shape', null),
    },
    run: ({ handle, indices, elementShape }) => arrayAt(handle).list.stack(indices, elementShape),
  }),
  rows('TensorArrayConcatV3', {
    params: {
      handle,
      flow: input.tensor(1),
      shapeAfterFirst: attribute.shape('element_shape_except0', null),
    },
    outputs: ['value', 'lengths'],
    run: ({ handle, shapeAfterFirst }) => joined(arrayAt(handle).list, shapeAfterFirst),
  }),
  rows('TensorArraySizeV3', {
    params: { handle, flow: input.tensor(1) },
    run: ({ handle }) => tf.scalar(arrayAt(handle).list.length, 'int32'),
  }),
  // An array is freed with its last handle.
  rows('TensorArrayCloseV3', { params: { handle }, isEffect: true, run: done }),
];

export const lists = [...tensorLists, ...tensorArrays].flat();
