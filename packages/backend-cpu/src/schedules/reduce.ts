// A reduction runs in passes, each of which folds short blocks. So its error grows with the logarithm of the
// length, and where the blocks begin does not depend on the threads.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Int, loop, type Problems, select, type Value, type View, viewOf } from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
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
import { acrossLanes, pairwise } from '../vector/lanes';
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

/** The vector of terms that lies `bytes(input)` into its line, and then a constant `offset` further. */
type TermsAt = (bytes: (input: number) => Int, offset: number) => Value;

/** The code for the terms of some lines, which begin `shift` bytes after `column` of each input's `starts`. */
export type Reader = (starts: readonly Int[], column: Int, shift: number, numbers: readonly Int[]) => TermsAt;

/** What is folded. Each of `xs` has three axes, and `read` is the same function whenever its code is the same. */
export interface Terms {
  readonly xs: readonly View[];
  readonly numbers: readonly number[];
  readonly read: Reader;
  /** Roughly, for a vector of them. */
  readonly cycles: number;
}

const loader =
  (type: Variant['type']): Reader =>
  ([start], column, shift) => {
    const first = elementAt(start, column);
    return (bytes, offset) => loadVector(type, first.add(bytes(0)), shift + offset);
  };
const LOADERS = { float32: loader('float32'), int32: loader('int32') };

const elementsOf = (x: Tensor, shape: readonly number[]): Terms => ({
  xs: [viewOf(x, shape)],
  numbers: [],
  read: LOADERS[x.dtype === 'float32' ? x.dtype : 'int32'],
  cycles: 1,
});

interface Variant {
  type: 'float32' | 'int32';
  operation: 'add' | 'mul' | 'max' | 'min';
  divides: boolean;
  /** How many vectors of columns an item takes. */
  vectors: number;
  read: Reader;
}

interface Args {
  grid: number[];
  /** The address of each input, and its strides in bytes from one line to the next and along a line. */
  sources: number[];
  lineStrides: number[];
  strides: number[];
  numbers: number[];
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

const startsOf = ({ sources, lineStrides }: Seen<Args>, line: Int): Int[] =>
  sources.map((source, i) => source.add(line.mul(lineStrides[i])));

/** The elements to fold are neighbours. An item is a block of a row. */
const alongRows = template<Variant, Args>('reduceRows', (variant, args, { begin, end }, { lanes }) => {
  const { identity, combine, finish } = arithmetic(variant, args);
  forEachCoordinate(args.grid, begin, end, ([row, block], item) => {
    const first = block.mul(args.blockLength);
    const count = args.length.sub(first).min(args.blockLength);
    const terms = variant.read(startsOf(args, row), first, 0, args.numbers);
    const total = vectorLocal(identity);
    const whole = count.and(-VECTORS_PER_STEP * lanes);
    loop({ to: whole, step: VECTORS_PER_STEP * lanes }, (i) => {
      const vectors: Value[] = upTo(VECTORS_PER_STEP).map((v) => terms(() => i.shl(2), 4 * lanes * v));
      total.update((sum) => combine(sum, pairwise(vectors, combine)));
    });
    loop({ from: whole, to: count, step: lanes }, (i) => {
      const vector: Value = terms(() => i.shl(2), 0);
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
    const starts = startsOf(args, outer);
    const terms = upTo(variant.vectors).map((v) => variant.read(starts, column, 4 * lanes * v, args.numbers));
    const totals = upTo(variant.vectors).map(() => vectorLocal(identity));
    const first = block.mul(args.blockLength);
    inSteps(ROWS_PER_STEP, first, first.add(args.blockLength).min(length), (row, rows) => {
      const distances = upTo(rows).map((r) => args.strides.map((stride) => row.add(r).mul(stride)));
      totals.forEach((total, v) => {
        const vectors: Value[] = distances.map((bytes) => terms[v]((i) => bytes[i], 0));
        total.update((sum) => combine(sum, pairwise(vectors, combine)));
      });
    });
    const output = elementAt(args.output, outer.mul(grid[1]).add(block).mul(inner).add(column));
    totals.forEach((total, v) =>
      storeFirst(inner.sub(column).sub(v * lanes), output, finish(total.get()), 4 * lanes * v),
    );
  });
});

export function foldLines(
  { outer, length, inner, kind }: Omit<Problems['reduce'], 'x'>,
  terms: Terms,
  spec: TensorSpec,
): Tensor {
  const { lanes } = target();
  const dtype = spec.dtype as keyof typeof IDENTITY;
  const [type, operation] = [dtype === 'float32' ? dtype : 'int32', OPERATION[kind]] as const;
  const rowsPerBlock = inner >= FAR_ROW ? FAR_ROWS_PER_BLOCK : STEPS_PER_BLOCK * ROWS_PER_STEP;
  const blockLength = inner === 1 ? STEPS_PER_BLOCK * VECTORS_PER_STEP * lanes : rowsPerBlock;
  const identity = IDENTITY[dtype][operation];

  for (let { xs, numbers, read, cycles } = terms, left = length; ;) {
    const vectors = Math.min(cycles > 1 ? 2 : 4, Math.ceil(inner / lanes));
    const blocks = Math.max(Math.ceil(left / blockLength), 1);
    const output = uninitialized(blocks === 1 ? spec : { shape: [outer, blocks, inner], dtype });
    const variant = { type, operation, divides: kind === 'mean', vectors, read };
    const strips = Math.ceil(inner / (vectors * lanes));
    const stridesAlong = (axis: number): number[] =>
      xs.map(({ shape, strides }) => (shape[axis] > 1 ? 4 * strides[axis] : 0));
    const args = {
      grid: inner === 1 ? [outer, blocks] : [outer, blocks, strips],
      sources: xs.map(addressOf),
      lineStrides: stridesAlong(0),
      strides: stridesAlong(1),
      numbers: numbers.map(floatBits),
      output: addressOf(output),
      length: left,
      inner,
      blockLength,
      identity,
      divisor: floatBits(blocks === 1 ? length : 1),
    };
    const work = Math.min(left, blockLength) * cycles;
    if (inner === 1) alongRows(variant, args, outer * blocks, 20 + work / lanes);
    else acrossRows(variant, args, outer * blocks * strips, 20 + work * vectors);
    if (blocks === 1) return output;
    ({ xs, numbers, read, cycles } = elementsOf(output, output.shape));
    left = blocks;
  }
}

/** The portable kernel puts a row in each lane, which suits rows that are shorter than a vector. */
export function reduce(problem: Problems['reduce'], spec: TensorSpec): Tensor | undefined {
  const { x, outer, length, inner } = problem;
  if (inner === 1 && length < target().lanes) return undefined;
  return foldLines(problem, elementsOf(x, [outer, length, inner]), spec);
}
