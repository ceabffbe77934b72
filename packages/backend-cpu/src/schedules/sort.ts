// Sorting branches on its data and gains little from vectors, so it is TypeScript on the heap's own bytes.
import type { Tensor, TensorSpec } from '@isotensor/core';
import type { Problems } from '@isotensor/kernels';
import { uninitialized, withAddresses } from '../memory/buffer';
import { heap } from '../memory/heap';
import { reduce } from './reduce';

const MAX_INSERTION_SORT = 48;
/** Rows of this many blocks, of which few elements are wanted, first have the best of each block found with vectors. */
const [BLOCK, MIN_BLOCKS] = [128, 64];
const GREATEST = 0x7fffffff;

/** An int32 that orders as the float with these bits does, with NaN last and -0 equal to 0. */
function floatKey(bits: number): number {
  const magnitude = bits & GREATEST;
  return magnitude > 0x7f800000 ? GREATEST : bits < 0 ? -magnitude | 0 : magnitude;
}

/** Keys with their positions, and a stable sort for them. */
class Candidates {
  keys: Int32Array;
  positions: Int32Array;
  private spareKeys: Int32Array;
  private sparePositions: Int32Array;
  private readonly starts = new Int32Array(257);

  constructor(capacity: number) {
    this.keys = new Int32Array(capacity);
    this.positions = new Int32Array(capacity);
    this.spareKeys = new Int32Array(capacity);
    this.sparePositions = new Int32Array(capacity);
  }

  sort(count: number): void {
    if (count <= MAX_INSERTION_SORT) this.insertionSort(count);
    else for (let shift = 0; shift < 32; shift += 8) this.sortByByte(count, shift);
  }

  private insertionSort(count: number): void {
    const { keys, positions } = this;
    for (let i = 1; i < count; i++) {
      const key = keys[i];
      const position = positions[i];
      let j = i;
      for (; j > 0 && keys[j - 1] > key; j--) {
        keys[j] = keys[j - 1];
        positions[j] = positions[j - 1];
      }
      keys[j] = key;
      positions[j] = position;
    }
  }

  private sortByByte(count: number, shift: number): void {
    const { keys, positions, spareKeys, sparePositions, starts } = this;
    const sign = shift === 24 ? 0x80 : 0;
    starts.fill(0);
    for (let i = 0; i < count; i++) starts[(((keys[i] >>> shift) & 255) ^ sign) + 1]++;
    for (let digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
    for (let i = 0; i < count; i++) {
      const place = starts[((keys[i] >>> shift) & 255) ^ sign]++;
      spareKeys[place] = keys[i];
      sparePositions[place] = positions[i];
    }
    [this.keys, this.spareKeys] = [spareKeys, keys];
    [this.positions, this.sparePositions] = [sparePositions, positions];
  }
}

/** Where the elements begin in the heap, and the best value of each of `count` whole blocks of them. */
interface Blocks {
  readonly origin: number;
  readonly bests: number;
  readonly count: number;
}

/** The first index before `end` whose value may beat `last`, or else `end`. It stops at every NaN. */
function skipLosers(
  values: ArrayLike<number>,
  from: number,
  end: number,
  last: number,
  descending: boolean,
): number {
  let i = from;
  if (descending) while (i < end && values[i] <= last) i++;
  else while (i < end && values[i] >= last) i++;
  return i;
}

/** As `skipLosers`, but it passes over each block whose best value loses. A block with a NaN has that as its best. */
function skipBlocks(
  values: ArrayLike<number>,
  { origin, bests, count }: Blocks,
  from: number,
  end: number,
  last: number,
  descending: boolean,
): number {
  for (let i = from; i < end;) {
    const block =
      skipLosers(
        values,
        bests + Math.floor((i - origin) / BLOCK),
        bests + Math.min(count, Math.floor((end - origin) / BLOCK)),
        last,
        descending,
      ) - bests;
    const stop = Math.min(origin + (block + 1) * BLOCK, end);
    i = skipLosers(values, Math.max(i, origin + block * BLOCK), stop, last, descending);
    if (i < stop) return i;
  }
  return end;
}

/**
 * Linear in the length. Whenever the candidates fill their room they are sorted and cut to `count`, and
 * from then on only an element that beats the last of them is looked at twice.
 */
function sortRows(
  { x, length, count, descending }: Problems['sortIndices'],
  from: number,
  to: number,
  blocks?: Blocks,
): void {
  const { ints, floats } = heap();
  const capacity = Math.min(length, count < 8 ? 2 * count : 4 * count);
  const candidates = new Candidates(capacity);
  const [isFloat, flip] = [x.dtype === 'float32', descending ? -1 : 0];
  const values = isFloat ? floats : ints;
  for (let row = 0; row < x.size / length; row++) {
    const start = from / 4 + row * length;
    let [held, bar, isCut] = [0, GREATEST, false];
    for (let i = 0; i < length; i++) {
      if (isCut) {
        const last = values[start + candidates.positions[count - 1]];
        const end = start + length - 1;
        i =
          (blocks
            ? skipBlocks(values, blocks, start + i, end, last, descending)
            : skipLosers(values, start + i, end, last, descending)) - start;
      }
      const key = (isFloat ? floatKey(ints[start + i]) : ints[start + i]) ^ flip;
      if (key >= bar && isCut) continue;
      if (held === capacity) {
        candidates.sort(held);
        held = count;
        bar = candidates.keys[count - 1];
        isCut = true;
      }
      candidates.keys[held] = key;
      candidates.positions[held++] = i;
    }
    candidates.sort(held);
    const first = to / 4 + row * count;
    for (let i = 0; i < count; i++) ints[first + i] = candidates.positions[i];
  }
}

export function sortIndices(problem: Problems['sortIndices'], spec: TensorSpec): Tensor {
  const { x, length, count, descending } = problem;
  const output = uninitialized(spec);
  const outer = Math.floor(x.size / BLOCK);
  const bests =
    length >= BLOCK * Math.max(MIN_BLOCKS, 4 * count)
      ? reduce(
          { x, outer, length: BLOCK, inner: 1, kind: descending ? 'max' : 'min' },
          { shape: [outer], dtype: x.dtype },
        )
      : undefined;
  withAddresses([x, output, bests ?? x], ([from, to, at]) =>
    sortRows(problem, from, to, bests && { origin: from / 4, bests: at / 4, count: outer }),
  );
  return output;
}
