import { Pool, type Words } from '@isotensor/kernels/gpu';
import type { Pointer } from '../driver/driver';
import type { Context } from './context';
import { bitsOf, pin, type PinnedBlock } from './memory';
import type { Waiting } from './waiting';

/** The host copies this much out of pinned memory in about a millisecond. */
const PIECE_WORDS = 2 ** 21;
const MAX_IDLE_BYTES = 2 ** 27;

/** Copies from the device through pinned memory, a piece at a time. */
export class Downloads {
  readonly pool: Pool<PinnedBlock>;

  constructor(
    private readonly context: Context,
    private readonly waiting: Waiting,
  ) {
    this.pool = new Pool({
      create: (bytes) => pin(context, bytes),
      destroy: ({ address }) => context.destroy(address),
      maxBytes: PIECE_WORDS * 4,
      maxIdleBytes: MAX_IDLE_BYTES,
    });
  }

  copySync(address: Pointer, words: Words): void {
    for (const [from, piece] of piecesOf(address, words)) {
      const block = this.pool.take(piece.byteLength);
      try {
        this.enqueue(block, from, piece);
        this.context.synchronize();
        piece.set(block.words.subarray(0, piece.length));
      } finally {
        this.pool.give(block);
      }
    }
  }

  /** Every piece is in the stream before this returns, so later kernels may overwrite the source. */
  async copy(address: Pointer, words: Words): Promise<void> {
    await Promise.all(piecesOf(address, words).map(([from, piece]) => this.copyPiece(from, piece)));
  }

  private async copyPiece(from: Pointer, piece: Int32Array): Promise<void> {
    const block = this.pool.take(piece.byteLength);
    try {
      this.enqueue(block, from, piece);
      await this.waiting.reached(() => piece.set(block.words.subarray(0, piece.length)));
    } finally {
      this.pool.give(block);
    }
  }

  private enqueue(block: PinnedBlock, from: Pointer, { byteLength }: Int32Array): void {
    const { context } = this;
    context.check(
      'cuMemcpyDtoHAsync',
      context.enter().cuMemcpyDtoHAsync(block.address, from, byteLength, context.stream),
    );
  }
}

function piecesOf(address: Pointer, words: Words): [from: Pointer, piece: Int32Array][] {
  const bits = bitsOf(words);
  return Array.from({ length: Math.ceil(bits.length / PIECE_WORDS) }, (_, i) => [
    address + i * PIECE_WORDS * 4,
    bits.subarray(i * PIECE_WORDS, (i + 1) * PIECE_WORDS),
  ]);
}
