import { fail } from '@isotensor/core/backend';
import { Allocator, type Block } from './allocator';

const PAGE = 65_536;
const MAX_PAGES = 65_536;
const INITIAL_PAGES = 64;
/** The system can only give a large page where all of it is there. */
const GROWTH_PAGES = 64;

/** Where the arguments of the running routine are. */
export const ARGUMENTS_ADDRESS = 64;
export const MAX_ARGUMENTS = 4000;
const FIRST_ADDRESS = 16_384;
/** Vector loads run a little past the end of a buffer, so the heap stops short of the memory's end. */
const SLACK = 4096;

/** The one WebAssembly memory of the process, and the blocks in it. It grows, and never shrinks. */
export class Heap {
  readonly shared = canShareMemory();
  private readonly reservation = createMemory(this.shared);
  readonly memory = this.reservation.memory;
  /** How far it can grow. */
  readonly maxBytes = this.reservation.maximum * PAGE;
  /** Views of the whole memory. Growth replaces them, so take them after allocating. */
  floats = new Float32Array(this.memory.buffer);
  ints = new Int32Array(this.memory.buffer);
  /** Frees what can be made again, before an allocation is refused. */
  readonly caches: { clear(): void }[] = [];
  private readonly allocator = new Allocator(FIRST_ADDRESS);
  private sparesCaches = false;

  constructor() {
    this.allocator.extendTo(this.bytes - SLACK);
  }

  get bytes(): number {
    return 4 * this.ints.length;
  }

  allocate(bytes: number): Block {
    return this.allocator.allocate(bytes) ?? this.growFor(bytes) ?? this.lastResort(bytes);
  }

  release(block: Block): void {
    this.allocator.release(block);
  }

  /** Runs `body`, in which an allocation is refused sooner than that the caches are emptied for it. */
  sparingCaches<T>(body: () => T): T {
    const outer = this.sparesCaches;
    this.sparesCaches = true;
    try {
      return body();
    } finally {
      this.sparesCaches = outer;
    }
  }

  private growFor(bytes: number): Block | undefined {
    const pages = this.bytes / PAGE;
    const needed = Math.ceil((this.allocator.endNeededFor(bytes) + SLACK) / PAGE);
    const generous = Math.min(
      Math.ceil(Math.max(needed + GROWTH_PAGES, 1.25 * pages) / GROWTH_PAGES) * GROWTH_PAGES,
      MAX_PAGES,
    );
    if (needed > MAX_PAGES || !(this.grow(generous - pages) || this.grow(needed - pages))) return undefined;
    this.floats = new Float32Array(this.memory.buffer);
    this.ints = new Int32Array(this.memory.buffer);
    this.allocator.extendTo(this.bytes - SLACK);
    return this.allocator.allocate(bytes);
  }

  private grow(pages: number): boolean {
    try {
      this.memory.grow(pages);
      return true;
    } catch {
      return false;
    }
  }

  private lastResort(bytes: number): Block {
    if (!this.sparesCaches) for (const cache of this.caches) cache.clear();
    return (
      this.allocator.allocate(bytes) ??
      this.growFor(bytes) ??
      fail(
        `out of memory: the CPU backend has no room for ${bytes} more bytes. Its heap has ${this.bytes} ` +
          'bytes, and WebAssembly allows 4 GiB at most. Dispose tensors that are no longer needed.',
      )
    );
  }
}

function canShareMemory(): boolean {
  return typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;
}

function createMemory(shared: boolean): { memory: WebAssembly.Memory; maximum: number } {
  let cause: unknown;
  // Phones refuse to reserve 4 GiB.
  for (let maximum = MAX_PAGES; maximum >= 4096; maximum /= 2) {
    try {
      return { memory: new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared }), maximum };
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(
    'WebAssembly could not reserve its memory. It needs 10 GiB of address space, though not of RAM: ' +
      'raise `ulimit -v`, or run `node --disable-wasm-trap-handler`.',
    { cause },
  );
}

let instance: Heap | undefined;

/** The heap is made on first use, since each memory reserves 10 GiB of address space. */
export function heap(): Heap {
  return (instance ??= new Heap());
}
