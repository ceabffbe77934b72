// The Castagnoli checksum, eight bytes a step, since it runs over all of a model's weights.
import { viewOf } from '../tensor-files/bytes';

const POLYNOMIAL = 0x82f63b78;

let tables: Int32Array | undefined;

/** Table k gives what a byte adds when k more bytes follow it. */
function makeTables(): Int32Array {
  const made = new Int32Array(8 * 256);
  for (let byte = 0; byte < 256; byte++) {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? POLYNOMIAL : 0);
    made[byte] = crc;
  }
  for (let i = 256; i < made.length; i++) made[i] = (made[i - 256] >>> 8) ^ made[made[i - 256] & 255];
  return made;
}

function extend(crc: number, bytes: Uint8Array): number {
  const table = (tables ??= makeTables());
  const view = viewOf(bytes);
  const ofWord = (word: number, base: number): number =>
    table[base + 768 + (word & 255)] ^
    table[base + 512 + ((word >>> 8) & 255)] ^
    table[base + 256 + ((word >>> 16) & 255)] ^
    table[base + (word >>> 24)];
  let i = 0;
  for (; i + 8 <= bytes.length; i += 8) {
    crc = ofWord(crc ^ view.getInt32(i, true), 1024) ^ ofWord(view.getInt32(i + 4, true), 0);
  }
  for (; i < bytes.length; i++) crc = (crc >>> 8) ^ table[(crc ^ bytes[i]) & 255];
  return crc;
}

/** The checksum of the parts in a row, rotated and offset as checkpoints store it. */
export function maskedCrc32c(...parts: Uint8Array[]): number {
  const crc = ~parts.reduce(extend, -1);
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}
