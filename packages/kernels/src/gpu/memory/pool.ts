/** How a device makes and destroys its blocks of memory. */
export interface Allocator<M> {
  create(bytes: number): M;
  destroy(memory: M): void;
  /** The size of the block for this many bytes, in place of the usual classes. */
  readonly blockSize?: (bytes: number) => number;
  /** The largest block that the device can make. */
  readonly maxBytes: number;
  /** How much may wait for reuse. Past that, what has waited longest is destroyed. */
  readonly maxIdleBytes: number;
}

export interface Sized {
  readonly bytes: number;
}

const MIN_BYTES = 256;

/** Four sizes to each doubling: a block is at most a quarter too large, and changing shapes still find one. */
function sizeClass(bytes: number): number {
  if (bytes <= MIN_BYTES) return MIN_BYTES;
  const step = 2 ** (Math.floor(Math.log2(bytes)) - 2);
  return Math.ceil(bytes / step) * step;
}

/**
 * Blocks of device memory, kept for reuse. A device runs its commands in order, so a block may be taken again
 * while the commands that read it are still waiting.
 */
export class Pool<M extends Sized> {
  usedBytes = 0;
  idleBytes = 0;
  private readonly idleBySize = new Map<number, M[]>();
  /** The longest idle comes first. */
  private readonly idle = new Set<M>();

  constructor(private readonly allocator: Allocator<M>) {}

  /** A block of at least this size: as a rule a multiple of 64 bytes, unless it is the largest. It holds anything. */
  take(bytes: number): M {
    const size = Math.min((this.allocator.blockSize ?? sizeClass)(bytes), this.allocator.maxBytes);
    let memory = this.idleBySize.get(size)?.pop();
    if (memory) {
      this.idle.delete(memory);
      this.idleBytes -= size;
    } else memory = this.allocator.create(size);
    this.usedBytes += size;
    return memory;
  }

  /** Takes this very block, if it is idle. */
  takeAgain(memory: M): boolean {
    if (!this.idle.delete(memory)) return false;
    const stack = this.idleBySize.get(memory.bytes) as M[];
    stack.splice(stack.lastIndexOf(memory), 1);
    this.idleBytes -= memory.bytes;
    this.usedBytes += memory.bytes;
    return true;
  }

  give(memory: M): void {
    const { bytes } = memory;
    this.usedBytes -= bytes;
    this.idleBytes += bytes;
    this.idle.add(memory);
    const stack = this.idleBySize.get(bytes);
    if (stack) stack.push(memory);
    else this.idleBySize.set(bytes, [memory]);
    if (this.idleBytes > this.allocator.maxIdleBytes) this.trim(this.allocator.maxIdleBytes);
  }

  /** Destroys idle blocks, until no more than `keptBytes` of them are left. */
  trim(keptBytes = 0): void {
    for (const memory of this.idle) {
      if (this.idleBytes <= keptBytes) return;
      this.idle.delete(memory);
      this.idleBySize.get(memory.bytes)?.shift();
      this.idleBytes -= memory.bytes;
      this.allocator.destroy(memory);
    }
  }
}
