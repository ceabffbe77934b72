import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import { explaining, readFile } from '../errors';
import { exifOrientation, upright } from './orientation';
import type { Picture } from './picture';

const MAX_MEGAPIXELS = 100;
/** The JPEG decoder holds about 25 bytes a pixel. */
const MAX_JPEG_MEMORY_MB = 30 * MAX_MEGAPIXELS;

function decodeJpeg(bytes: Buffer): Picture {
  const picture: Picture & { exifBuffer?: Uint8Array } = jpeg.decode(bytes, {
    useTArray: true,
    maxResolutionInMP: MAX_MEGAPIXELS,
    maxMemoryUsageInMB: MAX_JPEG_MEMORY_MB,
  });
  // The decoder leaves the last padding byte of the EXIF header in place.
  return picture.exifBuffer ? upright(picture, exifOrientation(picture.exifBuffer.subarray(1))) : picture;
}

function decodePng(bytes: Buffer): Picture {
  const endChunk = bytes.lastIndexOf('IEND');
  if (endChunk < 24) throw new Error('it is cut short');
  const pixels = bytes.readUInt32BE(16) * bytes.readUInt32BE(20);
  if (pixels > MAX_MEGAPIXELS * 1e6) throw new Error(`it has more than ${MAX_MEGAPIXELS} megapixels`);
  // Some programs append data of their own, which viewers ignore and this decoder refuses.
  const { width, height, data } = PNG.sync.read(bytes.subarray(0, endChunk + 8));
  // What is transparent shows white.
  for (let alpha = 3; alpha < data.length; alpha += 4) {
    const opacity = data[alpha] / 255;
    if (opacity === 1) continue;
    for (let i = alpha - 3; i < alpha; i++) data[i] = Math.round(255 + (data[i] - 255) * opacity);
    data[alpha] = 255;
  }
  return { width, height, data };
}

const FORMATS = [
  { name: 'JPEG', signature: 'ffd8ff', decode: decodeJpeg },
  { name: 'PNG', signature: '89504e470d0a1a0a', decode: decodePng },
];

/** A JPEG or a PNG as a viewer would show it, or `undefined` if the bytes are neither. */
export function decodePhoto(bytes: Buffer, file: string): Picture | undefined {
  const format = FORMATS.find(({ signature }) => bytes.toString('hex', 0, 8).startsWith(signature));
  if (!format) return undefined;
  return explaining(`Cannot decode the ${format.name} in ${file}`, () => {
    const picture = format.decode(bytes);
    if (picture.data.length === 0) throw new Error('it has no pixels');
    return picture;
  });
}

export function readPhoto(file: string): Picture {
  const picture = decodePhoto(readFile(file), file);
  if (!picture) throw new Error(`${file} is neither a JPEG nor a PNG. Convert it to one of those.`);
  return picture;
}
