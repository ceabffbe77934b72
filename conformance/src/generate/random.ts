/** A small, fast generator (a Weyl sequence through an integer hash), for the contents of tensors. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = mix(seed);
  }

  bits(): number {
    return mix((this.state = (this.state + 0x9e3779b9) | 0));
  }

  /** From 0 up to, and without, 1. */
  unit(): number {
    return (this.bits() >>> 0) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.unit();
  }

  /** Both ends are included. */
  int(low: number, high: number): number {
    return low + Math.floor((high - low + 1) * this.unit());
  }

  chance(probability: number): boolean {
    return this.unit() < probability;
  }

  sign(): number {
    return this.bits() < 0 ? -1 : 1;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.int(0, items.length - 1)];
  }

  shuffle<T extends { length: number; [index: number]: number }>(items: T): T {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.int(0, i);
      const item = items[i];
      items[i] = items[j];
      items[j] = item;
    }
    return items;
  }
}

function mix(x: number): number {
  x = Math.imul(x ^ (x >>> 16), 0x21f0aaad);
  x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
  return x ^ (x >>> 15);
}

/**
 * A number from 0 to 1 for each turn. Two turns in a row fall in both halves, four in all quarters, and so on
 * to sixteen, so that a few inputs already try every option. Different seeds are independent.
 */
export function stratified(seed: number, turn: number): number {
  let stratum = 0;
  for (let bit = 0; bit < 4; bit++) {
    const shuffled = (turn >> bit) ^ mix(seed + mix(4 * (turn >> (bit + 1)) + bit));
    stratum = 2 * stratum + ((shuffled ^ mix(~seed + stratum + (1 << bit))) & 1);
  }
  return (stratum + (mix(mix(seed) + turn) >>> 0) / 2 ** 32) / 16;
}

/** A seed of its own for each name, so that a case draws the same inputs whatever else runs. */
export function seedFor(seed: number, name: string): number {
  return [...name].reduce((hash, letter) => mix(hash + letter.charCodeAt(0)), mix(seed));
}
