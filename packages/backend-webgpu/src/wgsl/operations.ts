import type { Operation, ScalarType, Value } from '@isotensor/kernels';

export const TYPES: Record<ScalarType, string> = {
  float32: 'f32',
  int32: 'i32',
  uint32: 'u32',
  bool: 'bool',
};

/** From the names of an operation's operands, and the value itself, to its code. */
export type Rule = (operands: string[], value: Value) => string;

/** A float that the compiler knows nothing about, since `zero` is an argument. */
export const opaque = (bits: string): string => `bitcast<f32>(${bits} ^ zero)`;

const bitsOf = (float: string): string => `bitcast<u32>(${float})`;
const fence = (float: string): string => opaque(bitsOf(float));

const infix =
  (operator: string): Rule =>
  (operands) =>
    operands.join(` ${operator} `);

const call =
  (name: string): Rule =>
  (operands) =>
    `${name}(${operands.join(', ')})`;

/** Chooses a rule by the type of the first operand. */
const byType =
  (rules: Partial<Record<ScalarType, Rule>>, otherwise: Rule): Rule =>
  (operands, value) =>
    (rules[value.args[0].type] ?? otherwise)(operands, value);

/** A compiler would make 0 of `x - x` and 1 of `x / x`. */
const unlike = (a: string, b: string): string => (a === b ? fence(b) : b);

const FROM_FLOAT: Partial<Record<ScalarType, Rule>> = {
  int32: call('floatToInt'),
  uint32: call('floatToUint'),
  bool: ([a]) => `magnitude(${a}) != 0`,
};

type Leaf = 'constant' | 'argument' | 'coordinate' | 'counter' | 'load' | 'read';

/** WGSL's integers already wrap, take a shift's count modulo 32, and give 0 as the remainder by zero. */
export const OPERATIONS: Record<Exclude<Operation, Leaf>, Rule> = {
  add: infix('+'),
  sub: byType({ float32: ([a, b]) => `${a} - ${unlike(a, b)}` }, infix('-')),
  mul: infix('*'),
  div: byType(
    { float32: ([a, b]) => `floatDiv(${a}, ${unlike(a, b)})` },
    ([a, b]) => `select(${a} / ${b}, 0, ${b} == 0)`,
  ),
  rem: infix('%'),
  mulAdd: call('fma'),
  mulHigh: call('mulHigh'),
  neg: byType({ float32: ([a]) => `bitcast<f32>(${bitsOf(a)} ^ 0x80000000)` }, ([a]) => `0 - ${a}`),
  abs: byType({ float32: ([a]) => `bitcast<f32>(magnitude(${a}))` }, call('abs')),
  min: byType({ float32: call('floatMin') }, call('min')),
  max: byType({ float32: call('floatMax') }, call('max')),
  atLeast: ([a, b]) => `select(${a}, ${b}, floatLt(${a}, ${b}))`,
  atMost: ([a, b]) => `select(${a}, ${b}, floatLt(${b}, ${a}))`,

  sqrt: call('floatSqrt'),
  floor: call('floatFloor'),
  ceil: call('floatCeil'),
  trunc: call('floatTrunc'),
  round: call('floatRound'),
  rounded: ([a]) => fence(a),

  shl: ([a, b]) => `${a} << u32(${b})`,
  shr: ([a, b]) => `${a} >> u32(${b})`,
  leadingZeros: call('countLeadingZeros'),
  and: infix('&'),
  or: infix('|'),
  xor: byType({ bool: infix('!=') }, infix('^')),
  not: byType({ bool: ([a]) => `!${a}` }, ([a]) => `~${a}`),

  eq: byType({ float32: call('floatEq') }, infix('==')),
  ne: byType({ float32: call('!floatEq') }, infix('!=')),
  lt: byType({ float32: call('floatLt') }, infix('<')),
  le: byType({ float32: call('floatLe') }, infix('<=')),
  select: ([condition, a, b]) => `select(${b}, ${a}, ${condition})`,
  bitcast: ([a], { type }) => `bitcast<${TYPES[type]}>(${a})`,
  convert: byType(
    { float32: (operands, value) => (FROM_FLOAT[value.type] as Rule)(operands, value) },
    ([a], { type }) => `${TYPES[type]}(${a})`,
  ),
};
