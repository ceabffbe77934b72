// Chooses the form of a product, its tiles, and into how many parts its depth is cut.
import type { Tensor, TensorSpec } from '@isotensor/core';
import type { Epilogue } from '../../../schedules';
import { Fixed, gridFor, traits } from '../../workgroup/kernel';
import { withFusedEpilogue } from '../epilogue';
import { multiplyDirectly } from './direct';
import { type Digit, lengthOf, type Operand } from './operand';
import { accessOf, type Blocking, sharedBytesOf, type Stages } from './staged';
import type { Product } from './tile';

/** A part sums at least this many products, and a multiple of every slab. */
const MIN_PART_DEPTH = 128;
const MAX_PARTS = 256;

/** With fewer lines than this on a side, most of a block would be idle. */
const THIN = 8;

/** Below this many products, compiling a kernel with a tile costs more than many runs of it save. */
const SMALL_WORK = 1 << 16;

interface Sizes {
  readonly items: number;
  readonly rows: number;
  readonly columns: number;
  readonly depth: number;
}

function chooseBlocking({ blockings }: Stages, { items, rows, columns }: Sizes): Blocking {
  const fits = ({ side, tile }: Blocking): boolean => {
    const covered = Math.ceil(rows / side) * Math.ceil(columns / side) * side ** 2;
    return covered <= 1.5 * rows * columns && (items * covered) / tile ** 2 >= traits().occupancy / 8;
  };
  return blockings.find(fits) ?? blockings[blockings.length - 1];
}

function chooseTile({ items, rows, columns, depth }: Sizes): [height: number, width: number] {
  if (traits().hasFastSharedMemory || items * rows * columns * depth < SMALL_WORK) return [1, 1];
  return [rows < 4 ? 1 : 8, columns < 3 ? 1 : 8];
}

/** The length of the stretches of the depth along which a factor steps evenly, inside its image or outside. */
function evenLength({ depth }: Operand): number {
  const last = depth.at(-1) as Digit;
  return last.across === undefined ? last.size : 1;
}

/** `a` times `b`, of which neither is empty. */
export function multiply(
  stages: Stages,
  a: Operand,
  b: Operand,
  epilogue: Epilogue,
  output: TensorSpec,
): Tensor {
  const [items, rows, columns, depth] = [a.batch, a.outer, b.outer, a.depth].map(lengthOf);
  const sizes = { items, rows, columns, depth };
  const { hasFastSharedMemory, occupancy, sharedBytes } = traits();
  const blocking =
    hasFastSharedMemory && Math.min(rows, columns) >= THIN ? chooseBlocking(stages, sizes) : undefined;
  const [height, width] = blocking ? [blocking.side, blocking.side] : chooseTile(sizes);
  const threadsInBlock = blocking ? (blocking.side / blocking.tile) ** 2 : 1;
  const [down, across] = [Math.ceil(rows / height), Math.ceil(columns / width)];

  // Where there are too few sums to keep the device busy, several threads share each.
  const wanted = Math.min(Math.floor(occupancy / 4 / (items * down * across * threadsInBlock)), MAX_PARTS);
  const partDepth = Math.ceil(depth / Math.max(wanted, 1) / MIN_PART_DEPTH) * MIN_PART_DEPTH;
  const parts = Math.ceil(depth / partDepth);
  const blocks = [parts, items, down, across];
  const count = parts * items * down * across;

  return withFusedEpilogue(epilogue, output, { channels: columns, parts }, (sums, fused) => {
    const product: Product = { a, b, rows, columns, depth, partDepth, blocks, sums, fused };
    if (blocking) {
      const access = { left: accessOf(a), right: accessOf(b), storesQuads: columns % 4 === 0 };
      stages.multiply(
        { threads: threadsInBlock, groups: count },
        {
          product,
          blocking: new Fixed(blocking),
          alternates: 2 * sharedBytesOf(blocking) <= sharedBytes,
          ...access,
        },
      );
    } else {
      const segment = Math.min(evenLength(a), evenLength(b));
      multiplyDirectly(gridFor(count), {
        product,
        height: new Fixed(height),
        width: new Fixed(width),
        segment,
      });
    }
  });
}
