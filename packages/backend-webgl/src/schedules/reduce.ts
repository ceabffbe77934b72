// Reductions along the last axis, a texel at a time. Along any other, the portable passes do that already.
import { bufferOf } from '@isotensor/core/backend';
import { constant, fold, inRange, type ReductionKind as Kind, select, type Value } from '@isotensor/kernels';
import { texelByElement } from '../texels/by-element';
import { texelKernel } from '../texels/kernel';
import { laneOf, LANES, pack, ramp, texelsFor } from '../texels/source';
import type { Schedule } from './schedule';
import type { SumType } from './tiles';

/** How many elements one pass combines: sixteen in each lane, so that errors grow as in the portable passes. */
const FAN_IN = 64;

/** Shorter lines gain too little to be worth a shader of their own. */
const MIN_LENGTH = 16;

const KINDS: Record<Kind, { op: 'add' | 'mul' | 'max' | 'min' } & Record<SumType, number>> = {
  sum: { op: 'add', float32: -0, int32: 0 },
  mean: { op: 'add', float32: -0, int32: 0 },
  prod: { op: 'mul', float32: 1, int32: 1 },
  max: { op: 'max', float32: -Infinity, int32: -(2 ** 31) },
  min: { op: 'min', float32: Infinity, int32: 2 ** 31 - 1 },
};

type Sizes = { lines: number; parts: number; length: number; divisor: number };

const reducePass = texelKernel<{ kind: Kind; type: SumType }, 'x', Sizes>(
  'reduceRows',
  ({ mode: { kind, type }, buffers: { x }, args }, fragment) => [
    texelByElement(fragment, [args.lines, args.parts], type, ([line, part]) => {
      const combine = (a: Value<SumType>, b: Value<SumType>): Value<SumType> => a[KINDS[kind].op](b);
      const neutral = constant(type, KINDS[kind][type]);
      const start = part.mul(FAN_IN);
      const [first, count] = [line.mulAdd(args.length, start), args.length.sub(start).min(FAN_IN)];
      // The first and the last texel may reach into the neighbours.
      const texels = { from: first.shr(2), to: first.add(count).add(3).shr(2) };
      const lanes = fold(texels, pack(LANES.map(() => neutral)), (partial, texel) => {
        const isInside = inRange(ramp(texel.mul(4).sub(first)), count);
        return combine(partial, select(isInside, x.texel(texel).bitsAs(type), neutral));
      });
      const [a, b, c, d] = LANES.map((lane) => laneOf(lanes, lane));
      const total = combine(combine(a, b), combine(c, d));
      return kind === 'mean' ? total.div(args.divisor.to(type)) : total;
    }),
  ],
);

export const reduce: Schedule<'reduce'> = (problem, output) => {
  const { outer: lines, inner, kind } = problem;
  if (inner !== 1 || problem.length < MIN_LENGTH) return undefined;
  // A bool is the int32 0 or 1.
  const mode = { kind, type: output.dtype === 'float32' ? 'float32' : 'int32' } as const;
  return (job) => {
    let [x, length] = [job.bind(bufferOf(problem.x)), problem.length];
    do {
      const parts = Math.ceil(length / FAN_IN);
      const texels = texelsFor(lines * parts);
      const target = parts > 1 ? { texels, layers: 1 } : job.result;
      const args = { lines, parts, length, divisor: parts > 1 ? 1 : problem.length };
      reducePass(job, target, texels, { mode, buffers: { x }, args });
      [x, length] = [target, parts];
    } while (length > 1);
  };
};
