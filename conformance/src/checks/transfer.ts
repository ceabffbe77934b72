// Between the suite's arrays and the backend's tensors.
import * as tf from '@isotensor/core';
import { ofStrings } from '../reference/build';
import { NdArray } from '../reference/nd-array';
import { leavesOf } from '../reference/tree';
import { Failure } from './failure';

export function toTensor(x: NdArray): tf.Tensor {
  const shape = [...x.shape];
  if (x.dtype === 'string') return tf.tensor(x.strings(), shape, 'string');
  if (x.dtype === 'int32') return tf.tensor(new Int32Array(x.values), shape, 'int32');
  if (x.dtype === 'bool') return tf.tensor(new Uint8Array(x.values), shape, 'bool');
  if (x.dtype === 'float32') return tf.tensor(new Float32Array(x.values), shape, 'float32');
  const [real, imag] = x.planes().map(toTensor);
  try {
    return tf.complex(real, imag);
  } finally {
    tf.dispose([real, imag]);
  }
}

export async function fromTensor(tensor: tf.Tensor): Promise<NdArray> {
  const { shape, dtype, size } = tensor;
  const data: ArrayLike<unknown> = await tensor.data();
  if (data.length !== (dtype === 'complex64' ? 2 * size : size)) {
    throw new Failure(`A tensor of ${dtype}[${shape}] holds ${data.length} values.`);
  }
  if (dtype === 'string') return ofStrings(shape, data as string[]);
  const numbers = data as ArrayLike<number>;
  if (dtype !== 'complex64') return new NdArray(shape, dtype, numbers);
  const [real, imag] = [new Float64Array(size), new Float64Array(size)];
  for (let i = 0; i < size; i++) {
    real[i] = numbers[2 * i];
    imag[i] = numbers[2 * i + 1];
  }
  return new NdArray(shape, dtype, real, imag);
}

export function tensorsOf(tree: unknown): Map<string, tf.Tensor> {
  return leavesOf(tree, tf.Tensor);
}
