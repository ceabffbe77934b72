// Each operation as GLSL. Every number is held as a uint of its bits, and is a float or an int only while an
// instruction needs it so: F makes floats of bits, and U bits of floats. So integers wrap on every driver, what
// is only moved keeps all its bits, and kernels that move data are one shader for all dtypes.
import type { Operation, ScalarType, Value } from '@isotensor/kernels';
import type { TexelInstruction } from '../texels/source';
import type { Addressing } from './addressing';
import { extreme, isBelow, isEqual, isNaN, magnitude } from './comparisons';

/** From the code of the operands to that of the result. */
export type Rule = (operands: string[], value: Value, dialect: Dialect) => string;

export interface Dialect {
  readonly addressing: Addressing;
  /** Whether the device's own division is correctly rounded. */
  readonly dividesExactly: boolean;
  /** Whether the device may end a loop before its time. */
  readonly cutsLoops: boolean;
}

/** By the type of the first operand. */
type Rules = Partial<Record<ScalarType, Rule>> & { readonly otherwise: Rule };

const byType =
  (rules: Rules): Rule =>
  (operands, value, dialect) =>
    (rules[value.args[0].type] ?? rules.otherwise)(operands, value, dialect);

/** No compiler knows that the uniform `zero` is 0, so none can see through this. */
export const opaque = (a: string): string => `(${a} ^ zero)`;

/**
 * A compiler that finds a value on both sides would take `x - x` for 0, `x / x` for 1 and `x * y + x` for
 * `x * (y + 1)`. So the last operand is hidden, unless it is a constant or a running sum.
 */
function lastOf(operands: string[], { args }: Value): string {
  const [code, { op }] = [operands[args.length - 1], args[args.length - 1]];
  const isRunningSum = args.length === 3 && (op === 'read' || op === 'mulAdd');
  return isRunningSum || (op === 'constant' && args[0].op !== 'constant') ? code : opaque(code);
}

const arithmetic = (sign: string): Rule =>
  byType({
    float32: ([a, b], value) => `U(F(${a}) ${sign} F(${sign === '*' ? b : lastOf([a, b], value)}))`,
    otherwise: ([a, b]) => `${a} ${sign} ${b}`,
  });

const logical = (macro: string, onBits: string): Rule =>
  byType({ bool: ([a, b]) => `${macro}(${a}, ${b})`, otherwise: ([a, b]) => `${a} ${onBits} ${b}` });

const minOrMax = (kind: 'min' | 'max'): Rule =>
  byType({
    float32: ([a, b]) => extreme(kind, a, b),
    int32: ([a, b]) => `uint(${kind}(int(${a}), int(${b})))`,
    otherwise: ([a, b]) => `${kind}(${a}, ${b})`,
  });

const order = (sign: '<' | '<='): Rule =>
  byType({
    float32: ([a, b], { args }) => isBelow(a, b, args, sign === '<='),
    int32: ([a, b]) => `int(${a}) ${sign} int(${b})`,
    otherwise: ([a, b]) => `${a} ${sign} ${b}`,
  });

/** From 2²³ on a float is whole, or else not finite. A result of zero has the sign of the operand. */
const whole =
  (rounding: string): Rule =>
  ([a]) =>
    `IF(${magnitude(a)} < 0x4b000000u, U(${rounding}(F(${a}))) | (${a} & 0x80000000u), ${a})`;

const shiftCount = (count: string): string =>
  /^\d/.test(count) ? `${parseInt(count) & 31}u` : `(${count} & 31u)`;

const same: Rule = ([a]) => a;
const isNonZero: Rule = ([a]) => `${a} != 0u`;

const CONVERSIONS: Record<ScalarType, Rule> = {
  bool: byType({ float32: ([a]) => `${magnitude(a)} != 0u`, otherwise: isNonZero }),
  float32: byType({
    bool: ([a]) => `IF(${a}, 0x3f800000u, 0u)`,
    int32: ([a]) => `U(float(int(${a})))`,
    // Some drivers round twice. Halved, with its last bit kept, it fits an int and rounds the same way.
    otherwise: ([a]) =>
      `IF(int(${a}) < 0, U(2.0 * float(int((${a} >> 1) | (${a} & 1u)))), U(float(int(${a}))))`,
  }),
  int32: byType({
    bool: ([a]) => `uint(${a})`,
    float32: ([a]) =>
      `IF(${magnitude(a)} < 0x4f000000u, uint(int(F(${a}))), IF(${isNaN(a)}, 0u, 0x7fffffffu + (${a} >> 31)))`,
    otherwise: same,
  }),
  uint32: byType({
    bool: ([a]) => `uint(${a})`,
    float32: ([a]) => `IF(${a} < 0x4f800000u, uint(F(${a})), IF(${a} <= 0x7f800000u, 0xffffffffu, 0u))`,
    otherwise: same,
  }),
};

type Leaf = 'constant' | 'argument' | 'coordinate' | 'counter' | 'load' | 'read';

/** The rules for one lane. */
export const OPERATIONS: Record<Exclude<Operation, Leaf>, Rule> = {
  add: arithmetic('+'),
  sub: arithmetic('-'),
  mul: arithmetic('*'),
  mulAdd: ([a, b, c], value) => `U(F(${a}) * F(${b}) + F(${lastOf([a, b, c], value)}))`,
  div: byType({
    float32: (operands, value, dialect) =>
      dialect.dividesExactly ? arithmetic('/')(operands, value, dialect) : `exactQuotient(${operands})`,
    int32: ([a, b]) => `signedQuotient(${a}, ${b})`,
    otherwise: ([a, b]) => `IF(${b} == 0u, 0u, ${a} / max(${b}, 1u))`,
  }),
  rem: byType({
    int32: ([a, b]) => `IF(${b} == 0u, 0u, ${a} - signedQuotient(${a}, ${b}) * ${b})`,
    otherwise: ([a, b]) => `${a} % max(${b}, 1u)`,
  }),
  mulHigh: ([a, b]) => `mulHigh(${a}, ${b})`,
  neg: byType({ float32: ([a]) => `${a} ^ 0x80000000u`, otherwise: ([a]) => `0u - ${a}` }),
  abs: byType({ float32: ([a]) => magnitude(a), otherwise: ([a]) => `IF(int(${a}) < 0, 0u - ${a}, ${a})` }),
  min: minOrMax('min'),
  max: minOrMax('max'),
  atLeast: ([a, b], { args }) => `IF(${isBelow(a, b, args)}, ${b}, ${a})`,
  atMost: ([a, b], { args }) => `IF(${isBelow(b, a, args.toReversed())}, ${b}, ${a})`,

  // A device may take the root as x / sqrt(x), which fails for zero and infinity.
  sqrt: ([a]) =>
    `IF(${a} - 0x800000u < 0x7f000000u, U(sqrt(F(${a}))), ` +
    `IF(${magnitude(a)} < 0x800000u, ${a} & 0x80000000u, IF(int(${a}) < 0, 0x7fc00000u, ${a})))`,
  floor: whole('floor'),
  ceil: whole('ceil'),
  trunc: whole('trunc'),
  round: whole('roundEven'),
  rounded: ([a]) => opaque(a),

  shl: ([a, b]) => `${a} << ${shiftCount(b)}`,
  shr: byType({
    int32: ([a, b]) => `uint(int(${a}) >> ${shiftCount(b)})`,
    otherwise: ([a, b]) => `${a} >> ${shiftCount(b)}`,
  }),
  leadingZeros: ([a]) => `leadingZeros(${a})`,
  and: logical('AND', '&'),
  or: logical('OR', '|'),
  xor: byType({ bool: ([a, b]) => `${a} != ${b}`, otherwise: ([a, b]) => `${a} ^ ${b}` }),
  not: byType({ bool: ([a]) => `!${a}`, otherwise: ([a]) => `~${a}` }),

  eq: byType({ float32: ([a, b], { args }) => isEqual(a, b, args), otherwise: ([a, b]) => `${a} == ${b}` }),
  ne: byType({
    float32: ([a, b], { args }) => `!${isEqual(a, b, args)}`,
    otherwise: ([a, b]) => `${a} != ${b}`,
  }),
  lt: order('<'),
  le: order('<='),
  select: ([condition, a, b], { type }) =>
    type === 'bool' ? `bool(IF(${condition}, uint(${a}), uint(${b})))` : `IF(${condition}, ${a}, ${b})`,
  convert: (operands, value, dialect) => CONVERSIONS[value.type](operands, value, dialect),
  bitcast: same,
};

/** Those whose rule, for numbers, serves four lanes as it does one. */
export const WHOLE_TEXEL: ReadonlySet<string> = new Set<Operation>([
  ...(['add', 'sub', 'mul', 'mulAdd', 'neg', 'rounded'] as const),
  ...(['and', 'or', 'xor', 'not', 'bitcast'] as const),
]);

const fetch: Rule = ([index, layer], { immediate }, { addressing }) =>
  addressing.read(immediate as number, index, layer);

export const INSTRUCTIONS: Record<TexelInstruction, Rule> = {
  'webgl.fragment': () => 'fragment',
  'webgl.quotient': ([index, size]) => `indexQuotient(int(${index}), int(${size}))`,
  'webgl.fetch': fetch,
  'webgl.fetchLayer': fetch,
  'webgl.fetchFloats': ([x, y], { immediate }) => `U(texelFetch(buffer${immediate}, ivec2(${x}, ${y}), 0))`,
  'webgl.lane': ([texel], { immediate }) => `${texel}.${'xyzw'[immediate as number]}`,
  'webgl.pick': ([texel, lane]) => `${texel}[${lane}]`,
  'webgl.pack': (lanes, { type }) => `${type === 'bool' ? 'bvec4' : 'uvec4'}(${lanes.join(', ')})`,
  'webgl.ramp': ([first]) => `${first} + uvec4(0u, 1u, 2u, 3u)`,
  'webgl.any': ([lanes]) => `any(${lanes})`,
};

export const SAMPLERS: Partial<Record<string, string>> = {
  'webgl.fetch': 'usampler2D',
  'webgl.fetchLayer': 'usampler2DArray',
  'webgl.fetchFloats': 'sampler2D',
} satisfies Partial<Record<TexelInstruction, string>>;
