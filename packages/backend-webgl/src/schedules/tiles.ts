// Register tiles. A fragment can write only one texel to a texture, and with so little to show for its fetches a
// product is slow. So a fragment sums a texel for each of several rows, and writes them to the layers of a
// scratch texture. A second, cheap draw puts them in order: see `tile-kernel.ts`.
import { sizeFromShape } from '@isotensor/core/backend';
import { constant, Local, type Value } from '@isotensor/kernels';
import type { Gpu } from '../gl/gpu';
import { laneOf, LANES, texelsFor } from '../texels/source';

export type SumType = 'float32' | 'int32';

/** An output of [groups, rows, columns]. A tile is `height` rows of one group, by four columns. */
export interface Tiling {
  readonly type: SumType;
  readonly groups: number;
  readonly rows: number;
  readonly columns: number;
  readonly height: number;
  /** Into how many parts each sum is cut. Each has fragments of its own. */
  readonly parts: number;
}

/** The sizes of the fragments' grid [parts, groups, tiles, quads], but for the first. */
export function tileGrid({ groups, rows, columns, height }: Omit<Tiling, 'parts' | 'type'>): number[] {
  return [groups, Math.ceil(rows / height), texelsFor(columns)];
}

/** No fragment takes more turns of a loop than this: drivers end long loops, and systems end long draws. */
const MAX_TURNS = 8192;
/** A GPU is kept busy by this many fragments, as long as each has some turns to take. */
const [ENOUGH_FRAGMENTS, MIN_TURNS] = [8192, 16];

/** How many of a sum's `steps`, of `turns` each, go into one part. */
export function stepsPerPart(gpu: Gpu, grid: readonly number[], steps: number, turns = 1): number {
  const wanted = gpu.traits.isSoftware ? 1 : Math.floor(ENOUGH_FRAGMENTS / sizeFromShape(grid));
  // The second draw adds the parts up in one loop, which should be no longer than theirs.
  const parts = Math.max(1, Math.min(wanted, Math.floor(Math.sqrt(steps * turns))));
  const shared = Math.max(Math.ceil(steps / parts), Math.ceil(MIN_TURNS / turns));
  return Math.max(1, Math.min(shared, Math.floor(MAX_TURNS / turns)));
}

export function heightFor(gpu: Gpu, rows: number): number {
  return rows > 2 ? gpu.maxLayers : 1;
}

export function zeroTile(type: SumType, height: number): Local[] {
  return Array.from({ length: height }, () => new Local(constant(type, 0), true));
}

/** Adds to each row of a tile the product of a texel of that row and four rows of the right operand. */
export function addProducts(tile: Local[], left: (row: number) => Value, right: (k: number) => Value): void {
  const { type } = tile[0] as Local<SumType>;
  const block = LANES.map((k) => right(k).bitsAs(type));
  tile.forEach((sums, row) => {
    const factors = left(row).bitsAs(type);
    sums.update((sum) =>
      LANES.reduce((partial, k) => block[k].mulAdd(laneOf(factors, k), partial as Value<SumType>), sum),
    );
  });
}
