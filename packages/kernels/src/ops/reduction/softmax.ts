import { view } from '@isotensor/core/backend';
import { LogSoftmax, Softmax } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import type { Float } from '../../language';
import { expOfNonPositive, log } from '../../math';
import { elementwise, viewOf } from '../../portable';
import { scheduled, type Solver } from '../../schedules';
import { linesAlong, perLine } from './lines';
import { reduceLines } from './reduce';

const shiftedExp = elementwise('shiftedExp', ([x, greatest]) => expOfNonPositive(x.sub(greatest) as Float));
const share = elementwise('share', ([weight, total]) => weight.div(total));
const logShare = elementwise('logShare', ([x, greatest, total]) =>
  (x.sub(greatest) as Float).rounded().sub(log(total as Float)),
);

export const softmaxLines: Solver<'softmax'> = scheduled('softmax', (lines, output) => {
  if (lines.x.size === 0) return view(lines.x, output.shape);
  const [whole, single] = [perLine(lines, lines.length, 'float32'), perLine(lines, 1, 'float32')];
  const x = viewOf(lines.x, whole.shape);
  const greatest = reduceLines({ ...lines, kind: 'max' }, single);
  const weights = shiftedExp(whole, [x, greatest]);
  const total = reduceLines({ ...lines, x: weights, kind: 'sum' }, single);
  return view(
    lines.log ? logShare(whole, [x, greatest, total]) : share(whole, [weights, total]),
    output.shape,
  );
});

defineKernel(Softmax, ({ logits }, { dim }, output) =>
  softmaxLines({ ...linesAlong(logits, dim), log: false }, output),
);

defineKernel(LogSoftmax, ({ logits }, { axis }, output) =>
  softmaxLines({ ...linesAlong(logits, axis), log: true }, output),
);
