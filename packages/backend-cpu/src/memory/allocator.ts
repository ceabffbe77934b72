/** Every block starts on a cache line. */
const ALIGNMENT = 64;
/** How many blocks of its own size class a request tries, before it splits a larger one. */
const SEARCH_LIMIT = 8;

/** A run of bytes. Addresses go up to 4 GiB, so they never pass through a signed bit operation. */
export class Block {
  free = false;
  /** Its neighbours in memory. */
  below: Block | undefined = undefined;
  above: Block | undefined = undefined;
  /** Its neighbours in the list of free blocks of its size class. */
  previous: Block | undefined = undefined;
  next: Block | undefined = undefined;

  constructor(
    readonly address: number,
    public bytes: number,
  ) {}
}

function sizeClass(bytes: number): number {
  return 31 - Math.clz32(bytes / ALIGNMENT);
}

/**
 * Hands out blocks of an address range in constant time, and merges free neighbours. The block that was
 * freed last is tried first, since it is the likeliest to be in the cache.
 */
export class Allocator {
  private readonly freeLists: (Block | undefined)[] = new Array<undefined>(32).fill(undefined);
  /** One bit for each free list that is not empty. */
  private occupied = 0;
  /** An empty block that marks the end of the range, and is never free. */
  private end: Block;

  constructor(start: number) {
    this.end = new Block(start, 0);
  }

  /** How far the range must reach for a request that has just failed to succeed. */
  endNeededFor(bytes: number): number {
    const { below, address } = this.end;
    return (below?.free ? below.address : address) + aligned(bytes);
  }

  /** Extends the range up to `address`. */
  extendTo(address: number): void {
    const added = this.end;
    added.bytes = address - added.address;
    this.end = added.above = new Block(address, 0);
    this.end.below = added;
    this.release(added);
  }

  allocate(request: number): Block | undefined {
    const bytes = aligned(request);
    const block = this.find(bytes);
    if (!block) return undefined;
    this.unlist(block);
    if (block.bytes > bytes) {
      const rest = new Block(block.address + bytes, block.bytes - bytes);
      block.bytes = bytes;
      link(rest, block.above);
      link(block, rest);
      this.list(rest);
    }
    return block;
  }

  release(block: Block): void {
    const { below, above } = block;
    if (above?.free) {
      this.unlist(above);
      absorb(block, above);
    }
    if (below?.free) {
      this.unlist(below);
      absorb(below, block);
      this.list(below);
    } else this.list(block);
  }

  private find(bytes: number): Block | undefined {
    if (bytes >= 2 ** 32) return undefined;
    const own = sizeClass(bytes);
    const larger = this.occupied & (-2 << own);
    const limit = larger === 0 ? Infinity : SEARCH_LIMIT;
    for (let block = this.freeLists[own], tried = 0; block && tried < limit; block = block.next, tried++) {
      if (block.bytes >= bytes) return block;
    }
    return larger === 0 ? undefined : this.freeLists[31 - Math.clz32(larger & -larger)];
  }

  private list(block: Block): void {
    const index = sizeClass(block.bytes);
    const head = this.freeLists[index];
    if (head) head.previous = block;
    block.free = true;
    block.next = head;
    this.freeLists[index] = block;
    this.occupied |= 1 << index;
  }

  private unlist(block: Block): void {
    const { previous, next } = block;
    if (next) next.previous = previous;
    if (previous) previous.next = next;
    else {
      const index = sizeClass(block.bytes);
      this.freeLists[index] = next;
      if (!next) this.occupied &= ~(1 << index);
    }
    block.free = false;
    block.previous = block.next = undefined;
  }
}

function aligned(bytes: number): number {
  return Math.max(Math.ceil(bytes / ALIGNMENT), 1) * ALIGNMENT;
}

function link(below: Block, above: Block | undefined): void {
  below.above = above;
  if (above) above.below = below;
}

function absorb(block: Block, above: Block): void {
  block.bytes += above.bytes;
  link(block, above.above);
}
