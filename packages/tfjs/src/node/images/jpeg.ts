import { codecs } from './codecs';
import { type Header, MARKERS, readHeader } from './jpeg-header';
import { checkSize, MAX_PIXELS, type Picture } from './picture';

export interface JpegOptions {
  /** Whether colours that are stored at half the resolution are interpolated, and not repeated. */
  readonly interpolates?: boolean;
  readonly recoversTruncated?: boolean;
}

const END = Buffer.of(0xff, MARKERS.end);
/** A block of 64 pixels takes a bit at least. */
const MOST_PIXELS_PER_BYTE = 512;
/** The decoder holds up to 32 bytes for a pixel. */
const LIMITS = { maxResolutionInMP: MAX_PIXELS / 1e6, maxMemoryUsageInMB: (32 * MAX_PIXELS) / 2 ** 20 };
const MIDDLE = 128;

/** Unless Adobe's segment asks for a transform, three components come as they are stored. */
function decode(...parts: Uint8Array[]): Uint8Array {
  const options = { useTArray: true, colorTransform: false, ...LIMITS } as const;
  return codecs.jpeg().decode(Buffer.concat([...parts, END]), options).data;
}

/** What there is of a file that is cut short. The rest is grey, or lacks detail if the file is progressive. */
function salvage(bytes: Buffer, { width, height, components, dataStart }: Header): Uint8Array {
  // The decoder can stop where a scan or a stretch between restarts begins.
  const isStop = (marker: number): boolean => marker === MARKERS.scan || (marker & 0xf8) === MARKERS.restart;
  const stop = bytes.findLastIndex((byte, at) => at >= dataStart && byte === 0xff && isStop(bytes[at + 1]));
  if (stop >= 0) return decode(bytes.subarray(0, stop));
  // Elsewhere it needs bits to the end. Two made-up endings give the same rows as far as the file itself goes.
  const zeros = new Uint8Array((width + 16) * (height + 16) * components.length);
  const [rgba, other] = [0x00, 0x5a].map((first) => decode(bytes, Uint8Array.of(0, first, first), zeros));
  const firstMadeUp = rgba.findIndex((value, i) => value !== other[i]);
  const start = firstMadeUp < 0 ? rgba.length : firstMadeUp - (firstMadeUp % (4 * width));
  for (let at = start; at < rgba.length; at += 4) rgba.fill(MIDDLE, at, at + 3);
  return rgba;
}

/**
 * From YCbCr, by JFIF's formulas. The decoder repeats a chroma sample over its pixels. To interpolate, as libjpeg
 * does, a pixel takes a quarter from the next sample on its side, along each axis that is halved.
 */
function toRgb(stored: Uint8Array, { width, height, components }: Header, interpolates: boolean): Uint8Array {
  const [isHalvedAcross, isHalvedDown] = (['across', 'down'] as const).map(
    (axis) => interpolates && components.slice(1).every((chroma) => 2 * chroma[axis] === components[0][axis]),
  );
  const toNeighbour = (at: number, length: number): number =>
    at & 1 ? Number(at + 1 < length) : -Number(at > 0);
  const chromaAt = (at: number, across: number, down: number): number =>
    (9 * stored[at] + 3 * (stored[at + across] + stored[at + down]) + stored[at + across + down]) / 16 -
    MIDDLE;
  const rgba = new Uint8ClampedArray(stored.length);
  for (let y = 0, at = 0; y < height; y++) {
    const down = isHalvedDown ? (4 * width * toNeighbour(y, height)) | 0 : 0;
    for (let x = 0; x < width; x++, at += 4) {
      const across = isHalvedAcross ? (4 * toNeighbour(x, width)) | 0 : 0;
      const blue = chromaAt(at + 1, across, down);
      const red = chromaAt(at + 2, across, down);
      rgba[at] = stored[at] + 1.402 * red;
      rgba[at + 1] = stored[at] - 0.344136 * blue - 0.714136 * red;
      rgba[at + 2] = stored[at] + 1.772 * blue;
      rgba[at + 3] = 255;
    }
  }
  return new Uint8Array(rgba.buffer);
}

/** As in TensorFlow, an EXIF orientation is not applied. */
export function readJpeg(bytes: Buffer, { interpolates = true, recoversTruncated }: JpegOptions): Picture {
  const header = readHeader(bytes);
  const { width, height, components, adobeTransforms, dataStart } = header;
  checkSize(width * height, MOST_PIXELS_PER_BYTE * bytes.length);
  let stored: Uint8Array;
  try {
    // A file may lack no more than its last marker.
    stored = decode(bytes);
  } catch (cause) {
    if (bytes.includes(END, dataStart)) throw cause;
    if (!recoversTruncated) throw new Error('it is cut short', { cause });
    stored = salvage(bytes, header);
  }
  const names = String.fromCharCode(...components.map(({ id }) => id));
  const isYCbCr = components.length === 3 && adobeTransforms === undefined && names !== 'RGB';
  const rgba = isYCbCr ? toRgb(stored, header, interpolates) : stored;
  return { width, height, channels: components.length === 1 ? 1 : 3, rgba };
}
