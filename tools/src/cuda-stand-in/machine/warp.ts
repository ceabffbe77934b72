// The instructions that the lanes of a warp carry out together.
import { GARBAGE, GIVEN, RECORD_BYTES, TAKEN } from './layout';

/**
 * Reads what the lanes in the mask `members` gave, and writes what each takes. `first` is the index in `words` of
 * lane 0's record. The first word that a lane gives is its mask, and its values follow.
 */
export type WarpOperation = (words: Int32Array, first: number, members: number) => void;

export const LANES = 32;
const STRIDE = RECORD_BYTES / 4;
const VALUES = GIVEN / 4 + 1;
const RESULTS = TAKEN / 4;

export const has = (mask: number, lane: number): boolean => ((mask >>> lane) & 1) === 1;

export function shuffle(mode: string): WarpOperation {
  return (words, first, members) => {
    for (let lane = 0; lane < LANES; lane++) {
      if (!has(members, lane)) continue;
      const record = first + lane * STRIDE;
      const b = words[record + VALUES + 1] & 31;
      const clamp = words[record + VALUES + 2] & 31;
      const segment = (words[record + VALUES + 2] >> 8) & 31;
      const bound = (lane & segment) | (clamp & ~segment);
      let source = (lane & segment) | (b & ~segment);
      if (mode === 'up') source = lane - b;
      else if (mode === 'down') source = lane + b;
      else if (mode === 'bfly') source = lane ^ b;
      const inRange = mode === 'up' ? source >= bound : source <= bound;
      if (!inRange) source = lane;
      words[record + RESULTS] = has(members, source) ? words[first + source * STRIDE + VALUES] : GARBAGE;
      words[record + RESULTS + 1] = Number(inRange);
    }
  };
}

/** An operation that gives all members one answer. */
function combining(answer: (values: number[], lanes: number[]) => number): WarpOperation {
  return (words, first, members) => {
    const lanes = Array.from({ length: LANES }, (_, lane) => lane).filter((lane) => has(members, lane));
    const values = lanes.map((lane) => words[first + lane * STRIDE + VALUES]);
    const result = answer(values, lanes);
    for (const lane of lanes) words[first + lane * STRIDE + RESULTS] = result;
  };
}

const votes: Record<string, (values: number[], lanes: number[]) => number> = {
  all: (values) => Number(values.every(Boolean)),
  any: (values) => Number(values.some(Boolean)),
  uni: (values) => Number(values.every((value) => value === values[0])),
  ballot: (values, lanes) => lanes.reduce((mask, lane, index) => mask | (values[index] << lane), 0),
};

export const vote = (mode: string): WarpOperation => combining(votes[mode]);

const reducers: Record<string, (a: number, b: number) => number> = {
  add: (a, b) => a + b,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

export function reduction(name: string, type: string): WarpOperation {
  return combining((values) => values.map((x) => (type === 'u32' ? x >>> 0 : x)).reduce(reducers[name]));
}

const [a, b, c] = [16 * 8, 8 * 8, 16 * 8].map((length) => new Float32Array(length));
const [aBits, bBits, cBits] = [a, b, c].map(({ buffer }) => new Int32Array(buffer));
const TF32_BITS = ~0x1fff;

/**
 * A (16 × k) times B (k × 8) plus C. A lane gives its four elements of C, then those of A and of B. Tensor cores
 * ignore the low bits of A and B. PTX leaves the order and rounding of the sum open; here it is rounded once.
 */
export function matrixProduct(k: number): WarpOperation {
  const placeInC = (lane: number, i: number): number =>
    ((lane >> 2) + 8 * (i >> 1)) * 8 + 2 * (lane & 3) + (i & 1);
  return (words, first) => {
    for (let lane = 0; lane < LANES; lane++) {
      const [group, member] = [lane >> 2, lane & 3];
      let next = first + lane * STRIDE + VALUES;
      for (let i = 0; i < 4; i++) cBits[placeInC(lane, i)] = words[next++];
      for (let i = 0; i < k / 2; i++)
        aBits[(group + 8 * (i & 1)) * 8 + member + 4 * (i >> 1)] = words[next++] & TF32_BITS;
      for (let i = 0; i < k / 4; i++) bBits[(member + 4 * i) * 8 + group] = words[next++] & TF32_BITS;
    }
    for (let place = 0; place < c.length; place++) {
      let sum = c[place];
      for (let i = 0; i < k; i++) sum += a[(place & ~7) + i] * b[i * 8 + (place & 7)];
      c[place] = sum;
    }
    for (let lane = 0; lane < LANES; lane++)
      for (let i = 0; i < 4; i++) words[first + lane * STRIDE + RESULTS + i] = cBits[placeInC(lane, i)];
  };
}
