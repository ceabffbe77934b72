import { codecs } from './codecs';
import { checkSize, MAX_PIXELS, type Picture } from './picture';

const MARKERS = { progressive: 0xc2, restart: 0xd0, end: 0xd9, scan: 0xda };
/** From 0xc0 to 0xcf, these alone do not start a frame. */
const NOT_FRAMES = [0xc4, 0xc8, 0xcc];
const END = Buffer.of(0xff, MARKERS.end);
/** A block of 64 pixels takes a bit at least. */
const MOST_PIXELS_PER_BYTE = 512;
/** The decoder holds up to this many bytes for a pixel. */
const BYTES_PER_PIXEL = 32;
const MID_GREY = 128;

interface Header {
  readonly width: number;
  readonly height: number;
  readonly components: number;
  /** Where the data of the first scan starts. */
  readonly dataStart: number;
}

function readHeader(bytes: Buffer): Header {
  let frame: Omit<Header, 'dataStart'> | undefined;
  for (let at = 2; at + 10 <= bytes.length;) {
    const marker = bytes[at + 1];
    // Some writers leave stray bytes between segments.
    if (bytes[at] !== 0xff || marker === 0xff || marker === 0) {
      at++;
      continue;
    }
    if (marker >> 4 === 0xc && !NOT_FRAMES.includes(marker)) {
      if (marker > MARKERS.progressive || bytes[at + 4] !== 8) {
        throw new Error('it is lossless, arithmetically coded or deeper than 8 bits, which is not supported');
      }
      frame = {
        height: bytes.readUInt16BE(at + 5),
        width: bytes.readUInt16BE(at + 7),
        components: bytes[at + 9],
      };
    }
    at += 2 + bytes.readUInt16BE(at + 2);
    if (marker === MARKERS.scan && frame) return { ...frame, dataStart: at };
  }
  throw new Error('it ends before its pixels begin');
}

function decode(...parts: Uint8Array[]): Uint8Array {
  const limits = {
    maxResolutionInMP: MAX_PIXELS / 1e6,
    maxMemoryUsageInMB: (BYTES_PER_PIXEL * MAX_PIXELS) / 2 ** 20,
  };
  return codecs.jpeg().decode(Buffer.concat([...parts, END]), { useTArray: true, ...limits }).data;
}

/** What there is of a file that is cut short. The rest is grey, or lacks detail if the file is progressive. */
function salvage(bytes: Buffer, { width, height, components, dataStart }: Header): Uint8Array {
  // The decoder can stop where a scan or a stretch between restarts begins.
  const stop = bytes.findLastIndex((byte, at) => {
    return (
      at > dataStart && bytes[at - 1] === 0xff && (byte === MARKERS.scan || (byte & 0xf8) === MARKERS.restart)
    );
  });
  if (stop >= 0) return decode(bytes.subarray(0, stop - 1));
  // Elsewhere it needs bits to the end. Two made-up endings give the same rows as far as the file itself goes.
  const zeros = new Uint8Array((width + 16) * (height + 16) * components);
  const [rgba, other] = [0x00, 0x5a].map((first) => decode(bytes, Uint8Array.of(0, first, first), zeros));
  const firstMadeUp = rgba.findIndex((value, i) => value !== other[i]);
  const start = firstMadeUp < 0 ? rgba.length : firstMadeUp - (firstMadeUp % (4 * width));
  for (let at = start; at < rgba.length; at += 4) rgba.fill(MID_GREY, at, at + 3);
  return rgba;
}

/** As in TensorFlow, an EXIF orientation is not applied. */
export function readJpeg(bytes: Buffer, recoversTruncated = false): Picture {
  const header = readHeader(bytes);
  const { width, height, components, dataStart } = header;
  checkSize(width * height, MOST_PIXELS_PER_BYTE * bytes.length);
  const isCutShort = !bytes.includes(END, dataStart);
  let rgba: Uint8Array;
  try {
    // A file may lack no more than its last marker.
    rgba = decode(bytes);
  } catch (cause) {
    if (!isCutShort) throw cause;
    if (!recoversTruncated) throw new Error('it is cut short', { cause });
    rgba = salvage(bytes, header);
  }
  return { width, height, channels: components === 1 ? 1 : 3, rgba };
}
