// One kernel, in which a team goes over its line three times while that is in the cache.
import { type Float, type Int, loop } from '../../language';
import { expOfNonPositive, log } from '../../math';
import { COMBINE } from '../../ops/reduction/reduce';
import type { Schedules } from '../../schedules';
import { allocate, Bound, workgroupKernel } from '../workgroup/kernel';
import { gridOf, Member, planWholeLines, type Teams } from './teams';

interface Args {
  readonly x: Bound<'float32'>;
  readonly y: Bound<'float32'>;
  readonly teams: Teams;
  readonly isLog: boolean;
}

const normalize = workgroupKernel<Args>('softmax', ({ x, y, teams, isLog }, frame) => {
  const member = new Member(teams, frame);
  const logit = (position: Int): Float => x.load(member.indexOf(position));
  const greatest = member.foldAll(-Infinity, COMBINE.max, logit);
  const shifted = (position: Int): Float => logit(position).sub(greatest).rounded();
  const total = member.foldAll(0, COMBINE.sum, (position) => expOfNonPositive(shifted(position)));
  const scale = isLog ? log(total) : total;
  loop(member.share, (turn) => {
    const position = member.own(turn);
    const value = shifted(position);
    y.store(member.indexOf(position), isLog ? value.sub(scale) : expOfNonPositive(value).div(scale));
  });
});

export const softmax: Schedules['softmax'] = (problem, output) => {
  const teams = planWholeLines(problem);
  if (!teams) return undefined;
  const y = allocate(output);
  normalize(gridOf(teams), { x: new Bound(problem.x), y: new Bound(y, 'write'), teams, isLog: problem.log });
  return y;
};
