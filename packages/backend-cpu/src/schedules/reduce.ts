// A reduction runs in passes, each of which folds short blocks. So its error grows with the logarithm of the
// length, and where the blocks begin does not depend on the threads.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Int, loop, type Problems, select, type Value } from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { target } from '../tier';
import {
  elementAt,
  lane,
  laneNumbers,
  loadVector,
  store,
  storeFirst,
  vectorLocal,
} from '../vector/instructions';
import { acrossLanes, pairwise, upTo } from '../vector/lanes';
import { forEachCoordinate, inSteps } from '../vector/loops';
import { floatBits, type Seen, template } from './template';

/** A step adds this many vectors as a tree, and then to its running sum. */
const VECTORS_PER_STEP = 8;
const ROWS_PER_STEP = 4;
/** The most steps that one running sum takes. */
const STEPS_PER_BLOCK = 8;
/** Rows this far apart are separate streams, of which a prefetcher follows only so many. */
const FAR_ROW = 512;
const FAR_ROWS_PER_BLOCK = 16;

interface Variant {
  type: 'float32' | 'int32';
  operation: 'add' | 'mul' | 'max' | 'min';
  divides: boolean;
  /** How many vectors of columns an item takes. */
  vectors: number;
}

interface Args {
  grid: number[];
  source: number;
  output: number;
  length: number;
  inner: number;
  blockLength: number;
  /** These two are bits. */
  identity: number;
  divisor: number;
}

const OPERATION = { sum: 'add', mean: 'add', prod: 'mul', max: 'max', min: 'min' } as const;

const IDENTITY = {
  float32: { add: 0, mul: floatBits(1), max: floatBits(-Infinity), min: floatBits(Infinity) },
  int32: { add: 0, mul: 1, max: -(2 ** 31), min: 2 ** 31 - 1 },
  bool: { add: 0, mul: 1, max: 0, min: 1 },
};

function arithmetic(
  { type, operation, divides }: Variant,
  args: Seen<Args>,
): {
  identity: Value;
  combine: (a: Value, b: Value) => Value;
  finish: (total: Value) => Value;
} {
  return {
    identity: args.identity.bitsAs(type),
    combine: (a, b) => a[operation](b),
    finish: (total) => (divides ? total.div(args.divisor.bitsAs(type)) : total),
  };
}

/** The elements to fold are neighbours. An item is a block of a row. */
const alongRows = template<Variant, Args>('reduceRows', (variant, args, { begin, end }, { lanes }) => {
  const { identity, combine, finish } = arithmetic(variant, args);
  forEachCoordinate(args.grid, begin, end, ([row, block], item) => {
    const first = block.mul(args.blockLength);
    const count = args.length.sub(first).min(args.blockLength);
    const source = elementAt(args.source, row.mul(args.length).add(first));
    const total = vectorLocal(identity);
    const whole = count.and(-VECTORS_PER_STEP * lanes);
    loop({ to: whole, step: VECTORS_PER_STEP * lanes }, (i) => {
      const vectors: Value[] = upTo(VECTORS_PER_STEP).map((v) =>
        loadVector(variant.type, elementAt(source, i), 4 * lanes * v),
      );
      total.update((sum) => combine(sum, pairwise(vectors, combine)));
    });
    loop({ from: whole, to: count, step: lanes }, (i) => {
      const vector: Value = loadVector(variant.type, elementAt(source, i));
      total.update((sum) => combine(sum, select(laneNumbers().lt(count.sub(i)), vector, identity)));
    });
    store(elementAt(args.output, item), finish(lane(acrossLanes(lanes, total.get(), combine) as Int, 0)));
  });
});

/** The elements to fold are a row apart. An item is a few vectors of columns over a block of rows. */
const acrossRows = template<Variant, Args>('reduceColumns', (variant, args, frame, { lanes }) => {
  const { identity, combine, finish } = arithmetic(variant, args);
  const { grid, inner, length } = args;
  forEachCoordinate(grid, frame.begin, frame.end, ([outer, block, strip]) => {
    const column = strip.mul(variant.vectors * lanes);
    const source = elementAt(args.source, outer.mul(length).mul(inner).add(column));
    const totals = upTo(variant.vectors).map(() => vectorLocal(identity));
    const first = block.mul(args.blockLength);
    inSteps(ROWS_PER_STEP, first, first.add(args.blockLength).min(length), (row, rows) => {
      const starts = upTo(rows).map((r) => elementAt(source, row.add(r).mul(inner)));
      totals.forEach((total, v) => {
        const vectors: Value[] = starts.map((start) => loadVector(variant.type, start, 4 * lanes * v));
        total.update((sum) => combine(sum, pairwise(vectors, combine)));
      });
    });
    const output = elementAt(args.output, outer.mul(grid[1]).add(block).mul(inner).add(column));
    totals.forEach((total, v) =>
      storeFirst(inner.sub(column).sub(v * lanes), output, finish(total.get()), 4 * lanes * v),
    );
  });
});

export function reduce(
  { x, outer, length, inner, kind }: Problems['reduce'],
  spec: TensorSpec,
): Tensor | undefined {
  const { lanes } = target();
  // The portable kernel puts a row in each lane, which suits rows that are shorter than a vector.
  if (inner === 1 && length < lanes) return undefined;
  const dtype = x.dtype as keyof typeof IDENTITY;
  const [type, operation] = [dtype === 'float32' ? dtype : 'int32', OPERATION[kind]] as const;
  const rowsPerBlock = inner >= FAR_ROW ? FAR_ROWS_PER_BLOCK : STEPS_PER_BLOCK * ROWS_PER_STEP;
  const blockLength = inner === 1 ? STEPS_PER_BLOCK * VECTORS_PER_STEP * lanes : rowsPerBlock;
  const vectors = Math.min(4, Math.ceil(inner / lanes));
  const [identity, divisor] = [IDENTITY[dtype][operation], floatBits(length)];

  for (let source = x, left = length; ;) {
    const blocks = Math.max(Math.ceil(left / blockLength), 1);
    const output = uninitialized(blocks === 1 ? spec : { shape: [outer, blocks, inner], dtype });
    const variant = { type, operation, divides: kind === 'mean' && blocks === 1, vectors };
    const strips = Math.ceil(inner / (vectors * lanes));
    const grid = inner === 1 ? [outer, blocks] : [outer, blocks, strips];
    const args = {
      grid,
      source: addressOf(source),
      output: addressOf(output),
      length: left,
      inner,
      blockLength,
      identity,
      divisor,
    };
    const taken = Math.min(left, blockLength);
    if (inner === 1) alongRows(variant, args, outer * blocks, 20 + taken / lanes);
    else acrossRows(variant, args, outer * blocks * strips, 20 + taken * vectors);
    if (blocks === 1) return output;
    [source, left] = [output, blocks];
  }
}
