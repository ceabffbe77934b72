// Arithmetic on vectors. AVX2 and AVX-512 have the same instructions for it.
import { constantOf, type Register, type Value } from '@isotensor/kernels';
import { Address, FRAME, type Name, type Reg, RSP, SIGN_BIT } from '../machine';
import { compareLanes, lanesWhere, not, PREDICATE, selectLanes } from './masks';
import { argumentAddress, divide } from './scalars';
import type { Rule, Selector } from './selector';

/** The bits of the float 2ⁿ. */
const powerOfTwo = (n: number): number => (127 + n) << 23;

type OnRegisters = (s: Selector, a: Reg, b: Reg) => Reg;

const onVectors =
  (compute: OnRegisters): Rule =>
  (s, { args }) =>
    compute(s, s.vector(args[0]), s.vector(args[args.length - 1]));

const unary = (name: Name, mode?: number): Rule => onVectors((s, a) => s.v(name, a, mode));
const binary = (name: Name): Rule => onVectors((s, a, b) => s.v(name, a, b));
/** Only the last operand can stay in memory, so a constant goes there. */
const commuting = (name: Name): Rule => onVectors((s, a, b) => (a.home ? s.v(name, b, a) : s.v(name, a, b)));
const withBits = (name: Name, bits: number): Rule => onVectors((s, a) => s.v(name, a, s.constant(bits)));
/** The mode, and a bit that keeps it from raising "inexact". */
const rounding = (mode: number): Rule => unary('vroundps', mode | 8);

const byType =
  (float32: Rule, int32: Rule, uint32: Rule = int32): Rule =>
  (s, value) =>
    (value.type === 'float32' ? float32 : value.type === 'int32' ? int32 : uint32)(s, value);

/** `vminps` and `vmaxps` give their last operand for a NaN and for two zeros, so both orders are tried. */
const floatMin = onVectors((s, a, b) => s.v('vorps', s.v('vminps', a, b), s.v('vminps', b, a)));
const floatMax = onVectors((s, a, b) => {
  const larger = s.v('vandps', s.v('vmaxps', a, b), s.v('vmaxps', b, a));
  return s.v('vorps', larger, lanesWhere(s, 'vcmpps', a, b, PREDICATE.unordered));
});

const shift: Rule = (s, { op, type, args: [a, b] }) => {
  const [kind, count] = [op === 'shl' ? 'sll' : type === 'int32' ? 'sra' : 'srl', constantOf(b)] as const;
  if (count !== undefined) return s.v(`vp${kind}d`, s.vector(a), count & 31);
  return s.v(`vp${kind}vd`, s.vector(a), s.v('vandps', s.vector(b), s.constant(31)));
};

/** There is no vector division of integers, so the lanes go through the stack. */
const divideLanes: Rule = (s, value) => {
  const laneOf = (operand: number, lane: number): Address =>
    new Address(RSP, FRAME.scratch + 64 * operand + 4 * lane);
  value.args.map((arg) => s.vector(arg)).forEach((reg, i) => s.emit('vmovups.store', laneOf(i, 0), reg));
  for (let lane = 0; lane < s.lanes; lane++) {
    const [a, b] = [0, 1].map((i) => s.w('mov', laneOf(i, lane)));
    s.emit('mov.store', laneOf(0, lane), divide(s, value, a, b));
  }
  return s.v('vmovups', laneOf(0, 0));
};

const mulHigh = onVectors((s, a, b) => {
  const even = s.v('vpsrlq', s.v('vpmuludq', a, b), 32);
  const odd = s.v('vpmuludq', s.v('vpsrlq', a, 32), s.v('vpsrlq', b, 32));
  return s.v(
    'vorps',
    even,
    s.v(
      'vandps',
      odd,
      s.constant((lane) => -(lane & 1)),
    ),
  );
});

/** Both halves convert exactly, and their sum rounds once. */
function uintToFloat(s: Selector, x: Reg): Reg {
  const [high, low] = [s.v('vpsrld', x, 16), s.v('vandps', x, s.constant(0xffff))];
  return s.v('fma', s.v('vcvtdq2ps', high), s.constant(powerOfTwo(16)), s.v('vcvtdq2ps', low));
}

const reaches = (s: Selector, x: Reg, exponent: number): Reg =>
  lanesWhere(s, 'vcmpps', s.constant(powerOfTwo(exponent)), x, PREDICATE.le);

/** `vcvttps2dq` gives the least int32 for NaN and for all that is out of range. */
function floatToInt(s: Selector, x: Reg): Reg {
  const saturated = s.v('vxorps', s.v('vcvttps2dq', x), reaches(s, x, 31));
  return s.v('vandps', saturated, lanesWhere(s, 'vcmpps', x, x, PREDICATE.ordered));
}

function floatToUint(s: Selector, value: Reg): Reg {
  const x = s.v('vmaxps', value, s.constant(0));
  const isHigh = reaches(s, x, 31);
  const low = s.v('vcvttps2dq', s.v('vsubps', x, s.v('vandps', isHigh, s.constant(powerOfTwo(31)))));
  return s.v('vorps', s.v('vorps', low, s.v('vpslld', isHigh, 31)), reaches(s, x, 32));
}

/** From the exponent of the number as a float. Clearing the bit eight below the first keeps it from rounding up. */
const leadingZeros = onVectors((s, x) => {
  const exponent = s.v('vpsrld', uintToFloat(s, s.v('vandnps', s.v('vpsrld', x, 8), x)), 23);
  return s.v('vpminsd', s.v('vpsubd', s.constant(127 + 31), exponent), s.constant(32));
});

function convert(s: Selector, { type, args: [source] }: Value): Reg {
  const [x, from] = [s.vector(source), source.type];
  if (from === 'bool') return s.v('vandps', x, s.constant(type === 'float32' ? powerOfTwo(0) : 1));
  if (type === 'bool') {
    if (from === 'float32') return lanesWhere(s, 'vcmpps', x, s.constant(0), PREDICATE.ne);
    return not(s, lanesWhere(s, 'vpcmpeqd', x, s.constant(0)));
  }
  if (from === 'float32') return type === 'int32' ? floatToInt(s, x) : floatToUint(s, x);
  if (type === 'float32') return from === 'int32' ? s.v('vcvtdq2ps', x) : uintToFloat(s, x);
  return x;
}

const same = onVectors((_, a) => a);

export const VECTOR_RULES: Record<string, Rule | undefined> = {
  argument: (s, value) => s.v('vbroadcastss', argumentAddress(value)),
  read: (s, { immediate }) => s.v('vmovups', s.local(immediate as Register)),

  add: byType(commuting('vaddps'), commuting('vpaddd')),
  sub: byType(binary('vsubps'), binary('vpsubd')),
  mul: byType(commuting('vmulps'), commuting('vpmulld')),
  div: byType(binary('vdivps'), divideLanes),
  rem: divideLanes,
  mulAdd(s, { args }) {
    const a = s.vector(args[0]);
    const b = s.vector(args[1]);
    const c = s.vector(args[2]);
    return a.home ? s.v('fma', b, a, c) : s.v('fma', a, b, c);
  },
  mulHigh,
  neg: byType(
    withBits('vxorps', SIGN_BIT),
    onVectors((s, a) => s.v('vpsubd', s.constant(0), a)),
  ),
  abs: byType(withBits('vandps', ~SIGN_BIT), unary('vpabsd')),
  min: byType(floatMin, commuting('vpminsd'), commuting('vpminud')),
  max: byType(floatMax, commuting('vpmaxsd'), commuting('vpmaxud')),
  atLeast: onVectors((s, x, bound) => s.v('vmaxps', bound, x)),
  atMost: onVectors((s, x, bound) => s.v('vminps', bound, x)),

  sqrt: unary('vsqrtps'),
  round: rounding(0),
  floor: rounding(1),
  ceil: rounding(2),
  trunc: rounding(3),
  rounded: same,

  shl: shift,
  shr: shift,
  leadingZeros,
  and: commuting('vandps'),
  or: commuting('vorps'),
  xor: commuting('vxorps'),
  not: onVectors(not),

  eq: compareLanes,
  ne: compareLanes,
  lt: compareLanes,
  le: compareLanes,
  select: selectLanes,
  convert,
  bitcast: same,
  'cpu.splat': same,
};
