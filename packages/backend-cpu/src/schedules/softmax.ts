import type { Tensor, TensorSpec } from '@isotensor/core';
import {
  type Float,
  float,
  type Int,
  type Local,
  loop,
  math,
  type Problems,
  select,
} from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { elementAt, laneNumbers, loadVector, vectorLocal } from '../vector/instructions';
import { acrossLanes, pairwise } from '../vector/lanes';
import { forEachVector, type Span, storeSpans } from '../vector/loops';
import { CompensatedSum } from './compensated';
import { template } from './template';

/** Vectors in flight: an exponential is one long chain of latencies. */
const GROUP = 4;
/** Exponentials are summed plainly over this many vectors, and those sums with compensation. */
const VECTORS_PER_BLOCK = 64;

const add = (a: Float, b: Float): Float => a.add(b);
const larger = (a: Float, b: Float): Float => a.atLeast(b);

/** Lanes past the end of a row read as -Infinity, which neither the maximum nor the sum notices. */
function logitsAt(row: Int, { index, count }: Span): Float {
  const logits = loadVector('float32', elementAt(row, index));
  return count ? select(laneNumbers().lt(count), logits, -Infinity) : logits;
}

/** With a NaN in the row, the maximum may be anything. The NaN reaches the whole row through the sum. */
function raise(max: Local<'float32'>, row: Int, spans: Span[]): void {
  const logits = spans.map((span) => logitsAt(row, span));
  max.update((value) => larger(value, pairwise(logits, larger)));
}

const rows = template<{ log: boolean }, { source: number; output: number; length: number }>(
  'softmax',
  ({ log }, { length, ...args }, { begin, end }, { lanes }) => {
    // A row's maximum is found during the exponentials of the row before, which hide the wait for memory.
    const nextMax = vectorLocal(float(-Infinity));
    forEachVector(lanes, GROUP, length, (spans) =>
      raise(nextMax, elementAt(args.source, begin.mul(length)), spans),
    );
    loop({ from: begin, to: end }, (row) => {
      const [source, output] = [args.source, args.output].map((base) => elementAt(base, row.mul(length)));
      const next = elementAt(args.source, row.add(1).min(end.sub(1)).mul(length));
      const max = acrossLanes(lanes, nextMax.get(), larger);
      nextMax.set(float(-Infinity));

      const sums = new CompensatedSum();
      loop({ to: length, step: VECTORS_PER_BLOCK * lanes }, (first) => {
        const [from, to] = [elementAt(source, first), elementAt(output, first)];
        const partial = vectorLocal(float(0));
        forEachVector(lanes, GROUP, length.sub(first).min(VECTORS_PER_BLOCK * lanes), (spans) => {
          const powers = spans.map((span) => math.expOfNonPositive(logitsAt(from, span).sub(max)));
          partial.update((value) => value.add(pairwise(powers, add)));
          if (!log) storeSpans(to, spans, powers);
          raise(nextMax, elementAt(next, first), spans);
        });
        sums.add(partial.get());
      });
      const total = acrossLanes(lanes, sums.sum.get(), add);

      const scale = log ? math.log(total) : float(1).div(total);
      forEachVector(lanes, GROUP, length, (spans) => {
        const values = spans.map(({ index }) =>
          loadVector('float32', elementAt(log ? source : output, index)),
        );
        storeSpans(
          output,
          spans,
          values.map((value) => (log ? value.sub(max).sub(scale) : value.mul(scale))),
        );
      });
    });
  },
);

/** Three passes over each row while it is in the cache. Along another axis, the portable kernels vectorise. */
export function softmax(
  { x, outer, length, inner, log }: Problems['softmax'],
  spec: TensorSpec,
): Tensor | undefined {
  if (inner > 1) return undefined;
  const output = uninitialized(spec);
  rows({ log }, { source: addressOf(x), output: addressOf(output), length }, outer, 60 + 3 * length);
  return output;
}
