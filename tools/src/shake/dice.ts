import { createHash } from 'node:crypto';

/** Seeded choices. The same names always give the same ones, so that a step draws alike whatever ran before it. */
export class Dice {
  private state: number;

  constructor(...names: (string | number)[]) {
    this.state = createHash('sha1').update(names.join()).digest().readInt32LE();
  }

  /** From 0 up to, and without, 1. */
  unit(): number {
    this.state = (Math.imul(this.state, 747_796_405) + 2_891_336_453) | 0;
    const word = Math.imul((this.state >>> ((this.state >>> 28) + 4)) ^ this.state, 277_803_737);
    return (((word >>> 22) ^ word) >>> 0) / 2 ** 32;
  }

  /** Both ends are included. */
  int(low: number, high: number): number {
    return low + Math.floor((high - low + 1) * this.unit());
  }

  /** From 1 to `most`, with each order of magnitude as likely as the next. */
  size(most: number): number {
    return Math.floor((most + 1) ** this.unit());
  }

  chance(probability: number): boolean {
    return this.unit() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.int(0, items.length - 1)];
  }

  /** Other dice, for a task whose turns come in no fixed order. */
  fork(): Dice {
    return new Dice(this.unit());
  }
}
