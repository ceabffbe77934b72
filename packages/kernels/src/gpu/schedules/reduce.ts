import type { Tensor, TensorSpec } from '@isotensor/core';
import { constant, type Float, type ScalarType, when } from '../../language';
import { upTo } from '../../language/coordinates';
import { COMBINE, OF_NOTHING } from '../../ops/reduction/reduce';
import type { Problems, Schedules } from '../../schedules';
import { allocate, Bound, Real, traits, workgroupKernel } from '../workgroup/kernel';
import { gridOf, Member, planTeams, type Teams } from './teams';

type Kind = Exclude<Problems['reduce']['kind'], 'mean'>;

/** With blocks of 32, the error of a sum stays within that of its accuracy class. */
const MAX_SHARE = 512;

export const identityOf = (kind: Kind, type: ScalarType): number => OF_NOTHING[kind][type as 'int32'] ?? 0;

interface Args {
  readonly x: Bound;
  readonly totals: Bound;
  readonly teams: Teams;
  readonly kind: Kind;
  /** Whether an element of `teams` is a quad, and if so whether of four lines or of four terms of one. */
  readonly quads?: 'lines' | 'terms';
  readonly divisor?: Real;
}

export const reduceParts = workgroupKernel<Args>(
  'reduce',
  ({ x, totals, teams, kind, quads, divisor }, frame) => {
    const member = new Member(teams, frame);
    const [combine, run] = [COMBINE[kind], quads ? 4 : 1];
    const start = upTo(run).map(() => constant(x.type, identityOf(kind, x.type)));
    let own = member.foldOwn(start, combine, (position) => x.loadRun(member.indexOf(position).mul(run), run));
    if (quads === 'terms') own = [combine(combine(own[0], own[1]), combine(own[2], own[3]))];
    const results = own.map((value) => member.together(value, combine));
    when(member.isActive.and(member.rank.eq(0)), () =>
      totals.storeRun(
        member.slot.mul(results.length),
        results.map((total) => (divisor ? (total as Float).div(divisor) : total)),
      ),
    );
  },
);

function quadsOf(length: number, inner: number): Args['quads'] {
  if (!traits().hasFastSharedMemory) return undefined;
  return inner % 4 === 0 ? 'lines' : inner === 1 && length % 4 === 0 ? 'terms' : undefined;
}

export const reduce: Schedules['reduce'] = (problem, output) => {
  const { outer, inner } = problem;
  const kind = problem.kind === 'mean' ? 'sum' : problem.kind;

  function pass(x: Tensor, length: number): Tensor {
    const quads = quadsOf(length, inner);
    const lines = {
      outer,
      length: length / (quads === 'terms' ? 4 : 1),
      inner: inner / (quads === 'lines' ? 4 : 1),
    };
    const teams = planTeams(lines, 4, MAX_SHARE);
    const isLast = teams.parts === 1;
    const spec: TensorSpec = isLast ? output : { shape: [outer, teams.parts, inner], dtype: output.dtype };
    const totals = allocate(spec);
    const divisor = isLast && problem.kind === 'mean' ? new Real(problem.length) : undefined;
    reduceParts(gridOf(teams), {
      x: new Bound(x),
      totals: new Bound(totals, 'write'),
      teams,
      kind,
      quads,
      divisor,
    });
    return isLast ? totals : pass(totals, teams.parts);
  }

  return pass(problem.x, problem.length);
};
