import { BlockScheduler, type RunThreads } from './block';
import { Heap } from './heap';
import { type Dimensions, Fault, type Kernel, type Launch } from './kernel';
import * as at from './layout';
import { faults, linkRuntime } from './runtime';

const PAGE_BYTES = 0x1_0000;

const races: Record<number, string> = {
  [faults.readAfterWrite]: 'reads what thread # wrote',
  [faults.writeAfterRead]: 'overwrites what thread # read',
  [faults.writeAfterWrite]: 'overwrites what thread # wrote',
};

/** A device's memory, and the means to run kernels on it. */
export class Machine {
  readonly heap: Heap;
  private readonly words: Int32Array;
  private readonly imports: WebAssembly.Imports;
  private readonly schedulers = new WeakMap<Kernel, BlockScheduler>();
  private current?: Launch;

  constructor(heapBytes: number) {
    // The system lends pages only when they are touched.
    const pages = Math.ceil((at.HEAP + heapBytes) / PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    this.heap = new Heap(memory.buffer, heapBytes);
    this.words = new Int32Array(memory.buffer, 0, at.HEAP / 4);
    this.imports = linkRuntime(memory, (fault, address, detail, line) => {
      const { kind, message } = this.explain(fault, Number(address), detail);
      throw new Fault(kind, `thread ${this.words[at.STAMP / 4] & at.THREAD_BITS}, line ${line}: ${message}`);
    });
  }

  /** Runs a launch to its end, or to its first `Fault`. */
  run(launch: Launch): void {
    const { kernel, grid, block } = launch;
    const { words } = this;
    const scheduler = this.schedulerOf(kernel);
    const threads = block[0] * block[1] * block[2];
    const sharedWords = Math.ceil((kernel.sharedBytes + launch.dynamicSharedBytes) / 4);
    const frameWords = kernel.localBytes && (threads * kernel.frameBytes) / 4;
    const index = words.subarray(at.BLOCK_INDEX / 4, at.BLOCK_INDEX / 4 + 3);
    this.prepare(launch);
    try {
      for (index[2] = 0; index[2] < grid[2]; index[2]++)
        for (index[1] = 0; index[1] < grid[1]; index[1]++)
          for (index[0] = 0; index[0] < grid[0]; index[0]++) {
            words.fill(at.GARBAGE, at.SHARED / 4, at.SHARED / 4 + sharedWords);
            words.fill(at.GARBAGE, at.FRAMES / 4, at.FRAMES / 4 + frameWords);
            scheduler.run(threads);
          }
    } catch (thrown) {
      if (!(thrown instanceof Fault)) throw thrown;
      throw new Fault(thrown.kind, `${kernel.name}, block (${index.join(', ')}), ${thrown.message}`);
    }
  }

  private schedulerOf(kernel: Kernel): BlockScheduler {
    let scheduler = this.schedulers.get(kernel);
    if (!scheduler) {
      const { run } = new WebAssembly.Instance(kernel.code, this.imports).exports;
      scheduler = new BlockScheduler(this.words, kernel, run as RunThreads);
      this.schedulers.set(kernel, scheduler);
    }
    return scheduler;
  }

  private prepare(launch: Launch): void {
    const { words } = this;
    const { kernel, grid, block, dynamicSharedBytes, parameters } = launch;
    this.current = launch;
    new Uint8Array(words.buffer).set(parameters, at.PARAMETERS);
    words.set(grid, at.GRID_SIZE / 4);
    words.set(block, at.BLOCK_SIZE / 4);
    this.numberThreads(block);
    words.fill(0, at.WINDOWS.shared / 4, at.STATES / 4);
    for (const { space, address, offset, bytes, alignment } of kernel.windows) {
      const [table, start] = space === 'shared' ? [at.WINDOWS.shared, at.SHARED] : [at.WINDOWS.local, 0];
      const row = table + (address >> at.WINDOW_SHIFT) * at.WINDOW_ROW;
      words.set([start + offset, bytes ?? dynamicSharedBytes, alignment], row / 4);
    }
  }

  private numberThreads([width, height, depth]: Dimensions): void {
    const { words } = this;
    let record = at.RECORDS / 4;
    for (let z = 0; z < depth; z++)
      for (let y = 0; y < height; y++)
        for (let x = 0; x < width; x++, record += at.RECORD_BYTES / 4) {
          words[record] = x;
          words[record + 1] = y;
          words[record + 2] = z;
        }
  }

  private explain(fault: number, address: number, detail: number): Fault {
    if (fault === faults.global) return this.heap.explain(address, detail);
    const space = fault === faults.local ? 'local' : 'shared';
    const window = this.current?.kernel.windows.find(
      (each) => each.space === space && Math.abs(address - each.address) < 2 ** (at.WINDOW_SHIFT - 1),
    );
    if (!window)
      return new Fault('address', `out of bounds: 0x${address.toString(16)} is in no .${space} variable`);
    const offset = address - window.address;
    const place = `offset ${offset} of ${window.name}`;
    if (fault in races) {
      const race = races[fault].replace('#', String(detail & at.THREAD_BITS));
      return new Fault('synchronisation', `race: it ${race} at ${place}, with no barrier between`);
    }
    const size = window.bytes ?? this.current?.dynamicSharedBytes ?? 0;
    if (offset < 0 || offset + detail > size)
      return new Fault('address', `out of bounds: ${detail} bytes at ${place}, which has ${size}`);
    return new Fault(
      'alignment',
      `misaligned: ${detail} bytes at ${place}, which has .align ${window.alignment}`,
    );
  }
}
