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
  when,
} from '@isotensor/kernels';
import { coordinatesOf, upTo } from '@isotensor/kernels/internal';
import { target } from '../tier';
import { elementAt, loadVector, store, storeFirst, storePart, vectorLocal } from '../vector/instructions';
import { forEachCoordinate, offsetOf } from '../vector/loops';
import { activationAt, isChain } from './epilogue';
import { type Stream, streamFor } from './stream';
import { floatBits, type Seen, template } from './template';
import { accumulate, stepsPerTurn, type Tile } from './tile';

/** A quarter of a common L2 cache. */
const PANEL_BLOCK_BYTES = 128 * 1024;

export interface Mode {
  readonly type: 'float32' | 'int32';
  /** Whether each segment is a single element, which then needs no loop. */
  readonly isStrided?: boolean;
  readonly activation: Activation;
  /** Whether the sums start from what the output holds, and not from the bias. */
  readonly continues?: boolean;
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
  /** Each of these three is 0 if there is none. With a scale, the sums end in it and the bias. */
  readonly bias: number;
  readonly scale: number;
  readonly residual: number;
  readonly activationArgs: readonly number[];
}

/** The steps of a tile that most layers differ in. Each is 1 if it is taken, but for the bits of the `ceiling`. */
type Options = Readonly<Record<'continues' | 'bias' | 'residual' | 'floor' | 'ceiling', number>>;

/**
 * A model's first run waits for each variant to be compiled, and in machine code a branch for each tile costs next to
 * nothing. So there the options are only arguments. In WebAssembly it is the other way round, and `taken` names them.
 */
interface Variant extends Tile, Omit<Mode, 'continues'> {
  readonly hasScale: boolean;
  readonly taken: string | undefined;
}

function ifTaken({ taken }: Variant, { options }: Seen<Args>, name: keyof Options, step: () => void): void {
  if (taken === undefined) when(options[name].ne(0), step);
  else if (taken.includes(name)) step();
}

interface Args {
  product: Product;
  blocks: number;
  tiles: number;
  panelsPerBlock: number;
  lastPanel: number;
  options: Options;
  stream: Stream;
}

/** Where a tile is in the output. `column` is in bytes, and `rows` are the addresses of its first column. */
interface Place {
  readonly column: Int;
  readonly rows: readonly Int[];
}

const gemm = template<Variant, Args>('gemm', (variant, args, { begin, end }, { lanes, prefetches }) => {
  const { product, lastPanel, panelsPerBlock, stream } = args;
  const { batch, m, n } = product;
  forEachCoordinate([...batch, args.blocks, args.tiles], begin, end, (at) => {
    const [block, tile] = at.slice(-2);
    const matrix = batch.reduce((index, size, axis) => index.mul(size).add(at[axis]), int(0));
    const first = tile.mul(variant.rows);
    // The rows of a tile that lie past the matrix repeat its last, and store the same sums again.
    const own = m.sub(first);
    const steps = upTo(variant.rows - 1).map((r) => own.gt(r + 1).to('int32'));
    const rows = rowAddresses(product, offsetOf(at, product.leftBatchStrides, product.left), first, steps);
    const right = offsetOf(at, product.rightBatchStrides, product.right);
    const rowBytes = n.shl(2);
    const outputs = [product.output.add(matrix.mul(m).add(first).mul(rowBytes))];
    steps.forEach((step, r) => outputs.push(outputs[r].add(step.mul(rowBytes))));

    const from = block.mul(panelsPerBlock);
    const nextBlock = right.add(from.add(panelsPerBlock).mul(product.panelStride));
    const upcoming = select(stream.isOfPanels.ne(0), nextBlock, rows[0])
      .add(tile.mul(stream.perTile))
      .add(stream.offset);
    loop({ from, to: from.add(panelsPerBlock).min(lastPanel.add(1)), step: variant.panels }, (panel) => {
      const panels = upTo(variant.panels).map((p) =>
        right.add((p ? panel.add(p).min(lastPanel) : panel).mul(product.panelStride)),
      );
      const column = panel.mul(4 * lanes * variant.vectors);
      const place = (): Place => ({ column, rows: outputs.map((row) => row.add(column)) });
      const sums = startSums(variant, args, lanes, column, place);
      const ahead = prefetches
        ? { cursor: local(upcoming.add(panel.sub(from).mul(stream.perPanel))), rate: stream.rate }
        : undefined;
      accumulate(variant, product, lanes, sums, rows, panels, ahead);
      finishSums(variant, args, lanes, sums, place(), own);
    });
  });
});

/** The address of a first row, and of one more for each step of 0 or 1. It divides once, and then carries. */
function rowAddresses({ rowShape, rowStrides }: Seen<Product>, left: Int, first: Int, steps: Int[]): Int[] {
  const at = coordinatesOf(first, rowShape);
  const addresses = [offsetOf(at, rowStrides, left)];
  for (let carry of steps) {
    for (let axis = at.length - 1; axis >= 0; axis--) {
      const next = at[axis].add(carry);
      const wraps = next.eq(rowShape[axis]);
      at[axis] = axis > 0 ? select(wraps, 0, next) : next;
      carry = wraps.to('int32');
    }
    addresses.push(offsetOf(at, rowStrides, left));
  }
  return addresses;
}

function startSums(
  variant: Variant,
  args: Seen<Args>,
  lanes: number,
  column: Int,
  place: () => Place,
): Local[][] {
  const { type, rows, panels, vectors, hasScale } = variant;
  const load = (row: readonly Local[], address: Int): void =>
    row.forEach((sum, v) => sum.set(loadVector(type, address, 4 * lanes * v)));
  const first = upTo(panels * vectors).map(() => vectorLocal(constant(type, 0)));
  if (!hasScale) ifTaken(variant, args, 'bias', () => load(first, args.product.bias.add(column)));
  const sums = [first, ...upTo(rows - 1).map(() => first.map((sum) => vectorLocal(sum.get())))];
  ifTaken(variant, args, 'continues', () => place().rows.forEach((address, r) => load(sums[r], address)));
  return sums;
}

function finishSums(
  variant: Variant,
  args: Seen<Args>,
  lanes: number,
  sums: Local[][],
  place: Place,
  ownRows: Int,
): void {
  const [{ type, activation, hasScale }, { product }, { column, rows }] = [variant, args, place];
  const vectorAt = (address: Int, v: number): Float => loadVector('float32', address, 4 * lanes * v);
  const change = (next: (sum: Float, r: number, v: number) => Float): void =>
    sums.forEach((row, r) => row.forEach((sum, v) => sum.set(next(sum.get() as Float, r, v))));
  const activationOf = (v: number): ((x: Float) => Float) =>
    activationAt(activation, product.activationArgs, column.shr(2).add(v * lanes));

  if (hasScale) {
    const [scale, bias] = [product.scale.add(column), product.bias.add(column)];
    change((sum, _, v) => sum.mulAdd(vectorAt(scale, v), vectorAt(bias, v)));
  }
  if (type === 'float32') {
    ifTaken(variant, args, 'residual', () => {
      const distance = product.residual.sub(product.output);
      const residuals = rows.map((row) => row.add(distance));
      change((sum, r, v) => sum.add(vectorAt(residuals[r], v)));
    });
    if (activation === 'linear') {
      ifTaken(variant, args, 'floor', () => change((sum) => sum.atLeast(0)));
      ifTaken(variant, args, 'ceiling', () => {
        const bound = args.options.ceiling.bitsAs('float32');
        change((sum) => sum.atMost(bound));
      });
    } else if (!isChain(activation)) {
      const activations = sums[0].map((_, v) => activationOf(v));
      change((sum, _, v) => activations[v](sum));
    }
  }
  const remaining = product.n.sub(column.shr(2));
  sums[0].forEach((_, v) => {
    const [from, offset] = [v * lanes, 4 * lanes * v];
    const storeSome = (): void => {
      // Made here, so that only this branch spreads it over the lanes.
      const count = product.n.sub(column.shr(2)).sub(from);
      rows.forEach((row, r) => storePart(count, row, sums[r][v].get(), offset));
    };
    when(
      remaining.ge(from + lanes),
      () => rows.forEach((row, r) => store(row, sums[r][v].get(), offset)),
      () => when(remaining.gt(from), storeSome),
    );
  });
  if (!isChain(activation)) return;
  const activations = sums[0].map((_, v) => activationOf(v));
  loop(ownRows.min(sums.length), (row) => {
    const address = elementAt(rows[0], product.n.mul(row));
    activations
      .map((activate, v) => activate(vectorAt(address, v)))
      .forEach((result, v) => storeFirst(remaining.sub(v * lanes), address, result, 4 * lanes * v));
  });
}

export function multiply(
  { rows, panels, vectors }: Tile,
  { type, isStrided = false, activation, continues = false }: Mode,
  product: Product,
): void {
  const { lanes, tier } = target();
  const width = panels * vectors * lanes;
  const depth = sizeFromShape(product.segmentShape) * product.segmentLength;
  const steps = Math.ceil(product.n / width);
  // Blocks of about equal size, none above the limit by more than a step.
  const stepsPerBlock = Math.ceil(
    steps / Math.ceil(steps / Math.ceil(PANEL_BLOCK_BYTES / (4 * depth * width))),
  );
  const blocks = Math.ceil(steps / stepsPerBlock);
  const tiles = Math.ceil(product.m / rows);
  const options: Options = {
    continues: Number(continues),
    bias: Number(product.bias !== 0),
    residual: Number(product.residual !== 0),
    floor: Number(activation === 'relu' || activation === 'relu6'),
    ceiling: activation === 'relu6' ? floatBits(6) : 0,
  };
  let taken: string | undefined;
  if (tier === 'wasm') {
    taken = '';
    for (const name in options) if (options[name as keyof Options]) taken += name;
  }
  const lastPanel = Math.ceil((product.n * panels) / width) - 1;
  const rowStride = product.rowStrides[product.rowStrides.length - 1];
  const stream = streamFor(
    { rows, panels, width, depth, rowStride, tiles, blocks, stepsPerBlock },
    stepsPerTurn(lanes),
  );
  gemm(
    {
      type,
      hasScale: product.scale !== 0,
      isStrided,
      activation: options.floor ? 'linear' : activation,
      taken,
      rows,
      panels,
      vectors,
    },
    { product, blocks, tiles, panelsPerBlock: stepsPerBlock * panels, lastPanel, options, stream },
    sizeFromShape(product.batch) * blocks * tiles,
    // A lone tile finds no panel in the cache, and waits for about half a cycle an element.
    stepsPerBlock * (depth + 8) * (1 + (product.m > rows ? rows * panels * vectors : width) / 2),
  );
}
