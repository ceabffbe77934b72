// The sorted table of LevelDB, which is the format of a checkpoint's index.
import { maskedCrc32c } from './crc32c';
import { Cursor } from '../files/cursor';
import { uncompress } from './snappy';

const FOOTER_BYTES = 48;
const MAGIC = [0x57, 0xfb, 0x80, 0x8b, 0x24, 0x75, 0x47, 0xdb];
/** A byte that tells the compression, and a checksum. */
const TRAILER_BYTES = 5;
/** A key is spelt as a change to the one before, so a few bytes can stand for a long one. */
const MAX_KEY_BYTES = 4096;

/** A key, which may be any bytes, as a string with a character for each. */
export function keyOf(bytes: ArrayLike<number> & Iterable<number>): string {
  if (bytes.length > MAX_KEY_BYTES) throw new Error(`a key is longer than ${MAX_KEY_BYTES} bytes`);
  return String.fromCharCode(...bytes);
}

export function isTable(file: Uint8Array): boolean {
  return (
    file.length >= FOOTER_BYTES && MAGIC.every((byte, i) => file[file.length - MAGIC.length + i] === byte)
  );
}

function readBlock(file: Uint8Array, offset: number, size: number): Uint8Array {
  const cursor = new Cursor(file.subarray(offset));
  const [checked, checksum] = [cursor.take(size + 1), cursor.unsigned(4)];
  if (maskedCrc32c(checked) !== checksum) throw new Error(`the block at byte ${offset} fails its checksum`);
  const [content, compression] = [checked.subarray(0, size), checked[size]];
  if (compression > 1) throw new Error(`the block at byte ${offset} has an unknown compression`);
  return compression === 1 ? uncompress(content) : content;
}

function* entriesOf(block: Uint8Array): Generator<[string, Uint8Array]> {
  // The block ends in offsets for a binary search, and their count. All of it is read here, so they are not needed.
  const restarts = new Cursor(block.subarray(-4)).unsigned(4);
  const end = block.length - 4 * (restarts + 1);
  if (end < 0) throw new Error('a block is too short for its offsets');
  const cursor = new Cursor(block.subarray(0, end));
  for (let key = ''; !cursor.isAtEnd;) {
    const [shared, added, valueBytes] = [cursor.varint(), cursor.varint(), cursor.varint()];
    if (shared > key.length || shared + added > MAX_KEY_BYTES)
      throw new Error('a key has an impossible length');
    key = key.slice(0, shared) + keyOf(cursor.take(added));
    yield [key, cursor.take(valueBytes)];
  }
}

export function readTable(file: Uint8Array): Map<string, Uint8Array> {
  if (!isTable(file)) throw new Error('it is cut short, or is not the index of a checkpoint');
  const footer = new Cursor(file.subarray(-FOOTER_BYTES));
  const [, , indexOffset, indexSize] = Array.from({ length: 4 }, () => footer.varint());
  const table = new Map<string, Uint8Array>();
  let end = 0;
  for (const [, handle] of entriesOf(readBlock(file, indexOffset, indexSize))) {
    const cursor = new Cursor(handle);
    const [offset, size] = [cursor.varint(), cursor.varint()];
    // Otherwise a small file could have one block read over and over.
    if (offset < end) throw new Error('its blocks overlap');
    end = offset + size + TRAILER_BYTES;
    for (const [key, value] of entriesOf(readBlock(file, offset, size))) table.set(key, value);
  }
  return table;
}
