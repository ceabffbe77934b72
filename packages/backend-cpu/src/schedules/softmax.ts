import type { Tensor, TensorSpec } from '@isotensor/core';
import { type Float, float, type Int, loop, math, type Problems, select } from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { elementAt, laneNumbers, loadVector, store, storeFirst, vectorLocal } from '../vector/instructions';
import { acrossLanes, upTo } from '../vector/lanes';
import { forEachVector } from '../vector/loops';
import { addCompensated, compensatedTotal } from './compensated';
import { template } from './template';

/** Exponentials are summed plainly over this many vectors, and those sums with compensation. */
const VECTORS_PER_BLOCK = 16;

/** Lanes past the end of a row read as -Infinity, which neither the maximum nor the sum notices. */
function logitsAt(row: Int, index: Int, count?: Int): Float {
  const logits = loadVector('float32', elementAt(row, index));
  return count ? select(laneNumbers().lt(count), logits, -Infinity) : logits;
}

function storeAt(row: Int, index: Int, count: Int | undefined, values: Float): void {
  if (count) storeFirst(count, elementAt(row, index), values);
  else store(elementAt(row, index), values);
}

/** It skips a NaN, which reaches the whole row through the sum instead. */
function largest(lanes: number, row: Int, length: Int): Float {
  const maxima = upTo(4).map(() => vectorLocal(float(-Infinity)));
  const whole = length.and(-maxima.length * lanes);
  loop({ to: whole, step: maxima.length * lanes }, (i) => {
    maxima.forEach((max, v) =>
      max.update((m) => m.atLeast(loadVector('float32', elementAt(row, i), 4 * lanes * v))),
    );
  });
  loop({ from: whole, to: length, step: lanes }, (i) =>
    maxima[0].update((m) => m.atLeast(logitsAt(row, i, length.sub(i)))),
  );
  const larger = (a: Float, b: Float): Float => a.atLeast(b);
  return acrossLanes(lanes, maxima.map((max) => max.get()).reduce(larger), larger);
}

const rows = template<{ log: boolean }, { source: number; output: number; length: number }>(
  'softmax',
  ({ log }, { length, ...args }, { begin, end }, { lanes }) => {
    loop({ from: begin, to: end }, (row) => {
      const [source, output] = [args.source, args.output].map((base) => elementAt(base, row.mul(length)));
      const max = largest(lanes, source, length);

      const [sum, lost] = [vectorLocal(float(0)), vectorLocal(float(0))];
      loop({ to: length, step: VECTORS_PER_BLOCK * lanes }, (first) => {
        const [from, to] = [elementAt(source, first), elementAt(output, first)];
        const partial = vectorLocal(float(0));
        forEachVector(lanes, length.sub(first).min(VECTORS_PER_BLOCK * lanes), (i, count) => {
          const powers = math.expOfNonPositive(logitsAt(from, i, count).sub(max));
          partial.update((value) => value.add(powers));
          if (!log) storeAt(to, i, count, powers);
        });
        const next = addCompensated(sum.get(), lost.get(), partial.get());
        sum.set(next[0]);
        lost.set(next[1]);
      });
      const total = acrossLanes(lanes, compensatedTotal(sum.get(), lost.get()), (a, b) => a.add(b));

      const scale = log ? math.log(total) : float(1).div(total);
      forEachVector(lanes, length, (i, count) => {
        const values = loadVector('float32', elementAt(log ? source : output, i));
        storeAt(output, i, count, log ? values.sub(max).sub(scale) : values.mul(scale));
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
