// Integer division, which the language defines for every pair of operands and PTX does not.
import { constantOf, type Value } from '@isotensor/kernels';
import { RECIPROCAL, type ReciprocalPart } from './reciprocal';
import type { Translation } from './translation';
import type { Operand } from './writer';

/** The index of the integer argument that has the same bits as `value`, if there is one. */
function argumentOf({ op, type, args, immediate }: Value): number | undefined {
  if (type !== 'int32' && type !== 'uint32') return undefined;
  if (op === 'argument') return immediate as number;
  return op === 'bitcast' || op === 'convert' ? argumentOf(args[0]) : undefined;
}

function knownBits(value: Value): number | undefined {
  const isSameBits = value.op === 'bitcast' && value.args[0].type !== 'float32';
  return constantOf(isSameBits ? value.args[0] : value);
}

function byReciprocal(
  to: Translation,
  n: Operand,
  part: (name: ReciprocalPart) => Operand | number,
): Operand {
  const high = to.word('mul.hi.u32', n, part('multiplier'));
  const rest = to.word('shr.u32', to.word('sub.u32', n, high), part('firstShift'));
  return to.word('shr.u32', to.word('add.u32', high, rest), part('secondShift'));
}

/** `n`, which has no sign, over the magnitude of `divisor`. */
function magnitude(to: Translation, n: Operand, divisor: Value): Operand {
  const isSigned = divisor.type === 'int32';
  const sizeOf = (bits: number): number => (isSigned ? Math.abs(bits | 0) : bits >>> 0);
  const bits = knownBits(divisor);
  if (bits !== undefined) {
    const size = sizeOf(bits);
    if (size > 0 && (size & (size - 1)) === 0) return to.word('shr.u32', n, 31 - Math.clz32(size));
    return byReciprocal(to, n, (part) => RECIPROCAL[part](size));
  }
  const index = argumentOf(divisor);
  if (index !== undefined) {
    return byReciprocal(to, n, (part) => {
      const name = `${divisor.type}_${part}${index}`;
      const partOf = RECIPROCAL[part];
      return to.parameter({ name, type: 's32', index, derive: (argument) => partOf(sizeOf(argument)) });
    });
  }
  const size = isSigned ? to.word('abs.s32', to.operand(divisor)) : to.operand(divisor);
  return unlessZero(to, divisor, to.word('div.u32', n, to.word('max.u32', size, 1)));
}

function unlessZero(to: Translation, divisor: Value, result: Operand): Operand {
  if (knownBits(divisor)) return result;
  return to.word('selp.u32', 0, result, to.predicate('setp.eq.u32', to.inRegister(divisor), 0));
}

export function quotient(to: Translation, { type, args: [a, b] }: Value): Operand {
  const n = to.inRegister(a);
  if (type === 'uint32') return magnitude(to, n, b);
  const size = magnitude(to, to.word('abs.s32', n), b);
  const isNegative = to.predicate('setp.lt.s32', to.word('xor.b32', n, to.operand(b)), 0);
  return to.word('selp.s32', to.word('neg.s32', size), size, isNegative);
}

export function remainder(to: Translation, value: Value): Operand {
  const [a, b] = to.operands(value);
  const rest = to.word('sub.s32', a, to.word('mul.lo.s32', quotient(to, value), b));
  return unlessZero(to, value.args[1], rest);
}
