import { param, portable } from '../../portable';
import type { ReductionKind as Kind, Solver } from '../../schedules';
import { layout, perLine } from './lines';
import { FAN_IN, foldPart } from './reduce';

const reducePass = portable(
  'reduce',
  { x: param.tensor, kind: param.constant<Kind>(), divisor: param.float },
  ({ x, kind, divisor }, { at: [line, part, ...lane], shape: [, parts] }) => {
    const total = foldPart(kind, x.shape[1], part, parts, (position) => x.at(line, position, ...lane));
    return kind === 'mean' ? total.div(divisor) : total;
  },
);

export const reduceInPasses: Solver<'reduce'> = (lines, output) => {
  const { kind } = lines;
  let { x, length } = lines;
  do {
    const parts = Math.ceil(length / FAN_IN);
    const { grid, view } = layout(lines, parts);
    const args = { x: view(x, length), kind, divisor: parts > 1 ? 1 : lines.length };
    x = reducePass(parts > 1 ? perLine(lines, parts, output.dtype) : output, args, grid);
    length = parts;
  } while (length > 1);
  return x;
};
