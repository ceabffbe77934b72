import type { Value } from '@isotensor/kernels';
import { ON_FLOATS } from './floats';
import { type Rule, TYPES } from './rule';

const infix =
  (operator: string): Rule =>
  (operands) =>
    operands.join(` ${operator} `);

const call =
  (builtin: string): Rule =>
  (operands) =>
    `${builtin}(${operands})`;

/** WGSL's integers already wrap, take a shift's count modulo 32, and give 0 as the remainder by zero. */
const OPERATIONS: Record<string, Rule | undefined> = {
  add: infix('+'),
  sub: infix('-'),
  mul: infix('*'),
  div: ([a, b]) => `select(${a} / ${b}, 0, ${b} == 0)`,
  rem: infix('%'),
  mulHigh([a, b], _, name) {
    const [a0, a1, b0, b1] = [a, b].flatMap((x) => [name(`${x} & 0xffff`), name(`${x} >> 16`)]);
    const lower = name(`${a1} * ${b0} + ((${a0} * ${b0}) >> 16)`);
    return `${a1} * ${b1} + (${lower} >> 16) + ((${a0} * ${b1} + (${lower} & 0xffff)) >> 16)`;
  },
  neg: ([a]) => `0 - ${a}`,
  abs: call('abs'),
  min: call('min'),
  max: call('max'),

  shl: ([a, b]) => `${a} << u32(${b})`,
  shr: ([a, b]) => `${a} >> u32(${b})`,
  leadingZeros: call('countLeadingZeros'),
  and: infix('&'),
  or: infix('|'),
  xor: ([a, b], { type }) => `${a} ${type === 'bool' ? '!=' : '^'} ${b}`,
  not: ([a], { type }) => `${type === 'bool' ? '!' : '~'}${a}`,

  eq: infix('=='),
  ne: infix('!='),
  lt: infix('<'),
  le: infix('<='),
  select: ([condition, a, b]) => `select(${b}, ${a}, ${condition})`,
  bitcast: ([a], { type }) => `bitcast<${TYPES[type]}>(${a})`,
  convert: ([a], { type }) => `${TYPES[type]}(${a})`,

  argument: (_, { immediate }) => `args.a${immediate}`,
  'gpu.thread': () => 'i32(thread)',
  'gpu.group': () => 'i32(group.x) + args.firstGroup',
  'gpu.quad': call('vec4'),
  'gpu.lane': ([quad], { immediate }) => `${quad}[${immediate}]`,
};

/** The rule of an operation whose result depends on its operands alone. */
export const ruleOf = ({ op, args }: Value): Rule | undefined =>
  (args[0]?.type === 'float32' && ON_FLOATS[op]) || OPERATIONS[op];
