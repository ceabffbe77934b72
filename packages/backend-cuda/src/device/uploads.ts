import type { Words } from '@isotensor/kernels/gpu';
import type { Pointer } from '../driver/driver';
import type { Context } from './context';
import { bitsOf, pin, type PinnedBlock } from './memory';

interface Stage {
  readonly block: PinnedBlock;
  /** Marks the last copy out of the block. */
  readonly emptied: Pointer;
}

const STAGES = 4;
const STAGE_WORDS = 2 ** 19;
/** Each copy starts on a line of the host's cache. */
const ALIGNMENT = 16;

/**
 * Copies to the device through a ring of pinned blocks. The host fills one while the GPU empties another, and waits
 * only when it is a whole ring ahead.
 */
export class Uploads {
  private readonly stages: Stage[] = [];
  private current = 0;
  private used = 0;

  constructor(private readonly context: Context) {}

  copy(address: Pointer, words: Words): void {
    const { context } = this;
    const bits = bitsOf(words);
    for (let start = 0; start < bits.length; start += STAGE_WORDS) {
      const piece = bits.subarray(start, start + STAGE_WORDS);
      if (this.used + piece.length > STAGE_WORDS) this.advance();
      const { block } = (this.stages[this.current] ??= this.makeStage());
      block.words.set(piece, this.used);
      const from = block.address + this.used * 4;
      this.used += Math.ceil(piece.length / ALIGNMENT) * ALIGNMENT;
      context.check(
        'cuMemcpyHtoDAsync',
        context.enter().cuMemcpyHtoDAsync(address + start * 4, from, piece.byteLength, context.stream),
      );
    }
  }

  private makeStage(): Stage {
    return { emptied: this.context.makeEvent(), block: pin(this.context, STAGE_WORDS * 4) };
  }

  private advance(): void {
    const { context, stages } = this;
    const driver = context.enter();
    context.check('cuEventRecord', driver.cuEventRecord(stages[this.current].emptied, context.stream));
    const next = (this.current + 1) % STAGES;
    if (next < stages.length)
      context.check('cuEventSynchronize', driver.cuEventSynchronize(stages[next].emptied));
    [this.current, this.used] = [next, 0];
  }
}
