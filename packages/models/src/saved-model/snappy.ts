import { Cursor } from '../files/cursor';

/** The densest element is a copy of 64 bytes that is written in 3. */
const MAX_RATIO = 22;

/** Expands a block in Snappy's raw format: its length, and then literals and copies of what came before. */
export function uncompress(compressed: Uint8Array): Uint8Array {
  const cursor = new Cursor(compressed);
  const size = cursor.varint();
  const damaged = (): Error => new Error('a compressed block does not expand to its size');
  if (size > compressed.length * MAX_RATIO) throw damaged();
  const bytes = new Uint8Array(size);
  let end = 0;
  while (!cursor.isAtEnd) {
    const tag = cursor.unsigned(1);
    const [kind, high] = [tag & 3, tag >> 2];
    if (kind === 0) {
      const literal = cursor.take(1 + (high < 60 ? high : cursor.unsigned(high - 59)));
      if (end + literal.length > size) throw damaged();
      bytes.set(literal, end);
      end += literal.length;
      continue;
    }
    const length = kind === 1 ? 4 + (high & 7) : 1 + high;
    const distance =
      kind === 1 ? (high >> 3) * 256 + cursor.unsigned(1) : cursor.unsigned(kind === 2 ? 2 : 4);
    if (distance === 0 || distance > end || end + length > size) throw damaged();
    // Byte by byte, since a copy may read what it has just written.
    for (const stop = end + length; end < stop; end++) bytes[end] = bytes[end - distance];
  }
  if (end !== size) throw damaged();
  return bytes;
}
