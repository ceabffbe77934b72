// Work across the lanes of vectors, built from shuffles.
import type { ScalarType, Value } from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { shuffle } from './instructions';

/** Combines values as a balanced tree, which keeps both the latency and the rounding error low. */
export function pairwise<V>(values: readonly V[], combine: (a: V, b: V) => V): V {
  if (values.length === 1) return values[0];
  const half = values.length >> 1;
  return combine(pairwise(values.slice(0, half), combine), pairwise(values.slice(half), combine));
}

/** All the lanes combined, in every lane. */
export function acrossLanes<T extends ScalarType>(
  lanes: number,
  vector: Value<T>,
  combine: (a: Value<T>, b: Value<T>) => Value<T>,
): Value<T> {
  let result = vector;
  for (let distance = lanes / 2; distance >= 1; distance /= 2) {
    result = combine(
      result,
      shuffle(
        result,
        result,
        upTo(lanes).map((i) => i ^ distance),
      ),
    );
  }
  return result;
}

/**
 * Transposes a square of as many vectors as they have lanes. Two rounds of interleaving turn each square of four,
 * and then those trade places, since moves within 128 bits are the cheap ones.
 */
export function transposeSquare<T extends ScalarType>(rows: readonly Value<T>[]): Value<T>[] {
  const lanes = rows.length;
  const all = upTo(lanes);
  const interleaving = (from: number): number[] =>
    all.map((i) => (i & ~3) + from + ((i & 3) >> 1) + (i & 1) * lanes);
  const interleave = (vectors: readonly Value<T>[]): Value<T>[] =>
    all.map((row) => {
      const first = (row & ~3) + ((row & 3) >> 1);
      return shuffle(vectors[first], vectors[first + 2], interleaving((row & 1) * 2));
    });
  let vectors = interleave(interleave(rows));
  for (let side = 4; side < lanes; side *= 2) {
    const before = vectors;
    vectors = all.map((row) =>
      shuffle(
        before[row & ~side],
        before[row | side],
        all.map((i) => (i & ~side) + (row & side) + (i & side ? lanes : 0)),
      ),
    );
  }
  return vectors;
}
