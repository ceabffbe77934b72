import type { ModelTensorInfo } from '@isotensor/models';
import { DEFAULT_PHOTO } from '../demo/files';
import { readPhoto } from '@isotensor/cli/internal';

/** A tensor that belongs to neither library. */
export interface PlainTensor {
  readonly shape: number[];
  readonly dtype: 'float32' | 'int32';
  readonly values: Float32Array | Int32Array;
}

export type PlainTensors = Record<string, PlainTensor>;

const photo = readPhoto(DEFAULT_PHOTO);

/** The side of an image whose size the model leaves open. */
const FREE_SIDE = 256;

/** The matting model's inputs that are no images: its scale, and the state before the first frame. */
const SETTINGS: [RegExp, PlainTensor][] = [
  [/^downsample_ratio$/, { shape: [], dtype: 'float32', values: Float32Array.of(0.5) }],
  [/^r\di$/, { shape: [], dtype: 'float32', values: Float32Array.of(0) }],
];

/** The photo, from 0 to 1 in floats and from 0 to 255 in integers. */
function imageFor({ name, shape: declared, dtype }: ModelTensorInfo): PlainTensor {
  if (declared?.length !== 4) throw new Error(`the input '${name}' is not an image`);
  const shape = declared.map((size, axis) => (size >= 0 ? size : axis === 0 ? 1 : FREE_SIDE));
  const channelsFirst = shape[3] > 4;
  const [height, width, channels] = channelsFirst ? [shape[2], shape[3], shape[1]] : shape.slice(1);
  const values = new (dtype === 'int32' ? Int32Array : Float32Array)(height * width * channels);
  for (let pixel = 0; pixel < height * width; pixel++) {
    const row = Math.floor((Math.floor(pixel / width) * photo.height) / height);
    const column = Math.floor(((pixel % width) * photo.width) / width);
    for (let channel = 0; channel < channels; channel++) {
      const byte = photo.data[4 * (row * photo.width + column) + channel];
      const at = channelsFirst ? channel * height * width + pixel : pixel * channels + channel;
      values[at] = dtype === 'int32' ? byte : byte / 255;
    }
  }
  return { shape, dtype: dtype === 'int32' ? dtype : 'float32', values };
}

export function inputsFor(infos: readonly ModelTensorInfo[]): PlainTensors {
  return Object.fromEntries(
    infos.map((info) => [info.name, SETTINGS.find(([name]) => name.test(info.name))?.[1] ?? imageFor(info)]),
  );
}
