// From the index of an element to its address.
import { constantOf, type Value } from '@isotensor/kernels';
import type { Translation } from './translation';
import type { Operand } from './writer';

/** An index as a register, if it needs one, plus a constant. */
type Sum = readonly [variable: Operand | undefined, constant: number];

/** In elements. A load or a store holds an offset of 24 bits, with a sign, in bytes. */
const MAX_OFFSET = 2 ** 21 - 1;
/** Bounds the work where sums share their parts. */
const MAX_DEPTH = 6;

/** Takes the constants out of an index, so that neighbouring elements share one register for their address. */
function split(to: Translation, index: Value, depth: number): Sum {
  const known = constantOf(index);
  if (known !== undefined) return [undefined, known];
  const whole: Sum = [to.operand(index), 0];
  if (depth === 0 || (index.op !== 'add' && index.op !== 'mul')) return whole;
  const [[a, first], [b, second]] = index.args.map((arg) => split(to, arg, depth - 1));
  if (first === 0 && second === 0) return whole;
  if (index.op === 'add') return [a && b ? to.word('add.s32', a, b) : (a ?? b), (first + second) | 0];
  if (a && b) return whole;
  return [to.word('mul.lo.s32', a ?? first, b ?? second), Math.imul(first, second)];
}

/** The index is in range, so without a small constant that is not negative it cannot have wrapped. */
function splitOffset(to: Translation, index: Value): Sum {
  const sum = split(to, index, MAX_DEPTH);
  return sum[1] >= 0 && sum[1] <= MAX_OFFSET ? sum : [to.inRegister(index), 0];
}

const at = (base: Operand, offset: number): Operand =>
  offset === 0 ? `[${base}]` : `[${base}+${offset * 4}]`;

export function globalAddress(to: Translation, buffer: number, index: Value): Operand {
  const generic = to.parameter({ name: `buffer${buffer}`, type: 'u64', index: buffer });
  const start = to.compute('b64', 'cvta.to.global.u64', generic);
  const [variable, offset] = splitOffset(to, index);
  return at(variable ? to.compute('b64', 'mad.wide.s32', variable, 4, start) : start, offset);
}

export function sharedAddress(to: Translation, array: number, index: Value): Operand {
  const start = to.word('mov.u32', `shared${array}`);
  const [variable, offset] = splitOffset(to, index);
  return at(variable ? to.word('mad.lo.s32', variable, 4, start) : start, offset);
}
