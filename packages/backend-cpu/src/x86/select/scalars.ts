// Operations on words: integers and bools that are the same for all lanes.
import { constantOf, type Register, type Value } from '@isotensor/kernels';
import { ARGUMENTS_ADDRESS } from '../../memory/heap';
import { Address, FRAME, HEAP, Label, RAX, RDX, type Reg, RSP } from '../machine';
import { type Condition, CONDITIONS } from '../opcodes';
import { addressOf, type OpenLoop } from './addresses';
import { testLanes } from './masks';
import { isInVector, type Rule, type Selector } from './selector';

/** For signed and for unsigned operands, and then the same with the operands exchanged. */
const COMPARISONS: Record<string, Condition[] | undefined> = {
  eq: ['e', 'e', 'e', 'e'],
  ne: ['ne', 'ne', 'ne', 'ne'],
  lt: ['l', 'b', 'g', 'a'],
  le: ['le', 'be', 'ge', 'ae'],
};

const BY_CODE = new Map(
  Object.entries(CONDITIONS).map(([name, code]) => [code as number, name as Condition]),
);

export const opposite = (condition: Condition): Condition =>
  BY_CODE.get(CONDITIONS[condition] ^ 1) as Condition;

export function compare(s: Selector, a: Value, b: Value): void {
  const number = constantOf(b);
  if (number === undefined) s.emit('cmp', s.scalar(a), s.scalar(b));
  else s.emit('cmp.imm', s.scalar(a), number);
}

/** Sets the flags from a bool, and gives the condition under which it is true. */
export function test(s: Selector, value: Value): Condition {
  const { 0: a, 1: b } = value.args;
  const conditions = COMPARISONS[value.op];
  if (conditions && !isInVector(value)) {
    const isExchanged = a.op === 'constant';
    compare(s, isExchanged ? b : a, isExchanged ? a : b);
    return conditions[Number(a.type === 'uint32') + 2 * Number(isExchanged)];
  }
  if (value.op === 'cpu.anyLane') testLanes(s, a);
  else s.emit('cmp.imm', s.scalar(value), 0);
  return 'ne';
}

function fromFlags(s: Selector, condition: Condition): Reg {
  s.emit(`set${condition}`, RAX);
  return s.w('movzx', RAX);
}

/** The processor traps on a divisor of 0, and on the least int32 over -1. */
export function divide(s: Selector, { op, type }: Value, a: Reg, b: Reg): Reg {
  const done = new Label();
  s.emit('mov', RAX, a);
  s.emit('mov.imm', RDX, 0);
  // For a divisor of 0 or -1 the product is the quotient that we want, and the remainder is 0.
  s.emit('imul', RAX, RAX, b);
  if (type === 'int32') s.emit('cmp.imm', s.w('add.imm', b, 1), 1);
  else s.emit('cmp.imm', b, 0);
  s.emit('jbe', done);
  s.emit('mov', RAX, a);
  if (type === 'int32') s.emit('cdq');
  s.emit(type === 'int32' ? 'idiv' : 'div', b);
  s.emit('label', done);
  return s.w('mov', op === 'div' ? RAX : RDX);
}

const arithmetic =
  (name: 'add' | 'sub' | 'and' | 'or' | 'xor' | 'imul'): Rule =>
  (s, { args }) => {
    const first = Number(name !== 'sub' && args[0].op === 'constant');
    const a = args[first];
    const b = args[1 - first];
    const number = constantOf(b);
    return number === undefined
      ? s.w(name, s.scalar(a), s.scalar(b))
      : s.w(`${name}.imm`, s.scalar(a), number);
  };

const shift: Rule = (s, { op, type, args: [a, b] }) => {
  const [name, count] = [op === 'shl' ? 'shl' : type === 'int32' ? 'sar' : 'shr', constantOf(b)] as const;
  return count === undefined ? s.w(`${name}x`, s.scalar(a), s.scalar(b)) : s.w(name, s.scalar(a), count & 31);
};

const extreme =
  (signed: Condition, unsigned: Condition): Rule =>
  (s, { type, args }) => {
    const [a, b] = args.map((arg) => s.scalar(arg));
    s.emit('cmp', a, b);
    return s.w(`cmov${type === 'int32' ? signed : unsigned}`, a, b);
  };

const division: Rule = (s, value) => divide(s, value, s.scalar(value.args[0]), s.scalar(value.args[1]));
const comparison: Rule = (s, value) => fromFlags(s, test(s, value));

export const argumentAddress = ({ immediate }: Value): Address =>
  new Address(HEAP, ARGUMENTS_ADDRESS + 4 * (immediate as number));

export const SCALAR_RULES: Record<string, Rule | undefined> = {
  argument: (s, value) => s.fromHome('word', argumentAddress(value)),
  'cpu.parameter': (s, { immediate }) =>
    s.fromHome('word', new Address(RSP, FRAME.parameters + 4 * (immediate as number))),
  'cpu.load': (s, value) => s.w('mov', addressOf(s, value)),
  read: (s, { immediate }) => s.w('mov', s.local(immediate as Register)),
  counter(s, value) {
    const { loop, index } = s.loops.get(value) as OpenLoop;
    return constantOf(loop.start) === 0 ? s.w('mov', index) : s.w('add', index, s.scalar(loop.start));
  },

  add: arithmetic('add'),
  sub: arithmetic('sub'),
  mul: arithmetic('imul'),
  and: arithmetic('and'),
  or: arithmetic('or'),
  xor: arithmetic('xor'),
  div: division,
  rem: division,
  shl: shift,
  shr: shift,
  min: extreme('g', 'a'),
  max: extreme('l', 'b'),
  neg: (s, { args: [a] }) => s.w('neg', s.scalar(a)),
  not: (s, { type, args: [a] }) => s.w('xor.imm', s.scalar(a), type === 'bool' ? 1 : -1),
  leadingZeros: (s, { args: [a] }) => s.w('lzcnt', s.scalar(a)),
  abs(s, { args: [a] }) {
    const x = s.scalar(a);
    const sign = s.w('sar', x, 31);
    return s.w('sub', s.w('xor', x, sign), sign);
  },
  mulHigh(s, { args }) {
    const [a, b] = args.map((arg) => s.scalar(arg));
    s.emit('mov', RAX, a);
    s.emit('mul', b);
    return s.w('mov', RDX);
  },

  eq: comparison,
  ne: comparison,
  lt: comparison,
  le: comparison,
  'cpu.anyLane': comparison,
  select(s, { args: [condition, ...choices] }) {
    const [a, b] = choices.map((choice) => s.scalar(choice));
    return s.w(`cmov${test(s, condition)}`, b, a);
  },
  bitcast: (s, { args: [a] }) => s.scalar(a),
  convert(s, { type, args: [a] }) {
    if (type !== 'bool') return s.scalar(a);
    s.emit('cmp.imm', s.scalar(a), 0);
    return fromFlags(s, 'ne');
  },
};
