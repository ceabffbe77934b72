// One kernel, in which a team goes over its line three times while that is in the cache.
import { type Float, float, type Int, loop } from '../../language';
import { expOfNonPositive, log } from '../../math';
import { COMBINE } from '../../ops/reduction/reduce';
import type { Schedules } from '../../schedules';
import { allocate, Bound, workgroupKernel } from '../workgroup/kernel';
import { gridOf, Member, planTeams, type Teams } from './teams';

/** Longer lines are left to the portable passes, whose reductions have many teams for a line. */
const [MAX_SHARE_ALONE, MAX_SHARE_IN_TEAM] = [1024, 128];

interface Args {
  readonly x: Bound<'float32'>;
  readonly y: Bound<'float32'>;
  readonly teams: Teams;
  readonly isLog: boolean;
}

const normalize = workgroupKernel<Args>('softmax', ({ x, y, teams, isLog }, frame) => {
  const member = new Member(teams, frame);
  const over = (kind: 'max' | 'sum', start: number, term: (index: Int) => Float): Float => {
    const [own] = member.foldOwn([float(start)], COMBINE[kind], (index) => [term(index)]);
    return member.together(own, COMBINE[kind]) as Float;
  };
  const greatest = over('max', -Infinity, (index) => x.load(index));
  const shifted = (index: Int): Float => x.load(index).sub(greatest).rounded();
  const total = over('sum', 0, (index) => expOfNonPositive(shifted(index)));
  const scale = isLog ? log(total) : total;
  loop(member.share, (turn) => {
    const index = member.indexOfOwn(turn);
    y.store(index, isLog ? shifted(index).sub(scale) : expOfNonPositive(shifted(index)).div(scale));
  });
});

export const softmax: Schedules['softmax'] = (problem, output) => {
  const { x, length } = problem;
  const teams = { ...planTeams(problem, 4, MAX_SHARE_ALONE), parts: 1, partLength: length };
  if (length > (teams.bits ? MAX_SHARE_IN_TEAM << teams.bits.team : MAX_SHARE_ALONE)) return undefined;
  const y = allocate(output);
  normalize(gridOf(teams), { x: new Bound(x), y: new Bound(y, 'write'), teams, isLog: problem.log });
  return y;
};
