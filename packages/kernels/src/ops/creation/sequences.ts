import { LinSpace, OneHot, Range, rangeStep } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { select } from '../../language';
import { param, portable, viewOf } from '../../portable';

const intRange = portable('range', { start: param.int, step: param.int }, ({ start, step }, { at: [i] }) =>
  i.mulAdd(step, start),
);

/** Counts from the nearer end, so that both ends are exact and the step's rounding adds up the least. */
const spaced = portable(
  'linspace',
  { first: param.float, last: param.float, step: param.float },
  ({ first, last, step }, { at: [i], shape: [count] }) => {
    const fromLast = i.sub(count.sub(1));
    const isEarly = i.le(fromLast.neg());
    return select(isEarly, i, fromLast)
      .to('float32')
      .mulAdd(step, select(isEarly, first, last));
  },
);

const marks = { indices: param.intTensor };
const floatOneHot = portable(
  'oneHot',
  { ...marks, on: param.float, off: param.float },
  ({ indices, on, off }, { at: [row, column] }) => select(indices.at(row).eq(column), on, off),
);
const intOneHot = portable(
  'oneHot',
  { ...marks, on: param.int, off: param.int },
  ({ indices, on, off }, { at: [row, column] }) => select(indices.at(row).eq(column), on, off),
);

defineKernel(Range, (_, { start, stop, step: given, dtype }, output) => {
  const step = rangeStep(start, stop, given);
  if (dtype === 'int32') return intRange(output, { start: start | 0, step: step | 0 });
  return spaced(output, { first: start, last: start + (output.shape[0] - 1) * step, step });
});

// Two ends need no step, and theirs could overflow.
defineKernel(LinSpace, (_, { start, stop, num }, output) =>
  spaced(output, { first: start, last: stop, step: num > 2 ? (stop - start) / (num - 1) : 0 }),
);

defineKernel(OneHot, ({ indices }, { depth, onValue, offValue, dtype }, output) => {
  const args = { indices: viewOf(indices, [indices.size]), on: onValue, off: offValue };
  return (dtype === 'int32' ? intOneHot : floatOneHot)(output, args, [indices.size, depth]);
});
