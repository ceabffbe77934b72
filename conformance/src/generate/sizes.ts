import type { Random } from './random';

/** Kernels change their course at powers of two (vectors, tiles, blocks) and at three times those (tiles). */
function nearThreshold(length: number, random: Random): number {
  const power = 2 ** Math.floor(Math.log2(length));
  const threshold = length >= 1.5 * power && random.chance(0.4) ? 1.5 * power : power;
  return Math.max(1, Math.round(threshold) + random.pick([-1, 0, 0, 1, 1]));
}

/** The same, without falling short of the length or going far past it. */
function nearMultiple(length: number, random: Random): number {
  const step = 2 ** (Math.floor(Math.log2(length)) - 2);
  return Math.ceil(length / step) * step + random.pick([-1, 0, 0, 1, 1]);
}

/** Lengths whose product is near `total`: in turn alike, uneven, or all in one or two of them. */
export function splitSize(total: number, limits: readonly number[], random: Random): number[] {
  const unevenness = random.pick([0.1, 0.3, 1, 1, 3, 8]);
  const weights = limits.map(() => random.between(0.02, 1) ** unevenness);
  // Short and bounded lengths go first, so that the longest takes up what rounding has left over.
  const order = limits.map((_, i) => i).sort((a, b) => limits[a] - limits[b] || weights[a] - weights[b]);
  const lengths = limits.map(() => 1);
  let [left, weightLeft] = [total, weights.reduce((a, b) => a + b, 0)];
  for (const i of order) {
    const share = Math.max(1, left ** Math.min(1, weights[i] / weightLeft));
    // A large total is meant to pass a threshold of its own.
    const snap = total > 10_000 && i === order.at(-1) ? nearMultiple : nearThreshold;
    const length = share > 6 && random.chance(0.5) ? snap(share, random) : share + random.unit();
    lengths[i] = Math.min(Math.floor(length), limits[i]);
    left /= lengths[i];
    weightLeft -= weights[i];
  }
  return lengths;
}
