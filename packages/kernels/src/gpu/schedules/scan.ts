// The totals of the parts are scanned first, and carried into them. In a part, each thread has a stretch.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { constant, fold, guarded, type Int, local, loop, select } from '../../language';
import { COMBINE } from '../../ops/reduction/reduce';
import type { Problems } from '../../schedules';
import { allocate, Bound, workgroupKernel } from '../workgroup/kernel';
import { identityOf, reduceParts } from './reduce';
import { gridOf, Member, planTeams, type Teams } from './teams';

/** The error of a sum grows with this times the passes. */
const STRETCH = 16;

interface Args {
  readonly x: Bound;
  readonly carries?: Bound;
  readonly y: Bound;
  readonly teams: Teams;
  readonly kind: Problems['scan']['kind'];
  /** 0 or 1. They are numbers, so that they make no new code. */
  readonly exclusive: number;
  readonly reverse: number;
}

const scanParts = workgroupKernel<Args>(
  'scan',
  ({ x, carries, y, teams, kind, exclusive, reverse }, frame) => {
    const member = new Member(teams, frame);
    const { from, to, rank } = member;
    const [combine, identity] = [COMBINE[kind], identityOf(kind, x.type)];
    const nothing = constant(x.type, identity);
    const count = to.sub(from);
    const length = teams.bits ? count.sub(1).shr(teams.bits.team).add(1) : count;
    const stretch = { from: rank.mul(length), to: rank.add(1).mul(length).min(count) };
    const indexOf = (step: Int): Int =>
      member.indexOf(select(reverse.eq(0), from.add(step), to.sub(1).sub(step)));

    let carry = carries ? guarded(member.isActive, () => carries.load(member.slot), nothing) : nothing;
    if (teams.bits) {
      const total = fold(stretch, nothing, (sum, step) => combine(sum, x.load(indexOf(step))));
      carry = combine(carry, member.before(total, combine, identity));
    }
    const running = local(nothing);
    loop(stretch, (step) => {
      const [index, before] = [indexOf(step), running.get()];
      running.set(combine(before, x.load(index)));
      y.store(index, combine(carry, select(exclusive.eq(0), running.get(), before)));
    });
  },
);

export function scan(problem: Problems['scan'], output: TensorSpec): Tensor {
  const { outer, inner, kind } = problem;
  const teams = planTeams(problem, 4, STRETCH);
  const x = new Bound(problem.x);
  let carries: Bound | undefined;
  if (teams.parts > 1) {
    const totals = allocate({ shape: [outer, teams.parts, inner], dtype: output.dtype });
    const args = { x, totals: new Bound(totals, 'write'), teams, kind, quads: undefined, divisor: undefined };
    reduceParts(gridOf(teams), args);
    carries = new Bound(scan({ ...problem, x: totals, length: teams.parts, exclusive: true }, totals));
  }
  const y = allocate(output);
  const [exclusive, reverse] = [Number(problem.exclusive), Number(problem.reverse)];
  scanParts(gridOf(teams), { x, carries, y: new Bound(y, 'write'), teams, kind, exclusive, reverse });
  return y;
}
