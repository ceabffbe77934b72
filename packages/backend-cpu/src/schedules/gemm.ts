// The register-tiled product that matmul and convolution share.
//
// The left operand is never copied into rows. Each row of a tile is a pointer, and the depth is walked as
// segments at fixed distances from it: one for a matrix; one for each row or tap of a convolution's filter.
// An item is one tile's rows against a block of panels that stays in the L2 cache for the items that follow.
import { sizeFromShape } from '@isotensor/core/backend';
import {
  type Activation,
  constant,
  type Float,
  type Int,
  int,
  type Local,
  local,
  loop,
  select,
  type Value,
  when,
} from '@isotensor/kernels';
import { coordinatesOf, upTo } from '@isotensor/kernels/internal';
import { target } from '../tier';
import { elementAt, loadSplat, loadVector, store, storeFirst, vectorLocal } from '../vector/instructions';
import { forEachCoordinate, offsetOf } from '../vector/loops';
import { activationAt, isChain } from './epilogue';
import { type Seen, template } from './template';

/** A quarter of a common L2 cache. */
const PANEL_BLOCK_BYTES = 128 * 1024;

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

export interface Mode {
  readonly type: 'float32' | 'int32';
  /** What the sums start from. */
  readonly start: 'zero' | 'bias' | 'output';
  /** Whether the sums end in a scale and the bias, which they then do not start from. */
  readonly hasScale?: boolean;
  readonly hasResidual: boolean;
  /** Whether each segment is a single element, which then needs no loop. */
  readonly isStrided?: boolean;
  readonly activation: Activation;
}

/** All addresses and strides are in bytes. */
export interface Product {
  readonly batch: readonly number[];
  readonly m: number;
  readonly n: number;
  readonly left: number;
  readonly leftBatchStrides: readonly number[];
  /** The rows of the left operand, as a grid of `m` positions. */
  readonly rowShape: readonly number[];
  readonly rowStrides: readonly number[];
  /** The segments of each row, as a grid. Each is `segmentLength` elements in a line. */
  readonly segmentShape: readonly number[];
  readonly segmentStrides: readonly number[];
  readonly segmentLength: number;
  readonly right: number;
  readonly rightBatchStrides: readonly number[];
  readonly panelStride: number;
  readonly output: number;
  readonly bias: number;
  readonly scale: number;
  readonly residual: number;
  readonly activationArgs: readonly number[];
}

type Variant = Tile & Mode;

interface Args {
  product: Product;
  blocks: number;
  panelsPerBlock: number;
}

const gemm = template<Variant, Args>(
  'gemm',
  (variant, { product: args, blocks, panelsPerBlock }, { begin, end }, { lanes }) => {
    const { batch, m, n } = args;
    const grid = [...batch, blocks, m.add(variant.rows - 1).div(variant.rows)];
    const width = variant.vectors * lanes;
    forEachCoordinate(grid, begin, end, (at) => {
      const [block, tile] = at.slice(-2);
      const matrix = batch.reduce((index, size, axis) => index.mul(size).add(at[axis]), int(0));
      // The last tile moves up to end with the matrix, and stores only the rows that are its own.
      const firstOwn = tile.mul(variant.rows);
      const first = firstOwn.min(m.sub(variant.rows));
      const rows = rowAddresses(args, offsetOf(at, args.leftBatchStrides, args.left), first, variant.rows);
      const right = offsetOf(at, args.rightBatchStrides, args.right);
      const output = elementAt(args.output, matrix.mul(m).add(first).mul(n));

      const from = block.mul(panelsPerBlock);
      const lastPanel = n.sub(1).div(width);
      loop({ from, to: from.add(panelsPerBlock).min(lastPanel.add(1)), step: variant.panels }, (panel) => {
        const panels = upTo(variant.panels).map((p) =>
          right.add((p ? panel.add(p).min(lastPanel) : panel).mul(args.panelStride)),
        );
        const column = panel.mul(width);
        const sums = startSums(variant, args, lanes, output, column);
        accumulate(variant, args, lanes, sums, rows, panels);
        storeSums(variant, args, lanes, sums, output, column, firstOwn.sub(first));
      });
    });
  },
);

/** The addresses of `count` rows in a run. It divides for the first, and carries for the others. */
function rowAddresses({ rowShape, rowStrides }: Seen<Product>, left: Int, first: Int, count: number): Int[] {
  const at = coordinatesOf(first, rowShape);
  return upTo(count).map(() => {
    const address = offsetOf(at, rowStrides, left);
    for (let axis = at.length - 1, carry = int(1); axis >= 0; axis--) {
      const next = at[axis].add(carry);
      const wraps = next.eq(rowShape[axis]);
      at[axis] = axis > 0 ? select(wraps, 0, next) : next;
      carry = wraps.to('int32');
    }
    return address;
  });
}

function startSums(
  variant: Variant,
  { n, bias }: Seen<Product>,
  lanes: number,
  output: Int,
  column: Int,
): Local[][] {
  const { type, start } = variant;
  const vectorsAt = (row: Int): Value[] =>
    upTo(variant.panels * variant.vectors).map((v) =>
      loadVector(type, elementAt(row, column), 4 * lanes * v),
    );
  const shared =
    start === 'bias' ? vectorsAt(bias) : upTo(variant.panels * variant.vectors).map(() => constant(type, 0));
  return upTo(variant.rows).map((row) =>
    (start === 'output' ? vectorsAt(elementAt(output, n.mul(row))) : shared).map(vectorLocal),
  );
}

/** Adds the product of some rows and panels to a tile's sums. */
export function accumulate(
  { type, vectors, isStrided }: Pick<Variant, 'type' | 'vectors' | 'isStrided'>,
  args: Pick<Seen<Product>, 'segmentShape' | 'segmentStrides' | 'segmentLength'>,
  lanes: number,
  sums: Local[][],
  rows: Int[],
  panels: Int[],
): void {
  const cursor = local(panels[0]);
  const others = panels.map((panel, p) => (p ? panel.sub(panels[0]) : int(0)));
  const bytes = args.segmentLength.shl(2);

  const step = (distance: Int): void => {
    const position = cursor.get();
    // A panel at a time, since the registers do not hold a row of each beside the sums.
    others.forEach((other, p) => {
      const factors = upTo(vectors).map((v) => loadVector(type, position.add(other), 4 * lanes * v));
      rows.forEach((row, r) => {
        const x: Value = loadSplat(type, row.add(distance));
        factors.forEach((factor, v) => sums[r][p * vectors + v].update((sum) => x.mulAdd(factor, sum)));
      });
    });
    cursor.set(position.add(4 * lanes * vectors));
  };
  const walk = (axis: number, from: Int): void => {
    if (axis < args.segmentShape.length) {
      return loop(args.segmentShape[axis], (i) => walk(axis + 1, from.add(i.mul(args.segmentStrides[axis]))));
    }
    if (isStrided) step(from);
    else loop({ from, to: from.add(bytes), step: 4 }, step);
  };
  walk(0, int(0));
}

function storeSums(
  { activation, hasScale, hasResidual }: Variant,
  { n, ...args }: Seen<Product>,
  lanes: number,
  sums: Local[][],
  output: Int,
  column: Int,
  skipped: Int,
): void {
  const activations = sums[0].map((_, v) =>
    activationAt(activation, args.activationArgs, column.add(v * lanes)),
  );
  const addresses = sums.map((_, r) => elementAt(output, n.mul(r).add(column)));
  const toResidual = args.residual.sub(args.output);
  const results = sums.map((row, r) => {
    const residuals = addresses[r].add(toResidual);
    return row.map((sum, v) => {
      const ofColumn = (row: Int): Float => loadVector('float32', elementAt(row, column), 4 * lanes * v);
      const own = sum.get() as Float;
      const total = hasScale ? own.mulAdd(ofColumn(args.scale), ofColumn(args.bias)) : own;
      const x = hasResidual ? total.add(loadVector('float32', residuals, 4 * lanes * v)) : total;
      return isChain(activation) ? x : activations[v](x);
    });
  });
  const remaining = n.sub(column);
  when(
    remaining.ge(sums[0].length * lanes).and(skipped.eq(0)),
    () => results.forEach((row, r) => row.forEach((result, v) => store(addresses[r], result, 4 * lanes * v))),
    () =>
      results.forEach((row, r) => {
        const count = select(skipped.le(r), remaining, 0);
        row.forEach((result, v) => storeFirst(count.sub(v * lanes), addresses[r], result, 4 * lanes * v));
      }),
  );
  if (!isChain(activation)) return;
  loop({ from: skipped, to: sums.length }, (row) => {
    const address = elementAt(addresses[0], n.mul(row));
    activations
      .map((activate, v) => activate(loadVector('float32', address, 4 * lanes * v)))
      .forEach((result, v) => storeFirst(remaining.sub(v * lanes), address, result, 4 * lanes * v));
  });
}

export function multiply(
  { rows, panels, vectors }: Tile,
  { type, start, hasScale = false, hasResidual, isStrided = false, activation }: Mode,
  product: Product,
): void {
  const width = panels * vectors * target().lanes;
  const depth = sizeFromShape(product.segmentShape) * product.segmentLength;
  const steps = Math.ceil(product.n / width);
  // Blocks of about equal size, none above the limit by more than a step.
  const stepsPerBlock = Math.ceil(
    steps / Math.ceil(steps / Math.ceil(PANEL_BLOCK_BYTES / (4 * depth * width))),
  );
  const blocks = Math.ceil(steps / stepsPerBlock);
  gemm(
    { type, start, hasScale, hasResidual, isStrided, activation, rows, panels, vectors },
    { product, blocks, panelsPerBlock: stepsPerBlock * panels },
    sizeFromShape(product.batch) * blocks * Math.ceil(product.m / rows),
    // A lone tile finds no panel in the cache, and waits for about half a cycle an element.
    stepsPerBlock * (depth + 8) * (1 + (product.m > rows ? rows * panels * vectors : width) / 2),
  );
}
