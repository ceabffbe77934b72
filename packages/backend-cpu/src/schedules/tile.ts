// The block of sums that a product keeps in registers: its shape, and its inner loop.
import { type Int, int, type Local, local, loop, type Value, when } from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { target } from '../tier';
import { loadSplat, loadVector, prefetch } from '../vector/instructions';

/** The accumulators: `rows` by `panels` panels of `vectors` vectors. */
export interface Tile {
  readonly rows: number;
  readonly panels: number;
  readonly vectors: number;
}

/** Each row takes a scalar register for its pointer. */
const MAX_ROWS = 8;

/** The width of a panel, in vectors, that the registers favour, unless it would leave many of them idle. */
function vectorsFor(across: number, registers: number): number {
  if (registers < 16 || across <= 2) return Math.min(across, 2);
  const fits = (vectors: number): boolean => Math.ceil(across / vectors) * vectors <= 1.1 * across;
  return (registers < 32 ? [2, 3] : [4, 3, 2]).find(fits) ?? 2;
}

/** The largest tile that the registers hold, and that does not dwarf an m by n result. */
export function tileFor(m: number, n: number): Tile {
  const { lanes, registers, fusedMulAdd } = target();
  const vectors = vectorsFor(Math.ceil(n / lanes), registers);
  // Beside the sums, a step holds a row of the panel and one splat. Without FMA it also holds the products,
  // and has so many instructions that a taller tile gains nothing.
  const widest = Math.max(vectors, 2);
  const tallest = fusedMulAdd ? Math.min(Math.floor((registers - widest - 1) / widest), MAX_ROWS) : 4;
  const rows = Math.ceil(m / Math.ceil(m / tallest));
  // A flat tile takes two panels, to have enough sums in flight to hide the latency of an add.
  const panels = 2 * rows <= tallest && n > vectors * lanes ? 2 : 1;
  return { rows, panels, vectors };
}

/** With AVX2 a step is so short that the loop's own instructions would slow it. */
export const stepsPerTurn = (lanes: number): number => (lanes === 8 ? 2 : 1);

/** Adds the product of some rows and panels to a tile's sums. Meanwhile it asks the cache for what is `ahead`. */
export function accumulate(
  { type, vectors, isStrided }: { type: 'float32' | 'int32'; vectors: number; isStrided?: boolean },
  args: { segmentShape: readonly Int[]; segmentStrides: readonly Int[]; segmentLength: Int },
  lanes: number,
  sums: Local[][],
  rows: Int[],
  panels: Int[],
  ahead?: { cursor: Local<'int32'>; rate: Int },
): void {
  const cursor = local(panels[0]);
  const others = panels.map((panel, p) => (p ? panel.sub(panels[0]) : int(0)));
  const bytes = args.segmentLength.shl(2);

  const rowBytes = 4 * lanes * vectors;
  const steps = (count: number, distance: Int): void => {
    const position = cursor.get();
    for (let k = 0; k < count; k++) {
      // A panel at a time, since the registers do not hold a row of each beside the sums.
      others.forEach((other, p) => {
        const factors = upTo(vectors).map((v) =>
          loadVector(type, position.add(other), k * rowBytes + 4 * lanes * v),
        );
        rows.forEach((row, r) => {
          const x: Value = loadSplat(type, row.add(distance), 4 * k);
          factors.forEach((factor, v) => sums[r][p * vectors + v].update((sum) => x.mulAdd(factor, sum)));
        });
      });
    }
    cursor.set(position.add(count * rowBytes));
  };
  const turn = (distance: Int): void => {
    if (ahead) {
      prefetch(ahead.cursor.get());
      ahead.cursor.set(ahead.cursor.get().add(ahead.rate));
    }
    steps(stepsPerTurn(lanes), distance);
  };
  const walk = (axis: number, from: Int): void => {
    if (axis < args.segmentShape.length) {
      return loop(args.segmentShape[axis], (i) => walk(axis + 1, from.add(i.mul(args.segmentStrides[axis]))));
    }
    if (isStrided) return steps(1, from);
    if (stepsPerTurn(lanes) === 1) return loop({ from, to: from.add(bytes), step: 4 }, turn);
    const rest = from.add(bytes.and(-8));
    loop({ from, to: rest, step: 8 }, turn);
    when(bytes.and(4).ne(0), () => steps(1, rest));
  };
  walk(0, int(0));
}
