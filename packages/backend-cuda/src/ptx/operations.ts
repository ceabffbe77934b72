// The operations of the kernel language that touch no memory, in PTX.
//
// Float arithmetic names its rounding, since `ptxas` may fuse what does not. Nothing says `.ftz` or `.approx`.
import { constantOf, type Operation, type Register, type ScalarType, type Value } from '@isotensor/kernels';
import { quotient, remainder } from './division';
import { kindOf, type Rule, SUFFIX, type Translation } from './translation';
import type { Operand } from './writer';

/** The one instruction `opcode`, in which `T` stands for the type of the operands. */
function instruction(opcode: string): Rule {
  return (to, value) =>
    to.compute(kindOf(value.type), opcode.replace('T', SUFFIX[value.args[0].type]), ...to.operands(value));
}

function byType(type: ScalarType, rule: Rule | string, otherwise: Rule | string): Rule {
  const [special, usual] = [rule, otherwise].map((it) => (typeof it === 'string' ? instruction(it) : it));
  return (to, value) => (value.args[0].type === type ? special : usual)(to, value);
}

const logical = (name: string): Rule => byType('bool', `${name}.pred`, `${name}.b32`);
const toWhole =
  (rounding: string): Rule =>
  (to, { args }) =>
    to.word(`cvt.${rounding}.f32.f32`, to.inRegister(args[0]));
const sameBits: Rule = (to, { args }) => to.inRegister(args[0]);

/** PTX's own `min` and `max` pass over a NaN, unless told otherwise, which sm_80 was the first to allow. */
function extreme(name: 'min' | 'max'): Rule {
  const ofFloats: Rule = (to, value) => {
    const [a, b] = to.operands(value);
    if (to.target >= 80) return to.word(`${name}.NaN.f32`, a, b);
    const hasNaN = to.predicate('setp.nan.f32', a, b);
    return to.word('selp.f32', '0f7FFFFFFF', to.word(`${name}.f32`, a, b), hasNaN);
  };
  return byType('float32', ofFloats, `${name}.T`);
}

function bound(isPast: 'lt' | 'gt'): Rule {
  return (to, value) => {
    const [x, limit] = to.operands(value);
    return to.word('selp.f32', limit, x, to.predicate(`setp.${isPast}.f32`, x, limit));
  };
}

/** PTX clamps the count, where the language wraps it. */
function shift(opcode: (type: ScalarType) => string): Rule {
  return (to, { type, args: [x, count] }) => {
    const known = constantOf(count);
    const wrapped = known === undefined ? to.word('and.b32', to.operand(count), 31) : known & 31;
    return to.word(opcode(type), to.operand(x), wrapped);
  };
}

function select(to: Translation, value: Value): Operand {
  const [condition, a, b] = to.operands(value);
  if (value.type !== 'bool') return to.word(`selp.${SUFFIX[value.type]}`, a, b, condition);
  const otherwise = to.predicate('and.pred', to.predicate('not.pred', condition), b);
  return to.predicate('or.pred', to.predicate('and.pred', condition, a), otherwise);
}

/** `cvt` to an integer saturates, and gives 0 for NaN, as the language does. */
function convert(to: Translation, { type, args: [from] }: Value): Operand {
  const x = to.inRegister(from);
  const [result, source] = [SUFFIX[type], SUFFIX[from.type]];
  if (source === 'pred')
    return result === 'f32'
      ? to.word('selp.f32', '0f3F800000', '0f00000000', x)
      : to.word('selp.u32', 1, 0, x);
  if (result === 'pred')
    return source === 'f32'
      ? to.predicate('setp.neu.f32', x, '0f00000000')
      : to.predicate('setp.ne.u32', x, 0);
  if (result === 'f32') return to.word(`cvt.rn.f32.${source}`, x);
  return source === 'f32' ? to.word(`cvt.rzi.${result}.f32`, x) : x;
}

function argument(to: Translation, { type, immediate }: Value): Operand {
  const index = immediate as number;
  return to.parameter({ name: `argument${index}`, type: type === 'float32' ? 'f32' : 's32', index });
}

export const OPERATIONS: Record<Exclude<Operation, 'constant' | 'coordinate' | 'counter' | 'load'>, Rule> = {
  argument,
  read: (to, { type, immediate }) =>
    to.read(kindOf(type), `mov.${SUFFIX[type]}`, to.local(immediate as Register)),
  add: byType('float32', 'add.rn.f32', 'add.s32'),
  sub: byType('float32', 'sub.rn.f32', 'sub.s32'),
  mul: byType('float32', 'mul.rn.f32', 'mul.lo.s32'),
  div: byType('float32', 'div.rn.f32', quotient),
  rem: remainder,
  neg: byType('float32', 'neg.f32', 'neg.s32'),
  abs: instruction('abs.T'),
  min: extreme('min'),
  max: extreme('max'),
  atLeast: bound('lt'),
  atMost: bound('gt'),
  mulAdd: instruction('fma.rn.f32'),
  mulHigh: instruction('mul.hi.u32'),
  sqrt: instruction('sqrt.rn.f32'),
  floor: toWhole('rmi'),
  ceil: toWhole('rpi'),
  trunc: toWhole('rzi'),
  round: toWhole('rni'),
  rounded: sameBits,
  shl: shift(() => 'shl.b32'),
  shr: shift((type) => `shr.${SUFFIX[type]}`),
  leadingZeros: instruction('clz.b32'),
  and: logical('and'),
  or: logical('or'),
  xor: logical('xor'),
  not: logical('not'),
  eq: instruction('setp.eq.T'),
  ne: byType('float32', 'setp.neu.f32', 'setp.ne.T'),
  lt: instruction('setp.lt.T'),
  le: instruction('setp.le.T'),
  select,
  convert,
  bitcast: sameBits,
};
