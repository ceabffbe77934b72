import type { Frame } from 'omggif';
import { codecs } from './codecs';
import { checkSize, type Picture } from './picture';

const MAX_CODE_BITS = 12;
/** A code may stand for thousands of pixels, and a frame need only hold what has changed. */
const MOST_PIXELS_PER_BYTE = 2 ** 14;
const DISPOSALS = { clear: 2, restore: 3 };

/** A frame's data without the length before each of its blocks. */
function* dataOf(bytes: Buffer, start: number): Generator<Buffer> {
  for (let at = start; bytes[at] > 0; at += 1 + bytes[at]) yield bytes.subarray(at + 1, at + 1 + bytes[at]);
}

/**
 * Follows the LZW codes, counting pixels. On a code that is not yet defined the decoder can loop for ever, and
 * for too few pixels it only prints a warning.
 */
function checkCodes(bytes: Buffer, { data_offset: start, width, height }: Frame): void {
  const rootBits = bytes[start];
  if (!(rootBits >= 1 && rootBits < MAX_CODE_BITS)) throw new Error('a frame is damaged');
  const [clear, end] = [2 ** rootBits, 2 ** rootBits + 1];
  const lengths = new Uint16Array(2 ** MAX_CODE_BITS).fill(1);
  let [next, codeBits, previous, pixels, bits, bitCount] = [end + 1, rootBits + 1, 0, 0, 0, 0];
  for (const byte of Buffer.concat([...dataOf(bytes, start + 1)])) {
    bits |= byte << bitCount;
    for (bitCount += 8; bitCount >= codeBits;) {
      const code = bits & ((1 << codeBits) - 1);
      bits >>= codeBits;
      bitCount -= codeBits;
      if (code === clear) {
        [next, codeBits, previous] = [end + 1, rootBits + 1, 0];
        continue;
      }
      if (previous > 0 && next < lengths.length) {
        lengths[next++] = previous + 1;
        if (next >= 1 << codeBits && codeBits < MAX_CODE_BITS) codeBits++;
      }
      if (code === end || code >= next) throw new Error('a frame is damaged');
      pixels += previous = lengths[code];
      if (pixels >= width * height) return;
    }
  }
  throw new Error('a frame is cut short');
}

/** Each frame is the whole picture at that time, on black. */
export function readGif(bytes: Buffer, mostFrames: number): Picture {
  const reader = new (codecs.gif().GifReader)(bytes);
  const { width, height } = reader;
  const frames = Array.from({ length: Math.min(reader.numFrames(), mostFrames) }, (_, i) =>
    reader.frameInfo(i),
  );
  checkSize(frames.length * width * height, MOST_PIXELS_PER_BYTE * bytes.length);
  for (const frame of frames) {
    if (frame.x + frame.width > width || frame.y + frame.height > height) {
      throw new Error('a frame lies outside of the picture');
    }
    checkCodes(bytes, frame);
  }
  const frameBytes = 4 * width * height;
  const rgba = new Uint8Array(frames.length * frameBytes);
  const below = new Uint8Array(frameBytes);
  frames.forEach((frame, i) => {
    const shown = rgba.subarray(i * frameBytes, (i + 1) * frameBytes);
    shown.set(below);
    reader.decodeAndBlitFrameRGBA(i, shown);
    if (frame.disposal !== DISPOSALS.restore) below.set(shown);
    if (frame.disposal !== DISPOSALS.clear) return;
    for (let y = frame.y; y < frame.y + frame.height; y++) {
      below.fill(0, 4 * (y * width + frame.x), 4 * (y * width + frame.x + frame.width));
    }
  });
  return { width, height, channels: 3, rgba };
}
