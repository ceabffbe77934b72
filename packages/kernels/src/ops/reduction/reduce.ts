import type { Tensor, TensorSpec } from '@isotensor/core';
import { resolveAxes, type Shape, sizeFromShape, view } from '@isotensor/core/backend';
import { defineKernelOf } from '../../kernel';
import { fold, guarded, type Int, type Value } from '../../language';
import { type ReductionKind as Kind, scheduled, type Solver } from '../../schedules';
import { portably } from '../../without-workgroups';
import { convert } from '../cast';
import { filled } from '../creation/fill';
import { perLine } from './lines';

export const COMBINE: Record<Kind, (a: Value, b: Value) => Value> = {
  sum: (a, b) => a.add(b),
  mean: (a, b) => a.add(b),
  prod: (a, b) => a.mul(b),
  max: (a, b) => a.max(b),
  min: (a, b) => a.min(b),
};

export const OF_NOTHING: Record<Kind, Partial<Record<TensorSpec['dtype'], number>>> = {
  sum: {},
  mean: { float32: NaN },
  prod: { float32: 1, int32: 1 },
  max: { float32: -Infinity, int32: -(2 ** 31) },
  min: { float32: Infinity, int32: 2 ** 31 - 1, bool: 1 },
};

/** How many elements one pass combines in order. The error of a sum grows with this times the passes. */
export const FAN_IN = 16;

/** Part `p` of `n` combines the elements `p`, `p + n`, `p + 2n`…, so that neighbours load neighbours. */
export function foldPart(
  kind: Kind,
  length: Int,
  part: Int,
  parts: Int,
  at: (position: Int) => Value,
): Value {
  const combine = COMBINE[kind];
  const rounds = length.div(parts);
  const most = fold({ from: 1, to: rounds }, at(part), (total, round) =>
    combine(total, at(round.mul(parts).add(part))),
  );
  const last = rounds.mul(parts).add(part);
  return guarded(last.lt(length), () => combine(most, at(last)), most);
}

/** `length` must not be 0. */
export const reduceLines: Solver<'reduce'> = scheduled('reduce', portably('reduce'));

interface Run {
  size: number;
  readonly reduced: boolean;
}

/** Neighbouring axes that are all reduced, or all kept, are as good as one. */
function runsOf(shape: Shape, axes: readonly number[]): Run[] {
  const runs: Run[] = [];
  shape.forEach((size, axis) => {
    if (size === 1) return;
    const [reduced, last] = [axes.includes(axis), runs.at(-1)];
    if (last?.reduced === reduced) last.size *= size;
    else runs.push({ size, reduced });
  });
  return runs;
}

const sizeOf = (runs: Run[]): number => sizeFromShape(runs.map(({ size }) => size));

function reduceAxes(source: Tensor, axes: readonly number[], kind: Kind, output: TensorSpec): Tensor {
  const { dtype } = output;
  if (source.size === 0) return filled(output, OF_NOTHING[kind][dtype] ?? 0);
  let x = source.dtype === dtype ? source : convert({ shape: source.shape, dtype }, [source]);
  const runs = runsOf(x.shape, axes);
  // The longest run goes first, since it leaves the least for the others.
  const queue = runs.filter(({ reduced }) => reduced).sort((a, b) => b.size - a.size);
  for (const run of queue) {
    const at = runs.indexOf(run);
    const [outer, inner] = [sizeOf(runs.slice(0, at)), sizeOf(runs.slice(at + 1))];
    const lines = { x, outer, length: run.size, inner, kind };
    x = reduceLines(lines, run === queue.at(-1) ? output : perLine(lines, 1, dtype));
    run.size = 1;
  }
  return queue.length > 0 ? x : view(x, output.shape);
}

function reduction(name: string, kind: Kind): void {
  defineKernelOf<{ x: Tensor }>(name, ({ x }, { axis, reductionIndices = axis }, output) => {
    const axes = resolveAxes(reductionIndices as number | number[] | undefined, x.rank);
    return reduceAxes(x, axes, kind, output);
  });
}

reduction('Sum', 'sum');
reduction('Mean', 'mean');
reduction('Prod', 'prod');
reduction('Max', 'max');
reduction('Min', 'min');
reduction('All', 'min');
reduction('Any', 'max');
