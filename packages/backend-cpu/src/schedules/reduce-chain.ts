// A chain with reductions. A layer norm or the like goes over each row once for each reduction, while it is in the
// cache, and once for the result. Any other runs as its plain reductions do, and computes their terms as it goes.
import type { Tensor, TensorSpec } from '@isotensor/core';
import {
  broadcast,
  merged,
  type Chain,
  type Float,
  float,
  type Int,
  loop,
  param,
  portable,
  type Problems,
  type ReductionKind,
  select,
  type Value,
  type View,
  viewOf,
} from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { target } from '../tier';
import { elementAt, laneNumbers, vectorLocal } from '../vector/instructions';
import { acrossLanes, pairwise } from '../vector/lanes';
import { forEachVector, type Span, storeSpans } from '../vector/loops';
import { floatsOf, inputsOf, loadInput, readingsOf } from './chain-inputs';
import { CompensatedSum } from './compensated';
import { foldLines, type Reader, type Terms } from './reduce';
import { floatBits, template } from './template';

/** Vectors in flight. */
const GROUP = 4;
/** Terms are summed plainly over this many vectors, and those sums with compensation. */
const VECTORS_PER_BLOCK = 32;
/** An item is a whole row, so longer ones would not be shared among threads. */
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
  { chain: Chain; readings: string },
  { numbers: number[]; sources: number[]; strides: number[]; output: number; length: number }
>('reduceChain', ({ chain, readings }, { length, ...args }, { begin, end }, { lanes }) => {
  const inputs = inputsOf(readings);
  const numbers = floatsOf(args.numbers);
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

const finish = portable(
  'finishChain',
  { chain: param.constant<Chain>(), numbers: param.floats, xs: param.list(param.optional(param.tensor)) },
  ({ chain, numbers, xs }, { at }) => {
    const given = xs.map((x) => x?.at(...at));
    const totals = given.splice(given.length - chain.reductions.length);
    return chain.bind(given, numbers, () => totals.shift() as Float)();
  },
);

const readers = new WeakMap<Chain, Map<string, Reader>>();

/** The terms of a chain's next reduction. The last of `xs` are the results of the `known` earlier ones. */
function termsOf(
  { chain, numbers, inner }: Problems['reduceChain'],
  xs: readonly View[],
  known: number,
): Terms {
  const readings = readingsOf(xs, inner === 1 ? 1 : 2);
  const isPerLine = xs.map(({ shape }) => shape[1] === 1);
  const read: Reader = (lines, column, shift, bits) => {
    const inputs = inputsOf(readings);
    const starts = inputs.map(({ step }, i) => (step === 0 ? lines[i] : elementAt(lines[i], column)));
    const given = inputs.map((input, i) => (isPerLine[i] ? loadInput(input, starts[i], shift) : undefined));
    const totals = given.splice(given.length - known);
    const terms: ((load: (input: number) => Value) => Float)[] = [];
    chain.bind(given, floatsOf(bits), (_, term) => (totals[terms.push(term) - 1] ?? float(0)) as Float);
    return (bytes, offset) =>
      terms[known]((i) => loadInput(inputs[i], starts[i].add(bytes(i)), shift + offset));
  };
  const byKey = readers.get(chain) ?? new Map<string, Reader>();
  const key = `${readings} ${isPerLine}`;
  readers.set(chain, byKey.set(key, byKey.get(key) ?? read));
  return { xs, numbers, read: byKey.get(key) as Reader, cycles: 4 };
}

function byReduction(problem: Problems['reduceChain'], spec: TensorSpec): Tensor {
  const { outer, inner, chain, numbers } = problem;
  const xs = [...problem.xs];
  chain.reductions.forEach((kind, known) => {
    const total = foldLines({ ...problem, kind }, termsOf(problem, xs, known), {
      ...spec,
      shape: [outer, 1, inner],
    });
    xs.push(viewOf(total));
  });
  const isNeeded = ({ shape }: View): boolean => shape[1] <= spec.shape[1];
  const views = merged(xs.filter(isNeeded).map((x) => broadcast(x, spec.shape)));
  const grid = views[0].shape;
  return finish(spec, { chain, numbers, xs: xs.map((x) => (isNeeded(x) ? views.shift() : undefined)) }, grid);
}

/** Lines that are shorter than a vector are left to the portable kernel, which puts one in each lane. */
export function reduceChain(problem: Problems['reduceChain'], spec: TensorSpec): Tensor | undefined {
  const { outer, length, inner, xs, chain, numbers } = problem;
  const { lanes } = target();
  if (length < lanes) return undefined;
  if (inner > 1 || spec.shape[1] === 1 || length > MAX_LENGTH) return byReduction(problem, spec);
  const output = uninitialized(spec);
  rows(
    { chain, readings: readingsOf(xs, 1) },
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
