// Philox 4x32-10, from "Parallel Random Numbers: As Easy as 1, 2, 3" (Salmon, Moraes, Dror and Shaw, 2011).
import { type Float, type Int, int, uint, type Uint } from '../../language';

const MULTIPLIERS = [0xd2511f53, 0xcd9e8d57];
const KEY_STEPS = [0x9e3779b9, 0xbb67ae85];
const ROUNDS = 10;

/** Four random words for a counter of four words and a key of two. */
export function philox(counter: readonly Uint[], key: readonly Uint[]): Uint[] {
  let words = [...counter];
  for (let round = 0; round < ROUNDS; round++) {
    const [a, b, c, d] = words;
    const [low, high] = key.map((word, i) => word.add(round * KEY_STEPS[i]));
    const [first, second] = MULTIPLIERS;
    words = [
      c.mulHigh(second).xor(b).xor(low),
      c.mul(second),
      a.mulHigh(first).xor(d).xor(high),
      a.mul(first),
    ];
  }
  return words;
}

/** The words of the element at a row-major position, so a shape's layout never changes the numbers. */
export function wordsAt(key: readonly Int[], position: Int, attempt: Int = int(0)): Uint[] {
  const unsigned = (word: Int): Uint => word.bitsAs('uint32');
  return philox([unsigned(position), unsigned(attempt), uint(0), uint(0)], key.map(unsigned));
}

/** One of the 2²⁴ evenly spaced floats in [0, 1). */
export function belowOne(word: Uint): Float {
  return word
    .shr(8)
    .bitsAs('int32')
    .to('float32')
    .mul(2 ** -24);
}

/** The midpoint of one of 2²³ equal parts of (0, 1): never an end, so it has a logarithm. */
export function betweenZeroAndOne(word: Uint): Float {
  return belowOne(word.or(1 << 8));
}

/** The key of a seed is the 64-bit FNV-1a hash of its text, low word first. No seed gives a fresh key. */
export function keyOf(seed: number | string | undefined): number[] {
  if (seed === undefined) return [0, 1].map(() => (Math.random() * 2 ** 32) | 0);
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(String(seed))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return [hash, hash >> 32n].map((word) => Number(BigInt.asIntN(32, word)));
}
