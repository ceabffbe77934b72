// FarmHash's Fingerprint64, by Geoff Pike of Google. Its values are fixed for ever: trained models depend on them.
// Sums and products are left long, and are cut to 64 bits where the upper bits would show.

const K0 = 0xc3a5c85c97cb3127n;
const K1 = 0xb492b66fbe98f273n;
const K2 = 0x9ae16a3b2f90404fn;

const wrap = (x: bigint): bigint => BigInt.asUintN(64, x);
const rotate = (x: bigint, bits: bigint): bigint => wrap((wrap(x) >> bits) | (x << (64n - bits)));
const shiftMix = (x: bigint): bigint => wrap(x) ^ (wrap(x) >> 47n);

function combine(u: bigint, v: bigint, factor: bigint): bigint {
  return wrap(shiftMix((v ^ shiftMix((u ^ v) * factor)) * factor) * factor);
}

/** The 64 bits at an offset. */
type Words = (offset: number) => bigint;

function upTo16(view: DataView, word: Words, factor: bigint): bigint {
  const length = view.byteLength;
  if (length >= 8) {
    const [first, last] = [word(0) + K2, word(length - 8)];
    return combine(rotate(last, 37n) * factor + first, (rotate(first, 25n) + last) * factor, factor);
  }
  if (length >= 4) {
    const [first, last] = [0, length - 4].map((offset) => BigInt(view.getUint32(offset, true)));
    return combine(BigInt(length) + (first << 3n), last, factor);
  }
  if (length === 0) return K2;
  const low = BigInt(view.getUint8(0) + (view.getUint8(length >> 1) << 8));
  const high = BigInt(length + (view.getUint8(length - 1) << 2));
  return wrap(shiftMix((low * K2) ^ (high * K0)) * K2);
}

function upTo64(length: number, word: Words, factor: bigint): bigint {
  const [a, b, c] = [word(0) * (length > 32 ? K2 : K1), word(8), word(length - 8) * factor];
  const y = rotate(a + b, 43n) + rotate(c, 30n) + word(length - 16) * K2;
  const z = combine(y, a + rotate(b + K2, 18n) + c, factor);
  if (length <= 32) return z;
  const [e, f] = [word(16) * factor, word(24)];
  const [g, h] = [(y + word(length - 32)) * factor, (z + word(length - 24)) * factor];
  return combine(rotate(e + f, 43n) + rotate(g, 30n) + h, e + rotate(f + a, 18n) + g, factor);
}

/** Stirs 32 bytes into two seeds. */
function absorb(word: Words, at: number, seedA: bigint, seedB: bigint): [bigint, bigint] {
  const [start, last] = [seedA + word(at), word(at + 24)];
  const sum = start + word(at + 8) + word(at + 16);
  return [wrap(sum + last), wrap(rotate(seedB + start + last, 21n) + rotate(sum, 44n) + start)];
}

function inBlocks(length: number, word: Words): bigint {
  const seed = 81n;
  let [x, y] = [seed * K2 + word(0), seed * K1 + 113n];
  let z = shiftMix(y * K2 + 113n) * K2;
  let [v, w] = [
    [0n, 0n],
    [0n, 0n],
  ];
  const round = (at: number, factor: bigint, weight: bigint): void => {
    x = (rotate(x + y + v[0] + word(at + 8), 37n) * factor) ^ (w[1] * weight);
    y = wrap(rotate(y + v[1] + word(at + 48), 42n) * factor + v[0] * weight + word(at + 40));
    z = rotate(z + w[0], 33n) * factor;
    v = absorb(word, at, v[1] * factor, x + w[0]);
    w = absorb(word, at + 32, z + w[1], y + word(at + 16));
    [x, z] = [wrap(z), wrap(x)];
  };
  for (let at = 0; at + 64 < length; at += 64) round(at, K1, 1n);
  // The last block ends with the text, and so may overlap the one before.
  const factor = K1 + ((z & 0xffn) << 1n);
  w[0] += BigInt((length - 1) & 63);
  v[0] += w[0];
  w[0] += v[0];
  round(length - 64, factor, 9n);
  return combine(combine(v[0], w[0], factor) + shiftMix(y) * K0 + z, combine(v[1], w[1], factor) + x, factor);
}

export function fingerprint64({ buffer, byteOffset, length }: Uint8Array): bigint {
  const view = new DataView(buffer, byteOffset, length);
  const word: Words = (offset) => view.getBigUint64(offset, true);
  const factor = K2 + BigInt(2 * length);
  if (length <= 16) return upTo16(view, word, factor);
  return length <= 64 ? upTo64(length, word, factor) : inBlocks(length, word);
}
