import { GARBAGE } from '../machine/layout';
import { refuse } from './results';

const SPACING = 2 ** 32;
/** Above all the device's addresses, and below 2⁵³. */
const FIRST_BLOCK = 2 ** 19;
const BLOCKS = 2 ** 20;

/** Pinned memory. As on the device, blocks are 4 GiB apart. */
export class HostMemory {
  private readonly blocks = new Map<number, ArrayBuffer>();
  private made = 0;

  get count(): number {
    return this.blocks.size;
  }

  allocate(bytes: number): number {
    if (bytes > SPACING / 2) refuse('OUT_OF_MEMORY');
    let address: number;
    do address = (FIRST_BLOCK + (this.made++ % BLOCKS)) * SPACING;
    while (this.blocks.has(address));
    const block = new ArrayBuffer(bytes);
    new Int32Array(block, 0, bytes >>> 2).fill(GARBAGE);
    this.blocks.set(address, block);
    return address;
  }

  block(address: number): ArrayBuffer {
    return (
      this.blocks.get(address) ??
      refuse('INVALID_VALUE', `0x${address.toString(16)} is no block of pinned memory`)
    );
  }

  free(address: number): void {
    new Uint8Array(this.block(address)).fill(0xff);
    this.blocks.delete(address);
  }

  bytes(address: number, length: number): Uint8Array {
    const offset = address % SPACING;
    const block = this.block(address - offset);
    if (offset + length > block.byteLength)
      refuse(
        'INVALID_VALUE',
        `${length} bytes at offset ${offset} overrun a pinned block of ${block.byteLength}`,
      );
    return new Uint8Array(block, offset, length);
  }

  pointerAt(address: number): number {
    return this.bytes(address, 8).reduceRight((high, byte) => 256 * high + byte, 0);
  }
}
