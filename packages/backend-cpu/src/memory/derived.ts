// Copies of buffers in the order that a schedule wants, such as the panels of a weight. Buffers never change, so
// a copy is good until its buffer is freed.
import { sameShape } from '@isotensor/core/backend';
import { isConstant } from '@isotensor/core/internal';
import { type CpuRecorder, now } from '../replay/recorder';
import type { Block } from './allocator';
import { CpuBuffer } from './buffer';
import { heap } from './heap';

const MAX_CACHE_BYTES = 2 ** 30;
/** A weight is read one way on the forward pass, and transposed on the way back. */
const LAYOUTS_PER_BUFFER = 2;

export interface Derivation {
  /** Tells it from the other copies of the same buffer. */
  readonly layout: readonly number[];
  readonly bytes: number;
  /** Makes the copy at `address`. It may be called later, for another buffer of the same size. */
  fill(source: CpuBuffer, address: number): void;
  /** The way back, if the copy holds every element. It may call no routine. */
  readonly undo?: (from: number, to: number) => void;
}

interface Entry {
  readonly layout: readonly number[];
  readonly block: Block;
  isEvicted: boolean;
}

/** The least recently used go first. The copy of a buffer that has shed its own memory stays, and is not counted. */
class Cache {
  private readonly entries = new Map<CpuBuffer, Entry[]>();
  private bytes = 0;

  constructor() {
    heap().caches.push(this);
  }

  find(buffer: CpuBuffer, derivation: Derivation): Entry {
    const known = this.entries.get(buffer);
    const hit = known?.find((entry) => sameShape(entry.layout, derivation.layout));
    if (!known || !hit) return this.add(buffer, derivation);
    if (hit !== known.at(-1)) known.push(...known.splice(known.indexOf(hit), 1));
    this.entries.delete(buffer);
    this.entries.set(buffer, known);
    return hit;
  }

  clear(keptBytes = 0): void {
    for (const buffer of this.entries.keys()) {
      if (this.bytes <= keptBytes) return;
      if (!buffer.isShed) this.evict(buffer);
    }
  }

  private add(buffer: CpuBuffer, { layout, bytes, fill, undo }: Derivation): Entry {
    buffer.restore();
    const known = this.entries.get(buffer);
    if (known?.length === LAYOUTS_PER_BUFFER) this.free(buffer, known.shift() as Entry);
    this.clear(MAX_CACHE_BYTES - bytes);
    const block = heap().allocate(bytes);
    try {
      fill(buffer, block.address);
    } catch (error) {
      heap().release(block);
      throw error;
    }
    const [entry, others] = [{ layout, block, isEvicted: false }, this.entries.get(buffer) ?? []];
    this.entries.set(buffer, [...others, entry]);
    buffer.onRelease = () => this.evict(buffer);
    if (undo && others.length === 0 && !buffer.wasRestored && isConstant(buffer)) {
      buffer.shed((address) => {
        undo(block.address, address);
        this.bytes += block.bytes;
      });
    } else this.bytes += block.bytes;
    return entry;
  }

  private evict(buffer: CpuBuffer): void {
    for (const entry of this.entries.get(buffer) ?? []) this.free(buffer, entry);
    this.entries.delete(buffer);
  }

  private free(buffer: CpuBuffer, entry: Entry): void {
    if (!buffer.isShed) this.bytes -= entry.block.bytes;
    entry.isEvicted = true;
    heap().release(entry.block);
  }
}

let instance: Cache | undefined;
const cache = (): Cache => (instance ??= new Cache());

/** In a recording: the copy of a constant, or of the input of this number. An input that stays is copied once. */
export class DerivedCopy {
  private entry: Entry | undefined;

  constructor(
    private readonly source: CpuBuffer | number,
    private readonly derivation: Derivation,
  ) {}

  get isEvicted(): boolean {
    return this.entry?.isEvicted ?? true;
  }

  find(inputs: readonly CpuBuffer[]): number {
    const { source, derivation } = this;
    this.entry = cache().find(typeof source === 'number' ? inputs[source] : source, derivation);
    return this.entry.block.address;
  }
}

const rehearsed = new WeakMap<CpuRecorder, Map<CpuBuffer, Map<string, number>>>();

/** The address of a copy that stays in the cache from replay to replay, unless the run makes the buffer anew. */
function cachedCopy(recorder: CpuRecorder, buffer: CpuBuffer, derivation: Derivation): number | undefined {
  const { script } = recorder;
  const input = script.inputs.indexOf(buffer);
  if (input >= 0) return recorder.addressOf(new DerivedCopy(input, derivation));
  if (script.isStandIn(buffer) || script.written.has(buffer)) return undefined;
  script.needed.add(buffer);
  return recorder.addressOf(new DerivedCopy(buffer, derivation));
}

/** The address of a copy that each replay makes. */
function temporaryCopy(buffer: CpuBuffer, derivation: Derivation): number {
  const copy = new CpuBuffer(derivation.bytes / 4, 'int32');
  copy.release();
  derivation.fill(buffer, copy.address);
  return copy.address;
}

/** The address of a copy. It is good until the next allocation, which may empty the cache to make room. */
export function derivedFrom(buffer: CpuBuffer, derivation: Derivation): number {
  const { recorder } = now;
  if (!recorder) return cache().find(buffer, derivation).block.address;
  const byBuffer = rehearsed.get(recorder) ?? new Map<CpuBuffer, Map<string, number>>();
  const byLayout = byBuffer.get(buffer) ?? new Map<string, number>();
  const key = derivation.layout.join();
  const address =
    byLayout.get(key) ??
    (byLayout.size < LAYOUTS_PER_BUFFER ? cachedCopy(recorder, buffer, derivation) : undefined) ??
    temporaryCopy(buffer, derivation);
  rehearsed.set(recorder, byBuffer.set(buffer, byLayout.set(key, address)));
  return address;
}
