// A chain with reductions along rows, such as a layer norm: a pass over the row for each reduction, while it is in
// the cache, and one for the result.
import type { Tensor, TensorSpec } from '@isotensor/core';
import {
  type Chain,
  type Float,
  float,
  type Int,
  loop,
  type Problems,
  type ReductionKind,
  select,
  type Value,
} from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { target } from '../tier';
import { elementAt, lane, laneNumbers, splat, store, vectorLocal } from '../vector/instructions';
import { acrossLanes, pairwise } from '../vector/lanes';
import { forEachVector, type Span, storeSpans } from '../vector/loops';
import { inputsOf, loadInput, readingsOf } from './chain-inputs';
import { CompensatedSum } from './compensated';
import { floatBits, template } from './template';

/** Vectors in flight. */
const GROUP = 4;
/** Terms are summed plainly over this many vectors, and those sums with compensation. */
const VECTORS_PER_BLOCK = 32;
/** An item is a whole row, so longer ones are left to the portable passes, which threads can share. */
const MAX_LENGTH = 2 ** 14;

const FOLDS: Record<ReductionKind, readonly [identity: number, combine: (a: Float, b: Float) => Float]> = {
  sum: [0, (a, b) => a.add(b)],
  mean: [0, (a, b) => a.add(b)],
  prod: [1, (a, b) => a.mul(b)],
  max: [-Infinity, (a, b) => a.max(b)],
  min: [Infinity, (a, b) => a.min(b)],
};

/** The result is in every lane. */
function foldRow(kind: ReductionKind, lanes: number, length: Int, termAt: (index: Int) => Float): Float {
  const [identity, combine] = FOLDS[kind];
  const foldBlock = (first: Int, size: Int): Float => {
    const total = vectorLocal(float(identity));
    const term = ({ index, count }: Span): Float =>
      count ? select(laneNumbers().lt(count), termAt(first.add(index)), identity) : termAt(first.add(index));
    forEachVector(lanes, GROUP, size, (spans) =>
      total.update((value) => combine(value, pairwise(spans.map(term), combine))),
    );
    return total.get();
  };
  if (kind !== 'sum' && kind !== 'mean')
    return acrossLanes(lanes, foldBlock(length.like(0), length), combine);
  const [sums, step] = [new CompensatedSum(), VECTORS_PER_BLOCK * lanes];
  loop({ to: length, step }, (first) => sums.add(foldBlock(first, length.sub(first).min(step))));
  const sum = acrossLanes(lanes, sums.sum.get(), combine);
  return kind === 'mean' ? sum.div(length.to('float32')) : sum;
}

const rows = template<
  { chain: Chain; readings: string; isReduced: boolean },
  { numbers: number[]; sources: number[]; strides: number[]; output: number; length: number }
>('reduceChain', ({ chain, readings, isReduced }, { length, ...args }, { begin, end }, { lanes }) => {
  const inputs = inputsOf(readings);
  const numbers = args.numbers.map((bits) => bits.bitsAs('float32'));
  loop({ from: begin, to: end }, (row) => {
    const starts = args.sources.map((source, i) => elementAt(source, row.mul(args.strides[i])));
    const loadAt =
      (index: Int) =>
      (i: number): Value =>
        loadInput(inputs[i], elementAt(starts[i], index));
    const given = inputs.map((input, i) => (input.step === 0 ? loadInput(input, starts[i]) : undefined));
    const element = chain.bind(given, numbers, (kind, term) =>
      foldRow(kind, lanes, length, (index) => term(loadAt(index))),
    );
    if (isReduced) return store(elementAt(args.output, row), lane(splat(element() as Float), 0));
    const output = elementAt(args.output, row.mul(length));
    forEachVector(lanes, GROUP, length, (spans) =>
      storeSpans(
        output,
        spans,
        spans.map(({ index }) => element(loadAt(index))),
      ),
    );
  });
});

/** Where lines lie side by side, or are shorter than a vector, the portable passes put one in each lane. */
export function reduceChain(
  { outer, length, inner, xs, chain, numbers }: Problems['reduceChain'],
  spec: TensorSpec,
): Tensor | undefined {
  const { lanes } = target();
  if (inner > 1 || length < lanes || length > MAX_LENGTH) return undefined;
  const output = uninitialized(spec);
  rows(
    { chain, readings: readingsOf(xs, 1), isReduced: spec.shape[1] === 1 },
    {
      numbers: numbers.map(floatBits),
      sources: xs.map(addressOf),
      strides: xs.map(({ shape, strides }) => (shape[0] > 1 ? strides[0] : 0)),
      output: addressOf(output),
      length,
    },
    outer,
    (chain.reductions.length + 1) * (40 + (4 * length) / lanes),
  );
  return output;
}
