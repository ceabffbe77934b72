// A product in which a group brings slabs of both factors into shared memory, and each thread keeps a tile of sums.
import { type Float, float, type Int, int, local, loop } from '../../../language';
import { upTo } from '../../../language/coordinates';
import type { Frame } from '../../workgroup/frame';
import { barrier, group, thread } from '../../workgroup/instructions';
import { type Fixed, type Grid, type Seen, workgroupKernel } from '../../workgroup/kernel';
import { advance, hasQuads, isInside, loadIf, type Operand, originOf, stepsOf } from './operand';
import { type Block, blockAt, type Product, Tile } from './tile';

export interface Blocking {
  /** The side of the square that a group computes. */
  readonly side: number;
  /** The side of a thread's square: 4 or 8. */
  readonly tile: number;
  /** The depth of a slab. */
  readonly slab: number;
}

/** Along which axis neighbouring threads load, and whether each takes a quad. */
export interface Access {
  readonly along: 'outer' | 'depth';
  readonly quads: boolean;
}

export function accessOf(operand: Operand): Access {
  const along = operand.depth.at(-1)?.stride === 1 ? 'depth' : 'outer';
  return { along, quads: hasQuads(operand, along) };
}

/** Rows of a slab are this much longer than they need be, so that a column of it lies in different banks. */
const SKEW = 4;

/** The shared memory that a slab of each factor takes. */
export const sharedBytesOf = ({ side, slab }: Blocking): number => 2 * 4 * slab * (side + SKEW);

const split = (index: Int, size: number): [Int, Int] => [index.shr(Math.log2(size)), index.and(size - 1)];

export interface Slab {
  /** A quad of the lines from `line` on, at a depth within the slab. */
  quad(k: Int, line: Int): Float[];
}

interface Loader {
  /** Starts to load this thread's share of the slab that begins at depth `k`, into registers. */
  fetch(k: Int): void;
  /** Moves what was fetched into one of the places for a slab in shared memory. */
  publish(which: Int, round: (factor: Float) => Float): Slab;
}

function loaderOf(
  frame: Frame,
  { blocking: { side, slab }, alternates }: Seen<Args>,
  operand: Seen<Operand>,
  { along, quads }: Access,
  block: Block,
  lines: { first: Int; count: Int },
): Loader {
  const pitch = side + SKEW;
  const shared = frame.shared('float32', (alternates ? 2 : 1) * slab * pitch);
  const run = quads ? 4 : 1;
  const origin = originOf(operand, block.item);
  const shares = upTo((side * slab) / run / frame.threads).map((round) => {
    const start = thread()
      .add(round * frame.threads)
      .mul(run);
    const [line, k] = along === 'depth' ? split(start, slab) : split(start, side).reverse();
    // Lines past an edge repeat the last ones, and are never stored.
    const kept = lines.first.add(line).min(lines.count.sub(along === 'outer' ? run : 1));
    const registers = upTo(run).map(() => local(float(0)));
    return {
      k,
      slot: k.mulAdd(pitch, line),
      place: advance(origin, stepsOf(operand.outer, kept)),
      registers,
    };
  });
  return {
    fetch(from) {
      for (const { k, place, registers } of shares) {
        const depth = from.add(k);
        const element = advance(place, stepsOf(operand.depth, depth));
        const wanted = depth.lt(block.depth.to).and(isInside(operand, element));
        loadIf(wanted, operand, element.address, run).forEach((value, i) => registers[i].set(value));
      }
    },
    publish(which, round) {
      const start = which.mul(slab * pitch);
      for (const { slot, registers } of shares) {
        const values = registers.map((register) => round(register.get()));
        if (along === 'outer') shared.storeRun(slot.add(start), values);
        else values.forEach((value, i) => shared.store(slot.add(start).add(i * pitch), value));
      }
      return { quad: (k, line) => shared.loadRun(line.add(start).add(k.mul(pitch)), 4) };
    },
  };
}

interface Args {
  readonly product: Product;
  readonly blocking: Fixed<Blocking>;
  readonly left: Access;
  readonly right: Access;
  readonly storesQuads: boolean;
  /** Whether slabs take turns in two places, so that no thread waits for the others to finish with the last. */
  readonly alternates: boolean;
}

/** A thread's part in its block: the first line of each of its quads, and how it adds to their sums. */
export interface Share {
  readonly rowQuads: Int[];
  readonly columnQuads: Int[];
  add(tile: Tile, left: Slab, right: Slab): void;
}

/** A way to multiply slabs. */
export interface Stages {
  /** The largest first. A larger one loads less for each product, but makes fewer threads. */
  readonly blockings: readonly Blocking[];
  multiply(grid: Grid, args: Args): void;
}

/** `round` is applied to each factor on its way into shared memory. */
export function stagedProduct(
  name: string,
  shareOf: (blocking: Blocking) => Share,
  round: (factor: Float) => Float = (factor) => factor,
): Stages['multiply'] {
  return workgroupKernel<Args>(name, (args, frame) => {
    const { product, blocking } = args;
    const { side, tile: size, slab } = blocking;
    const block = blockAt(product, group(), side, side);
    const loaders = [
      loaderOf(frame, args, product.a, args.left, block, { first: block.firstRow, count: product.rows }),
      loaderOf(frame, args, product.b, args.right, block, {
        first: block.firstColumn,
        count: product.columns,
      }),
    ];
    const { rowQuads, columnQuads, add } = shareOf(blocking);
    const tile = new Tile(size, size);

    for (const each of loaders) each.fetch(block.depth.from);
    loop({ ...block.depth, step: slab }, (from) => {
      const which = args.alternates ? from.shr(Math.log2(slab)).and(1) : int(0);
      const [left, right] = loaders.map((each) => each.publish(which, round));
      barrier();
      // The next slabs are on their way while these are multiplied.
      for (const each of loaders) each.fetch(from.add(slab));
      add(tile, left, right);
      if (!args.alternates) barrier();
    });

    const linesOf = (quads: Int[], first: Int): Int[] =>
      quads.flatMap((quad) => upTo(4).map((lane) => first.add(quad).add(lane)));
    const [rows, columns] = [linesOf(rowQuads, block.firstRow), linesOf(columnQuads, block.firstColumn)];
    tile.store(product, block, rows, columns, args.storesQuads ? 4 : 1);
  });
}

/** Each thread by itself, one step of the depth at a time. */
export const OUTER_PRODUCTS: Stages = {
  blockings: [
    { side: 128, tile: 8, slab: 8 },
    { side: 64, tile: 4, slab: 16 },
    { side: 32, tile: 4, slab: 8 },
  ],
  multiply: stagedProduct('stagedProduct', ({ side, tile: size, slab }) => {
    // A thread's lines are quads, spread over the block, so that neighbouring threads read neighbouring quads.
    const [rowQuads, columnQuads] = split(thread(), side / size).map((index) =>
      upTo(size / 4).map((i) => index.mul(4).add((i * side * 4) / size)),
    );
    const add: Share['add'] = (tile, left, right) => {
      for (const k of upTo(slab).map(int)) {
        tile.add(
          rowQuads.flatMap((line) => left.quad(k, line)),
          columnQuads.flatMap((line) => right.quad(k, line)),
        );
      }
    };
    return { rowQuads, columnQuads, add };
  }),
};
