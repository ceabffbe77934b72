import { inflateSync } from 'node:zlib';
import { codecs } from './codecs';
import { checkSize, type Picture } from './picture';

const SIGNATURE_BYTES = 8;
/** A chunk's length and type go before its data, and its checksum after. */
const [HEAD_BYTES, TAIL_BYTES] = [8, 4];
const NEEDED = ['IHDR', 'PLTE', 'tRNS', 'IDAT', 'IEND'];
const PALETTE = 3;
/** By colour type. */
const SAMPLES: Record<number, number | undefined> = { 0: 1, 2: 3, [PALETTE]: 1, 4: 2, 6: 4 };
/** Deflate shrinks by 1032 to 1 at best, and a pixel may be one bit. */
const MOST_PIXELS_PER_BYTE = 8 * 1032;

interface Chunk {
  readonly type: string;
  readonly whole: Buffer;
  readonly data: Buffer;
}

/** Viewers pass over damage in the other chunks, and over bytes after the last. The decoder would not. */
function neededChunks(bytes: Buffer): Chunk[] {
  const chunks: Chunk[] = [];
  for (let at = SIGNATURE_BYTES; chunks.at(-1)?.type !== 'IEND';) {
    const end = at + HEAD_BYTES + TAIL_BYTES + (at + HEAD_BYTES > bytes.length ? 0 : bytes.readUInt32BE(at));
    if (end > bytes.length) throw new Error('it is cut short');
    const whole = bytes.subarray(at, end);
    const type = whole.toString('latin1', 4, HEAD_BYTES);
    if (NEEDED.includes(type)) chunks.push({ type, whole, data: whole.subarray(HEAD_BYTES, -TAIL_BYTES) });
    at = end;
  }
  return chunks;
}

/** The decoder would inflate interlaced data without a limit, and fill missing rows from unwritten memory. */
function checkData(chunks: readonly Chunk[], rowBytes: number, height: number): void {
  const packed = Buffer.concat(chunks.filter(({ type }) => type === 'IDAT').map(({ data }) => data));
  const needed = (1 + rowBytes) * height;
  // Interlacing adds up to two bytes to each of fewer than twice as many rows.
  const { length } = inflateSync(packed, { maxOutputLength: needed + 4 * height + 64 });
  if (length < needed) throw new Error('it has too few rows');
}

export function readPng(bytes: Buffer): Picture {
  const chunks = neededChunks(bytes);
  const [{ type, data: header }] = chunks;
  const [depth, colourType] = [header[8], header[9]];
  const samples = SAMPLES[colourType];
  if (type !== 'IHDR' || !samples) throw new Error('its header is damaged');
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  checkSize(width * height, MOST_PIXELS_PER_BYTE * bytes.length);
  checkData(chunks, Math.ceil((width * samples * depth) / 8), height);

  const file = Buffer.concat([bytes.subarray(0, SIGNATURE_BYTES), ...chunks.map(({ whole }) => whole)]);
  const decoded = codecs.png().PNG.sync.read(file, { skipRescale: depth === 16 });
  // TensorFlow keeps the high byte of 16 bits.
  const rgba = depth === 16 ? Uint8Array.from(decoded.data, (value) => value >> 8) : decoded.data;
  const transparent = chunks.find((chunk) => chunk.type === 'tRNS')?.data;
  if (colourType === PALETTE) return { width, height, channels: transparent ? 4 : 3, rgba };
  if (transparent && samples % 2 === 1) restoreColour(rgba, transparent, depth);
  return { width, height, channels: samples, rgba };
}

/** The decoder makes the one colour that is named transparent black. */
function restoreColour(rgba: Uint8Array, named: Buffer, depth: number): void {
  const colour = [0, 2, 4].map((at) => named.readUInt16BE(named.length < 6 ? 0 : at));
  const bytes = colour.map((value) => (depth === 16 ? value >> 8 : (value * 255) / (2 ** depth - 1)));
  for (let at = 0; at < rgba.length; at += 4) if (rgba[at + 3] === 0) rgba.set(bytes, at);
}
