// As in TensorFlow, each of these goes by the content, and so also reads a file of another of the formats.
import { type Rank, tensor, type Tensor3D, type Tensor4D } from '@isotensor/tfjs-core';
import { readBmp } from './bmp';
import { readGif } from './gif';
import { type JpegOptions, readJpeg } from './jpeg';
import { type Picture, shrunk, valuesOf } from './picture';
import { readPng } from './png';

interface Options extends JpegOptions {
  readonly channels?: number;
  readonly dtype?: string;
  readonly ratio?: number;
  /** Which files get an axis of frames. */
  readonly frames?: 'gif' | 'any';
}

interface Format {
  readonly name: string;
  readonly signature: string;
  read(bytes: Buffer, options: Options): Picture;
}

const FORMATS: readonly Format[] = [
  { name: 'JPEG', signature: '\xff\xd8\xff', read: readJpeg },
  { name: 'PNG', signature: '\x89PNG\r\n\x1a\n', read: readPng },
  { name: 'GIF', signature: 'GIF8', read: (bytes, { frames }) => readGif(bytes, frames ? Infinity : 1) },
  { name: 'BMP', signature: 'BM', read: readBmp },
];

function bytesOf(caller: string, contents: Uint8Array): Buffer {
  if (ArrayBuffer.isView(contents))
    return Buffer.from(contents.buffer, contents.byteOffset, contents.byteLength);
  throw new Error(`${caller}: expected the bytes of a file, as a Uint8Array or a Buffer`);
}

function decode<T extends Tensor3D | Tensor4D>(caller: string, contents: Uint8Array, options: Options): T {
  const [channels, ratio] = [options.channels ?? 0, options.ratio ?? 1];
  const check = (name: string, value: unknown, allowed: unknown[]): void => {
    if (!allowed.includes(value))
      throw new Error(`${caller}: ${name} must be ${allowed.join(' or ')}, but is ${value}`);
  };
  check('channels', channels, [0, 1, 2, 3, 4]);
  check('ratio', ratio, [1, 2, 4, 8]);
  check('dtype', options.dtype ?? 'int32', ['int32']);
  const bytes = bytesOf(caller, contents);
  const format = FORMATS.find(({ signature }) => bytes.toString('latin1', 0, 8).startsWith(signature));
  if (!format) throw new Error(`${caller}: the ${bytes.length} bytes are not a JPEG, a PNG, a GIF or a BMP`);
  let picture: Picture;
  try {
    picture = shrunk(format.read(bytes, options), ratio);
  } catch (cause) {
    throw new Error(`${caller}: cannot read the ${format.name}: ${(cause as Error).message}`, { cause });
  }
  const { height, width, rgba } = picture;
  const isGif = format.name === 'GIF';
  const depth = (isGif ? 0 : channels) || picture.channels;
  const frames =
    options.frames === 'any' || (options.frames && isGif) ? [rgba.length / (4 * width * height)] : [];
  return tensor<Rank>(valuesOf(picture, depth), [...frames, height, width, depth], 'int32') as T;
}

/**
 * A JPEG, a PNG, a BMP or a GIF as int32 values from 0 to 255, of shape `[height, width, channels]`.
 * @param channels 1 for grey, 3 for RGB, 4 for RGBA, or 0 for those of the file. A GIF always has 3.
 * @param expandAnimations whether a GIF gives all of its frames, along a first axis, or only the first.
 */
export function decodeImage(
  content: Uint8Array,
  channels?: number,
  dtype?: string,
  expandAnimations = true,
): Tensor3D | Tensor4D {
  return decode('decodeImage', content, { channels, dtype, frames: expandAnimations ? 'gif' : undefined });
}

/**
 * See `decodeImage`.
 * @param ratio 2, 4 or 8 to shrink the picture by that much.
 * @param fancyUpscaling whether colours that are stored at half the resolution are interpolated, as by default.
 * @param tryRecoverTruncated whether a file that is cut short gives what it has, and grey for the rest.
 */
export function decodeJpeg(
  contents: Uint8Array,
  channels?: number,
  ratio?: number,
  fancyUpscaling?: boolean,
  tryRecoverTruncated?: boolean,
  _acceptableFraction?: number,
  _dctMethod?: string,
): Tensor3D {
  return decode('decodeJpeg', contents, {
    channels,
    ratio,
    interpolates: fancyUpscaling,
    recoversTruncated: tryRecoverTruncated,
  });
}

/** See `decodeImage`. */
export function decodePng(contents: Uint8Array, channels?: number, dtype?: string): Tensor3D {
  return decode('decodePng', contents, { channels, dtype });
}

/** See `decodeImage`. */
export function decodeBmp(contents: Uint8Array, channels?: number): Tensor3D {
  return decode('decodeBmp', contents, { channels });
}

/** All the frames, of shape `[frames, height, width, 3]`. */
export function decodeGif(contents: Uint8Array): Tensor4D {
  return decode('decodeGif', contents, { channels: 3, frames: 'any' });
}
