// From a photo to what a model takes: its size, its order of axes, and its range of values.
import * as tf from '@isotensor/core';
import type { ModelTensorInfo } from '@isotensor/models';
import type { Picture } from '../photo/picture';

/** From a level of 0 to 255, a channel's value is `(level - centre) / spread`. Lists are for red, green and blue. */
export const PIXEL_RANGES = {
  '0..255': { centre: 0, spread: 1 },
  '0..1': { centre: 0, spread: 255 },
  '-1..1': { centre: 127.5, spread: 127.5 },
  imagenet: { centre: [123.675, 116.28, 103.53], spread: [58.395, 57.12, 57.375] },
};

export interface PhotoOptions {
  /** The width and the height. */
  readonly size?: readonly number[];
  readonly pixels?: keyof typeof PIXEL_RANGES;
  readonly bgr?: boolean;
}

const CHANNEL_NAMES: Readonly<Record<number, string | undefined>> = { 1: 'grey', 3: 'RGB', 4: 'RGBA' };
/** The weights of ITU-R BT.601. */
const LUMA = [0.299, 0.587, 0.114];

interface Layout {
  readonly isChannelsFirst: boolean;
  readonly channels: number;
  /** The height and the width. -1 stands for any. */
  readonly size: readonly number[];
}

function layoutOf(shape: readonly number[] = [-1, -1, -1, -1]): Layout {
  const image = shape.slice(-3);
  const isChannelsFirst = image[0] in CHANNEL_NAMES && !(image[2] in CHANNEL_NAMES);
  const channels = image[isChannelsFirst ? 0 : 2];
  if ((shape.length !== 3 && shape.length !== 4) || !(channels < 0 || channels in CHANNEL_NAMES)) {
    throw new Error(`it is a photo, but the input has shape [${shape}], which is not that of an image`);
  }
  const size = isChannelsFirst ? image.slice(1) : image.slice(0, 2);
  return { isChannelsFirst, channels: channels < 0 ? 3 : channels, size };
}

/** Averaging first keeps fine patterns from turning into coarse ones. */
function resized(image: tf.Tensor3D, [height, width]: readonly number[]): tf.Tensor3D {
  const window = [height, width].map((size, axis) => Math.max(Math.floor(image.shape[axis] / size), 1));
  const averaged = tf.avgPool(image, [window[0], window[1]], [window[0], window[1]], 'valid');
  return tf.image.resizeBilinear(averaged, [height, width], false, true);
}

/** The tensor, and in words what was done. */
export function photoTensor(
  { width, height, data }: Picture,
  { shape, dtype = 'float32' }: ModelTensorInfo,
  options: PhotoOptions,
): { tensor: tf.Tensor; note: string } {
  const { isChannelsFirst, channels, size: wanted } = layoutOf(shape);
  const { pixels = dtype === 'float32' ? '0..1' : '0..255', bgr = false } = options;
  if (pixels !== '0..255' && dtype !== 'float32') throw new Error(`--pixels ${pixels} is not for ${dtype}`);
  if (channels !== 3 && (bgr || pixels === 'imagenet')) {
    throw new Error(`${bgr ? '--bgr' : '--pixels imagenet'} needs 3 channels, and the input has ${channels}`);
  }
  const size =
    options.size?.toReversed() ?? [height, width].map((own, i) => (wanted[i] < 0 ? own : wanted[i]));
  const isResized = size[0] !== height || size[1] !== width;
  const tensor = tf.tidy(() => {
    const stored = tf.tensor3d(new Float32Array(data), [height, width, 4]);
    const rgba = isResized ? resized(stored, size) : stored;
    const rgb = tf.slice(rgba, 0, [-1, -1, 3]);
    const levels = channels === 4 ? rgba : channels === 3 ? rgb : tf.sum(tf.mul(rgb, LUMA), 2, true);
    const scaled = tf.div(tf.sub(levels, PIXEL_RANGES[pixels].centre), PIXEL_RANGES[pixels].spread);
    const ordered = bgr ? tf.reverse(scaled, 2) : scaled;
    const laid = isChannelsFirst ? tf.transpose(ordered, [2, 0, 1]) : ordered;
    const typed = dtype === 'float32' ? laid : tf.cast(tf.round(laid), dtype);
    return shape?.length === 3 ? typed : tf.expandDims(typed, 0);
  });
  const sizes = `${width}×${height}${isResized ? ` resized to ${size[1]}×${size[0]}` : ''}`;
  return { tensor, note: `${sizes}, ${bgr ? 'BGR' : CHANNEL_NAMES[channels]}, ${pixels}` };
}
