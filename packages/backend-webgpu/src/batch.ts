import type { WorkgroupSource } from '@isotensor/kernels/gpu';
import { type Connection, RING } from './device/commands';
import { HEADER_WORDS } from './wgsl/emit';

/** Enough to make a submit's cost small, and few enough for the device to start while the host goes on. */
const MAX_DISPATCHES = 64;

/** A buffer on the device. */
export interface Block {
  readonly id: number;
  readonly bytes: number;
  /** The number of the last batch that used it. */
  batch: number;
  /** For one that is not the pool's: what to do in place of giving it back. */
  readonly release?: () => void;
}

/** How many words a dispatch takes among the arguments, which start at multiples of `alignment` bytes. */
export function argumentWords(count: number, alignment: number): number {
  return (Math.ceil((4 * (HEADER_WORDS + count)) / alignment) * alignment) / 4;
}

/** Writes the arguments of a dispatch from word `at` on, through two views of the same memory. */
export function layArguments(
  ints: Int32Array,
  floats: Float32Array,
  at: number,
  firstGroup: number,
  types: WorkgroupSource['arguments'],
  args: readonly number[],
): void {
  ints[at++] = 0;
  ints[at++] = firstGroup;
  for (let i = 0; i < types.length; i++) {
    if (types[i] === 'int32') ints[at + i] = args[i];
    else floats[at + i] = args[i];
  }
}

/** Records dispatches as the words that `Commands.run` takes. It sends them when it is full, or the task ends. */
export class Batch {
  /** Of the batch that is being recorded. */
  number = 1;
  private readonly words: Int32Array;
  private readonly ints = new Int32Array(RING.bytes / 4);
  private readonly floats = new Float32Array(this.ints.buffer);
  private wordCount = 0;
  private argCount = 0;
  private dispatchCount = 0;
  private isDue = false;

  constructor(
    private readonly connection: Connection,
    private readonly afterFlush: () => void,
  ) {
    this.words = new Int32Array(MAX_DISPATCHES * (3 + connection.info.maxBuffers));
  }

  add(
    shader: number,
    firstGroup: number,
    groups: number,
    blocks: readonly Block[],
    types: WorkgroupSource['arguments'],
    args: readonly number[],
  ): void {
    const { words, ints, floats } = this;
    const length = argumentWords(types.length, this.connection.info.alignment);
    this.makeRoom(1, length);

    let at = this.wordCount;
    words[at++] = shader;
    words[at++] = groups;
    words[at++] = 4 * this.argCount;
    for (const block of blocks) {
      words[at++] = block.id;
      block.batch = this.number;
    }
    this.wordCount = at;

    layArguments(ints, floats, this.argCount, firstGroup, types, args);
    this.argCount += length;
    this.dispatchCount++;
    if (!this.isDue) this.flushSoon();
  }

  /** Sees to it that these dispatches, with so many words of arguments, will go in one submit. */
  makeRoom(dispatches: number, words: number): void {
    if (this.dispatchCount + dispatches > MAX_DISPATCHES || this.argCount + words > this.ints.length)
      this.flush();
  }

  flush(): void {
    if (this.dispatchCount === 0) return;
    const [words, args] = [this.words.subarray(0, this.wordCount), this.ints.subarray(0, this.argCount)];
    this.wordCount = this.argCount = this.dispatchCount = 0;
    this.number++;
    this.connection.run(words, args);
    this.afterFlush();
  }

  private flushSoon(): void {
    this.isDue = true;
    void Promise.resolve().then(() => {
      this.isDue = false;
      this.flush();
    });
  }
}
