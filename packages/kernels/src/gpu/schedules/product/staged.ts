// A product in which a group brings slabs of both factors into shared memory, and each thread keeps a tile of sums.
import { type Float, float, type Int, local, loop } from '../../../language';
import { upTo } from '../../workgroup/coordinates';
import type { Frame } from '../../workgroup/frame';
import { barrier, group, thread } from '../../workgroup/instructions';
import { type Fixed, type Seen, workgroupKernel } from '../../workgroup/kernel';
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

const split = (index: Int, size: number): [Int, Int] => [index.shr(Math.log2(size)), index.and(size - 1)];

interface Slab {
  /** Starts to load this thread's share of the slab that begins at depth `k`, into registers. */
  fetch(k: Int): void;
  /** Moves what was fetched into shared memory. */
  publish(): void;
  /** A quad of the lines from `line` on, at a depth within the slab. */
  quad(k: number, line: Int): Float[];
}

function slabOf(
  frame: Frame,
  { side, slab }: Blocking,
  operand: Seen<Operand>,
  { along, quads }: Access,
  block: Block,
  lines: { first: Int; count: Int },
): Slab {
  const pitch = side + SKEW;
  const shared = frame.shared('float32', slab * pitch);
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
    publish() {
      for (const { slot, registers } of shares) {
        const values = registers.map((register) => register.get());
        if (along === 'outer') shared.storeRun(slot, values);
        else values.forEach((value, i) => shared.store(slot.add(i * pitch), value));
      }
    },
    quad: (k, line) => shared.loadRun(line.add(k * pitch), 4),
  };
}

interface Args {
  readonly product: Product;
  readonly blocking: Fixed<Blocking>;
  readonly left: Access;
  readonly right: Access;
  readonly storesQuads: boolean;
}

export const multiplyInStages = workgroupKernel<Args>('stagedProduct', (args, frame) => {
  const { product, blocking } = args;
  const { side, tile: size, slab } = blocking;
  const block = blockAt(product, group(), side, side);
  const slabs = [
    slabOf(frame, blocking, product.a, args.left, block, { first: block.firstRow, count: product.rows }),
    slabOf(frame, blocking, product.b, args.right, block, {
      first: block.firstColumn,
      count: product.columns,
    }),
  ];
  // A thread's lines are quads, spread over the block, so that neighbouring threads read neighbouring quads.
  const [rowQuads, columnQuads] = split(thread(), side / size).map((index) =>
    upTo(size / 4).map((i) => index.mul(4).add((i * side * 4) / size)),
  );
  const tile = new Tile(size, size);

  for (const each of slabs) each.fetch(block.depth.from);
  loop({ ...block.depth, step: slab }, (from) => {
    for (const each of slabs) each.publish();
    barrier();
    // The next slabs are on their way while these are multiplied.
    for (const each of slabs) each.fetch(from.add(slab));
    for (let k = 0; k < slab; k++) {
      tile.add(
        rowQuads.flatMap((line) => slabs[0].quad(k, line)),
        columnQuads.flatMap((line) => slabs[1].quad(k, line)),
      );
    }
    barrier();
  });

  const linesOf = (quads: Int[], first: Int): Int[] =>
    quads.flatMap((quad) => upTo(4).map((lane) => first.add(quad).add(lane)));
  const [rows, columns] = [linesOf(rowQuads, block.firstRow), linesOf(columnQuads, block.firstColumn)];
  tile.store(product, block, rows, columns, args.storesQuads ? 4 : 1);
});
