// One kernel, in which a team goes over its line once for each reduction, and once more for the result.
import type { DeviceDataType } from '@isotensor/core/backend';
import { type Float, type Int, int, loop, type Value, when } from '../../language';
import { COMBINE } from '../../ops/reduction/reduce';
import type { Chain, Schedules } from '../../schedules';
import { allocate, Bound, Fixed, Real, workgroupKernel } from '../workgroup/kernel';
import { identityOf } from './reduce';
import { gridOf, Member, planWholeLines, type Teams } from './teams';

interface Args {
  readonly chain: Fixed<Chain>;
  readonly numbers: readonly Real[];
  readonly xs: readonly { data: Bound; dtype: DeviceDataType; isPerLine: boolean; strides: number[] }[];
  readonly y: Bound<'float32'>;
  readonly teams: Teams;
  readonly isReduced: boolean;
}

const wholeLines = workgroupKernel<Args>(
  'reduceChain',
  ({ chain, numbers, xs, y, teams, isReduced }, frame) => {
    const member = new Member(teams, frame);
    // An idle thread reads the first line, since its own is out of range.
    const [line, column] = [member.line, member.column].map((at) => at.mul(member.isActive.to('int32')));
    const loadAt =
      (position: Int) =>
      (i: number): Value => {
        const { data, dtype, strides } = xs[i];
        return data
          .load(position.mulAdd(strides[1], line.mulAdd(strides[0], column.mul(strides[2]))))
          .to(dtype);
      };
    const given = xs.map(({ isPerLine }, i) => (isPerLine ? loadAt(int(0))(i) : undefined));
    const element = chain.bind(given, numbers, (kind, term) => {
      const start = identityOf(kind === 'mean' ? 'sum' : kind, 'float32');
      const total = member.foldAll(start, COMBINE[kind], (position) => term(loadAt(position)));
      return kind === 'mean' ? total.div(teams.length.to('float32')) : total;
    });
    if (isReduced)
      when(member.isActive.and(member.rank.eq(0)), () => y.store(member.slot, element() as Float));
    else {
      loop(member.share, (turn) => {
        const position = member.own(turn);
        y.store(member.indexOf(position), element(loadAt(position)) as Float);
      });
    }
  },
);

export const reduceChain: Schedules['reduceChain'] = (problem, output) => {
  const teams = planWholeLines(problem);
  if (!teams) return undefined;
  const y = allocate(output);
  wholeLines(gridOf(teams), {
    chain: new Fixed(problem.chain),
    numbers: problem.numbers.map((number) => new Real(number)),
    xs: problem.xs.map((x) => ({
      data: new Bound(x),
      dtype: x.dtype,
      isPerLine: x.shape[1] === 1,
      strides: x.strides.map((stride, axis) => (x.shape[axis] > 1 ? stride : 0)),
    })),
    y: new Bound(y, 'write'),
    teams,
    isReduced: output.shape[1] === 1,
  });
  return y;
};
