import { Fault } from './kernel';
import { ALLOCATION_COUNT, ALLOCATIONS, FIRST_ALLOCATION, GARBAGE, HEAP } from './layout';

const WORD_RANGE = 2 ** 32;
const GRANULE = 256;

const rounded = (bytes: number): number => Math.ceil(bytes / GRANULE) * GRANULE;
const rowOf = (address: number): number => Math.floor(address / WORD_RANGE) - FIRST_ALLOCATION;

/**
 * The device's global memory. Allocations are 4 GiB apart in the addresses that kernels see, and an address is not
 * given out again until all others have been, so an overrun or a stale pointer never lands in live memory.
 */
export class Heap {
  /** The bytes that allocations take up. */
  used = 0;
  /** How many allocations are live. */
  count = 0;
  /** Pairs of place and size. A freed allocation keeps its place, with size 0. */
  private readonly rows: Uint32Array;
  private nextRow = 0;
  /** In order, and never touching. */
  private readonly gaps: { start: number; end: number }[];

  constructor(
    private readonly buffer: ArrayBuffer,
    readonly capacity: number,
  ) {
    this.rows = new Uint32Array(buffer, ALLOCATIONS, 2 * ALLOCATION_COUNT);
    this.gaps = [{ start: HEAP, end: HEAP + capacity }];
  }

  /** The address of fresh memory, or undefined if there is no room. */
  allocate(bytes: number): number | undefined {
    const taken = rounded(bytes);
    const index = this.gaps.findIndex(({ start, end }) => end - start >= taken);
    if (index < 0 || this.count === ALLOCATION_COUNT) return undefined;
    const gap = this.gaps[index];
    while (this.rows[2 * this.nextRow + 1]) this.nextRow = (this.nextRow + 1) % ALLOCATION_COUNT;
    const row = this.nextRow;
    this.nextRow = (row + 1) % ALLOCATION_COUNT;
    this.rows.set([gap.start, bytes], 2 * row);
    new Int32Array(this.buffer, gap.start, taken / 4).fill(GARBAGE);
    gap.start += taken;
    if (gap.start === gap.end) this.gaps.splice(index, 1);
    this.used += taken;
    this.count++;
    return (FIRST_ALLOCATION + row) * WORD_RANGE;
  }

  /** Whether the address was the start of a live allocation. */
  free(address: number): boolean {
    const row = rowOf(address);
    if (address % WORD_RANGE !== 0 || !this.rows[2 * row + 1]) return false;
    const freed = { start: this.rows[2 * row], end: this.rows[2 * row] + rounded(this.rows[2 * row + 1]) };
    this.rows[2 * row + 1] = 0;
    this.used -= freed.end - freed.start;
    this.count--;

    let index = this.gaps.findLastIndex(({ start }) => start < freed.start) + 1;
    if (this.gaps[index]?.start === freed.end) freed.end = this.gaps.splice(index, 1)[0].end;
    if (this.gaps[index - 1]?.end === freed.start) freed.start = this.gaps.splice(--index, 1)[0].start;
    this.gaps.splice(index, 0, freed);
    return true;
  }

  /** A view of device memory. Throws a `Fault` unless it lies within one live allocation. */
  bytes(address: number, length: number): Uint8Array {
    const [row, offset] = [rowOf(address), address % WORD_RANGE];
    if (!(this.rows[2 * row + 1] > 0 && offset + length <= this.rows[2 * row + 1]))
      throw this.explain(address, length);
    return new Uint8Array(this.buffer, this.rows[2 * row] + offset, length);
  }

  /** Why an access was refused. */
  explain(address: number, length: number): Fault {
    // An address just before an allocation belongs to it, rather than to the one 4 GiB below.
    const row = rowOf(address + WORD_RANGE / 2);
    const offset = address - (FIRST_ALLOCATION + row) * WORD_RANGE;
    const [place, size] = [this.rows[2 * row], this.rows[2 * row + 1]];
    const access = `${length} bytes at 0x${address.toString(16)}`;
    if (!place) return new Fault('address', `out of bounds: ${access} are in no allocation`);
    if (!size) return new Fault('address', `use after free: ${access}`);
    if (offset < 0 || offset + length > size)
      return new Fault(
        'address',
        `out of bounds: ${length} bytes at offset ${offset} of an allocation of ${size}`,
      );
    return new Fault('alignment', `misaligned: ${access}`);
  }
}
