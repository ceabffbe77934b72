import { Multinomial } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { fold, int, select } from '../../language';
import { elementwise, param, portable, viewOf } from '../../portable';
import { linesAlong } from '../reduction/lines';
import { reduceLines } from '../reduction/reduce';
import { scanLines } from '../reduction/scan';
import { softmaxLines } from '../reduction/softmax';
import { keyOf, wordsAt } from './philox';

// Running sums of integers are exact. Those of floats could rise at an outcome whose weight is 0.
const ticketsOf = elementwise('tickets', ([weight, total]) =>
  weight
    .div(total)
    .atLeast(0)
    .mul(2 ** 30),
);

/** Draws a ticket, and counts by bisection the outcomes whose tickets all come before it. */
const drawOutcome = portable(
  'multinomial',
  { key: param.ints, issued: param.intTensor, bits: param.int },
  ({ key, issued, bits }, { at: [row, sample], shape: [, samples] }) => {
    const last = issued.shape[1].sub(1);
    const [word] = wordsAt(key, row.mulAdd(samples, sample));
    const ticket = word.mulHigh(issued.at(row, last).bitsAs('uint32')).bitsAs('int32');
    return fold(bits, int(0), (outcome, bit) => {
      const further = outcome.add(int(1).shl(bits.sub(bit).sub(1))).min(last);
      return select(issued.at(row, further.sub(1)).le(ticket), further, outcome);
    });
  },
);

defineKernel(Multinomial, ({ logits }, { numSamples, seed, normalized }, output) => {
  const lines = linesAlong(logits, -1);
  const { outer, length } = lines;
  const weights = normalized ? logits : softmaxLines({ ...lines, log: false }, logits);
  const totals = { shape: logits.shape.with(-1, 1), dtype: logits.dtype };
  const total = reduceLines({ ...lines, x: weights, kind: 'sum' }, totals);
  const tickets = ticketsOf({ shape: logits.shape, dtype: 'int32' }, [weights, total]);
  const issued = scanLines({ ...lines, x: tickets, kind: 'sum', exclusive: false, reverse: false }, tickets);
  const args = {
    key: keyOf(seed),
    issued: viewOf(issued, [outer, length]),
    bits: 32 - Math.clz32(length - 1),
  };
  return drawOutcome(output, args, [outer, numSamples]);
});
