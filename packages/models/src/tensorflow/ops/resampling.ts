// Ops on images that core lacks, made of gathers along the rows and then the columns.
import * as tf from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { type Args, attribute, input } from '../params';
import { rows } from '../row';

const images = input.tensor(0);

export const resizing = {
  images,
  size: input.numbers(1),
  alignCorners: attribute.bool('align_corners', false),
  halfPixelCenters: attribute.bool('half_pixel_centers', false),
};

/** TensorFlow looks the weights up in a table, which has this many steps to a pixel. */
const STEPS = 1024;

/** Keys's cubic, at a distance of up to 2. */
function cubic(t: number, a: number): number {
  return t <= 1 ? ((a + 2) * t - (a + 3)) * t * t + 1 : a * (((t - 5) * t + 8) * t - 4);
}

function bicubicAlong(x: tf.Tensor, axis: number, args: Args<typeof resizing, tf.Tensor>): tf.Tensor {
  const { alignCorners, halfPixelCenters } = args;
  const [from, to] = [x.shape[axis], args.size[axis - 1]];
  const scale = Math.fround(alignCorners && to > 1 ? (from - 1) / (to - 1) : from / to);
  const pixels = Array.from({ length: to }, (_, i) => {
    const centre = halfPixelCenters ? Math.fround((i + 0.5) * scale) - 0.5 : Math.fround(i * scale);
    const left = Math.floor(centre);
    const fraction = Math.round((centre - left) * STEPS) / STEPS;
    const taps = [-1, 0, 1, 2].map((tap) => {
      const source = Math.min(Math.max(left + tap, 0), from - 1);
      // With half-pixel centres the image ends at its edge. Without them, the edge goes on.
      const counts = !halfPixelCenters || source === left + tap;
      return {
        source,
        weight: counts ? cubic(Math.abs(tap - fraction), halfPixelCenters ? -0.5 : -0.75) : 0,
      };
    });
    const total = taps.reduce((sum, { weight }) => sum + weight, 0);
    return taps.map(({ source, weight }) => ({ source, weight: weight / total }));
  }).flat();
  const sources = tf.tensor(
    pixels.map(({ source }) => source),
    [to, 4],
    'int32',
  );
  const weights = tf.tensor(
    pixels.map(({ weight }) => weight),
    [to, 4, ...x.shape.slice(axis + 1).fill(1)],
  );
  return tf.sum(tf.mul(tf.gather(x, sources, axis), weights), axis + 1);
}

const patching = {
  images,
  sizes: attribute.numbers('ksizes'),
  strides: attribute.numbers('strides'),
  rates: attribute.numbers('rates'),
  pad: attribute.choice('padding', ['same', 'valid']),
};

function patches({ images, sizes, strides, rates, pad }: Args<typeof patching, tf.Tensor>): tf.Tensor {
  const isSpatial = (list: number[]): boolean =>
    list.length === 4 && list[0] === 1 && list[3] === 1 && list.every((size) => size >= 1);
  if (![sizes, strides, rates].every(isSpatial))
    throw new Error('ksizes, strides and rates must be [1, rows, columns, 1]');
  // The last row and the last column are zeros, for the taps that lie outside.
  const padded = tf.pad(images, [
    [0, 0],
    [0, 1],
    [0, 1],
    [0, 0],
  ]);
  const [rowTaps, columnTaps] = [1, 2].map((axis) => {
    const [length, stride] = [images.shape[axis], strides[axis]];
    const span = (sizes[axis] - 1) * rates[axis] + 1;
    const count = Math.max(0, Math.ceil((pad === 'same' ? length : length - span + 1) / stride));
    const before = pad === 'same' ? Math.max(0, Math.floor(((count - 1) * stride + span - length) / 2)) : 0;
    const taps = new Int32Array(count * sizes[axis]).map((_, i) => {
      const at = Math.floor(i / sizes[axis]) * stride + (i % sizes[axis]) * rates[axis] - before;
      return at >= 0 && at < length ? at : length;
    });
    return tf.tensor(taps, [count, sizes[axis]], 'int32');
  });
  const windows = tf.transpose(tf.gather(tf.gather(padded, rowTaps, 1), columnTaps, 3), [0, 1, 3, 2, 4, 5]);
  return tf.reshape(windows, [...windows.shape.slice(0, 3), sizeFromShape(windows.shape.slice(3))]);
}

export const resampling = [
  rows('ResizeBicubic', {
    params: resizing,
    run(args) {
      const { images, size } = args;
      if (images.rank !== 4 || size.length !== 2 || size.some((length) => length < 1)) {
        throw new Error(`images of shape [${images.shape}] cannot be resized to [${size}]`);
      }
      return [1, 2].reduce((x, axis) => bicubicAlong(x, axis, args), tf.cast(images, 'float32'));
    },
  }),
  rows('ExtractImagePatches', { params: patching, run: patches }),
].flat();
