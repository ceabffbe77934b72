/** Reads through bytes, and throws rather than pass their end. */
export class Cursor {
  position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get isAtEnd(): boolean {
    return this.position >= this.bytes.length;
  }

  take(count: number): Uint8Array {
    return this.bytes.subarray(this.advance(count), this.position);
  }

  /** A little-endian number of `count` bytes. */
  unsigned(count: number): number {
    const start = this.advance(count);
    let value = 0;
    for (let i = count - 1; i >= 0; i--) value = value * 256 + this.bytes[start + i];
    return value;
  }

  varint(): number {
    for (let value = 0, scale = 1; scale < 2 ** 53; scale *= 128) {
      const byte = this.unsigned(1);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new Error('a number is too large');
  }

  private advance(count: number): number {
    if (count > this.bytes.length - this.position) throw new Error('it ends in the middle of a value');
    this.position += count;
    return this.position - count;
  }
}
