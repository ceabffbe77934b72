// The numbers that a seed stands for, on every backend. Element `i` has the four words that Philox 4x32-10
// gives for the counter (i, attempt, 0, 0), under the key that is the 64-bit FNV-1a hash of the seed's text.

export type Seed = number | string;
export type Stream = (position: number, attempt?: number) => number[];

function upperWord(a: number, b: number): number {
  return Math.floor((a * (b >>> 16) + Math.floor((a * (b & 0xffff)) / 2 ** 16)) / 2 ** 16);
}

export function streamOf(seed: Seed): Stream {
  const hash = [...new TextEncoder().encode(`${seed}`)].reduce(
    (state, byte) => ((state ^ BigInt(byte)) * 1099511628211n) % 2n ** 64n,
    14695981039346656037n,
  );
  const [low, high] = [Number(hash % 2n ** 32n), Number(hash / 2n ** 32n)];
  return (position, attempt = 0) => {
    let [a, b, c, d] = [position, attempt, 0, 0];
    for (let round = 0; round < 10; round++) {
      const first = (upperWord(c, 0xcd9e8d57) ^ b ^ (low + round * 0x9e3779b9)) >>> 0;
      const third = (upperWord(a, 0xd2511f53) ^ d ^ (high + round * 0xbb67ae85)) >>> 0;
      b = Math.imul(c, 0xcd9e8d57) >>> 0;
      d = Math.imul(a, 0xd2511f53) >>> 0;
      a = first;
      c = third;
    }
    return [a, b, c, d];
  };
}

/** In [0, 1). */
export const unit = (word: number): number => (word >>> 8) / 2 ** 24;
/** In (0, 1). */
const openUnit = (word: number): number => ((word >>> 9) + 0.5) / 2 ** 23;

export function normal([radius, angle]: number[]): number {
  return Math.sqrt(-2 * Math.log(openUnit(radius))) * Math.cos(2 * Math.PI * (unit(angle) - 0.5));
}

/** The area under exp(-x² / 2) from 0 to z, by its series. */
function bellArea(z: number): number {
  let sum = 0;
  for (let term = z, k = 3; Math.abs(term) > 1e-17; term *= (z * z) / k, k += 2) sum += term;
  return sum * Math.exp((-z * z) / 2);
}

const AREA_TO_TWO = bellArea(2);

/** The quantile of the normal distribution within ±2, by Newton's method. */
export function truncatedNormal([word]: number[]): number {
  const area = (2 * openUnit(word) - 1) * AREA_TO_TWO;
  let z = area;
  for (let step = 0; step < 6; step++) z -= (bellArea(z) - area) * Math.exp((z * z) / 2);
  return z;
}

/** Marsaglia and Tsang's method, at a rate of 1. */
export function gamma(stream: Stream, position: number, alpha: number): number {
  const d = alpha + (alpha < 1 ? 2 / 3 : -1 / 3);
  for (let attempt = 0; ; attempt++) {
    const words = stream(position, attempt);
    const x = normal(words);
    const v = (1 + x / Math.sqrt(9 * d)) ** 3;
    if (Math.log(openUnit(words[2])) < (x * x) / 2 + d * (1 - v + Math.log(v))) {
      return d * v * (alpha < 1 ? openUnit(stream(position)[3]) ** (1 / alpha) : 1);
    }
  }
}
