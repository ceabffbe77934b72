import { sizeOf, type HostTensor } from '../host-tensor';

/** Marsaglia's xorshift32. Every instance gives the same numbers, so every engine gets the same work. */
export class Random {
  private state = 0x2545f491;

  /** Uniform in [0, 1). */
  next(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  /** Uniform numbers with the given standard deviation and mean. */
  tensor(shape: number[], deviation = 1, mean = 0): HostTensor {
    const width = deviation * Math.sqrt(12);
    const data = new Float32Array(sizeOf(shape));
    for (let i = 0; i < data.length; i++) data[i] = mean + width * (this.next() - 0.5);
    return { shape, data };
  }

  /** `count` different integers below `limit`, in no order. */
  distinct(count: number, limit: number): Int32Array {
    const all = Int32Array.from({ length: limit }, (_, i) => i);
    for (let i = 0; i < count; i++) {
      const j = i + Math.floor(this.next() * (limit - i));
      [all[i], all[j]] = [all[j], all[i]];
    }
    return all.slice(0, count);
  }
}
