import { Tensor, type Tensor3D } from '@isotensor/tfjs-core';
import type { PNG } from 'pngjs';
import { codecs } from './codecs';

const JPEG_CHANNELS: Record<string, number[] | undefined> = { '': [1, 3], grayscale: [1], rgb: [3] };
const DENSITY_UNITS: Record<string, number | undefined> = { in: 1, cm: 2 };
/** Where the JFIF segment, which is the first, has its unit of density, and where it ends. */
const [JFIF_UNIT, JFIF_END] = [13, 20];
const XMP_NAME = 'http://ns.adobe.com/xap/1.0/\0';
const MAX_UINT16 = 0xffff;
/** By the number of channels, from 1. */
const PNG_COLOUR_TYPES = [0, 4, 2, 6] as const;

function checkRange(caller: string, name: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new Error(`${caller}: ${name} must be a whole number from ${least} to ${most}, but is ${value}`);
}

/** Fractions are dropped, and values beyond 0 and 255 become those. */
async function samplesOf(caller: string, image: Tensor3D, channels: readonly number[]): Promise<Buffer> {
  const isReal = image instanceof Tensor && image.dtype !== 'string' && image.dtype !== 'complex64';
  if (!isReal || image.rank !== 3 || image.size === 0 || !channels.includes(image.shape[2])) {
    const found = image instanceof Tensor ? `${image.dtype} [${image.shape}]` : typeof image;
    throw new Error(
      `${caller}: expected numbers of shape [height, width, ${channels.join(' or ')}], but found ${found}`,
    );
  }
  return Buffer.from(new Uint8ClampedArray((await image.data()).map(Math.trunc)).buffer);
}

function xmpSegment(text: string): Buffer {
  if (!text) return Buffer.alloc(0);
  const segment = Buffer.concat([Uint8Array.of(0xff, 0xe1, 0, 0), Buffer.from(XMP_NAME + text)]);
  if (segment.length - 2 > MAX_UINT16) throw new Error('encodeJpeg: xmpMetadata is too long for a JPEG');
  segment.writeUInt16BE(segment.length - 2, 2);
  return segment;
}

/**
 * A tensor of shape `[height, width, 1 or 3]` as a baseline JPEG, in colour and at full resolution throughout.
 * @param quality from 0 to 100.
 */
export async function encodeJpeg(
  image: Tensor3D,
  format: '' | 'grayscale' | 'rgb' = '',
  quality = 95,
  _progressive?: boolean,
  _optimizeSize?: boolean,
  _chromaDownsampling?: boolean,
  densityUnit: 'in' | 'cm' = 'in',
  xDensity = 300,
  yDensity = 300,
  xmpMetadata = '',
): Promise<Uint8Array> {
  const [allowed, unit] = [JPEG_CHANNELS[format], DENSITY_UNITS[densityUnit]];
  if (!allowed) throw new Error(`encodeJpeg: format must be '', 'grayscale' or 'rgb', but is '${format}'`);
  if (!unit) throw new Error(`encodeJpeg: densityUnit must be 'in' or 'cm', but is '${densityUnit}'`);
  checkRange('encodeJpeg', 'quality', quality, 0, 100);
  const samples = await samplesOf('encodeJpeg', image, allowed);
  const [height, width, channels] = image.shape;
  for (const [name, value] of Object.entries({ height, width, xDensity, yDensity })) {
    checkRange('encodeJpeg', name, value, 1, MAX_UINT16);
  }
  const data = new Uint8Array(4 * width * height).map(
    (_, i) => samples[(i >> 2) * channels + ((i & 3) % channels)],
  );
  // The encoder takes a quality of 0 for none given.
  const file = codecs.jpeg().encode({ width, height, data }, Math.max(quality, 1)).data;
  file.writeUInt16BE(yDensity, file.writeUInt16BE(xDensity, file.writeUInt8(unit, JFIF_UNIT)));
  return Buffer.concat([file.subarray(0, JFIF_END), xmpSegment(xmpMetadata), file.subarray(JFIF_END)]);
}

/**
 * A tensor of shape `[height, width, 1 to 4]` as a PNG.
 * @param compression zlib's level, from 0 to 9, or -1 for its default.
 */
export async function encodePng(image: Tensor3D, compression = 1): Promise<Uint8Array> {
  checkRange('encodePng', 'compression', compression, -1, 9);
  const data = await samplesOf('encodePng', image, [1, 2, 3, 4]);
  const [height, width, channels] = image.shape;
  const colorType = PNG_COLOUR_TYPES[channels - 1];
  const options = {
    colorType,
    inputColorType: colorType,
    inputHasAlpha: channels % 2 === 0,
    deflateLevel: compression,
  };
  return codecs.png().PNG.sync.write({ width, height, data } as PNG, options);
}
