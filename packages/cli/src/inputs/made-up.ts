// Inputs for a model that is only to be timed or compared. They are the same each time.
import * as tf from '@isotensor/core';
import type { ModelTensorInfo } from '@isotensor/models';
import { UsageError } from '../errors';

/** Networks that halve an image five times can take these. */
const IMAGE_SIDE = 224;
const SEQUENCE_LENGTH = 128;
const SEED = 1;
const TEXT = 'function add(a, b) { return a + b; } // The quick brown fox jumps over the lazy dog.';

function plausibleShape({ name, shape }: ModelTensorInfo): number[] {
  if (!shape)
    throw new UsageError(`The model does not tell the shape of '${name}'. Give --input or --shape.`);
  const isImage = shape.length === 4 || (shape.length === 3 && shape[2] === 3);
  const hasOpenChannels = shape.length === 4 && shape[3] < 0 && !(shape[1] > 0 && shape[1] <= 4);
  return shape.map((size, axis) => {
    if (size >= 0) return size;
    if (axis === 0 && !(isImage && shape.length === 3)) return 1;
    return axis === 3 && hasOpenChannels ? 3 : isImage ? IMAGE_SIDE : SEQUENCE_LENGTH;
  });
}

export function madeUpTensor(port: ModelTensorInfo, shape: number[] = plausibleShape(port)): tf.Tensor {
  const { dtype = 'float32' } = port;
  if (dtype === 'string') return tf.fill(shape, TEXT);
  if (dtype === 'bool') return tf.zeros(shape, dtype);
  // Integers are pixels in an image, and elsewhere mostly ids or counts, for which 1 is safe.
  if (dtype === 'int32')
    return shape.length >= 3 ? tf.randomUniform(shape, 0, 256, dtype, SEED) : tf.ones(shape, dtype);
  return tf.cast(tf.randomUniform(shape, 0, 1, 'float32', SEED), dtype);
}
