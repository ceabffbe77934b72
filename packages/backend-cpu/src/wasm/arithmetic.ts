// The operations of the kernel language as WebAssembly. A scalar bool is 0 or 1; a lane's is 0 or all ones.
import type { Operation, ScalarType } from '@isotensor/kernels';
import type { Bytes } from './binary';
import { control, f32, f32x4, i32, i32x4, i64, i64x2, v128 } from './opcodes';

/** What follows the operands; or a function from the code that pushes each operand to all the code. */
export type Rule = Bytes | ((a: Bytes, b: Bytes, c: Bytes) => Bytes);

/** By the type of the last operand, and then by the operation. A conversion goes by the type of its result. */
export type Rules = Record<ScalarType, Partial<Record<Operation | ScalarType, Rule>>>;

const [ZERO, ONE] = [i32.const(0), i32.const(1)];
const ZEROS = v128.const(new Int32Array(4));
const choose = (condition: Bytes, a: Bytes, b: Bytes): Bytes => [a, b, condition, control.select];
/** WebAssembly traps on a division by zero. */
const nonZero = (divisor: Bytes): Bytes => [divisor, divisor, i32.eqz, i32.or];

const scalarBits = { and: i32.and, or: i32.or, xor: i32.xor, select: choose };

const scalarInteger = {
  ...scalarBits,
  add: i32.add,
  sub: i32.sub,
  mul: i32.mul,
  neg: (a: Bytes): Bytes => [ZERO, a, i32.sub],
  not: [i32.const(-1), i32.xor],
  shl: i32.shl,
  leadingZeros: i32.clz,
  eq: i32.eq,
  ne: i32.ne,
  int32: [],
  uint32: [],
  bool: [ZERO, i32.ne],
};

export const SCALAR_RULES: Rules = {
  float32: {
    add: f32.add,
    sub: f32.sub,
    mul: f32.mul,
    div: f32.div,
    mulAdd: (a, b, c) => [a, b, f32.mul, c, f32.add],
    neg: f32.neg,
    abs: f32.abs,
    min: f32.min,
    max: f32.max,
    atLeast: (a, b) => choose([a, b, f32.lt], b, a),
    atMost: (a, b) => choose([b, a, f32.lt], b, a),
    sqrt: f32.sqrt,
    floor: f32.floor,
    ceil: f32.ceil,
    trunc: f32.trunc,
    round: f32.nearest,
    rounded: [],
    eq: f32.eq,
    ne: f32.ne,
    lt: f32.lt,
    le: f32.le,
    select: choose,
    bitcast: i32.reinterpret_f32,
    int32: i32.trunc_sat_f32_s,
    uint32: i32.trunc_sat_f32_u,
    bool: [f32.const(0), f32.ne],
  },
  int32: {
    ...scalarInteger,
    // Dividing the least int32 by -1 traps too. For -1, as for 0, the product is the quotient that we want.
    div(a, b) {
      const special = [b, ONE, i32.add, ONE, i32.le_u];
      return choose(special, [a, b, i32.mul], [a, choose(special, ONE, b), i32.div_s]);
    },
    rem: (a, b) => [a, nonZero(b), i32.rem_s],
    abs: (a) => choose([a, ZERO, i32.lt_s], [ZERO, a, i32.sub], a),
    min: (a, b) => choose([a, b, i32.lt_s], a, b),
    max: (a, b) => choose([a, b, i32.gt_s], a, b),
    shr: i32.shr_s,
    lt: i32.lt_s,
    le: i32.le_s,
    bitcast: f32.reinterpret_i32,
    float32: f32.convert_i32_s,
  },
  uint32: {
    ...scalarInteger,
    div: (a, b) => choose(b, [a, nonZero(b), i32.div_u], ZERO),
    rem: (a, b) => [a, nonZero(b), i32.rem_u],
    mulHigh: (a, b) => [
      a,
      i64.extend_i32_u,
      b,
      i64.extend_i32_u,
      i64.mul,
      i64.const32,
      i64.shr_u,
      i32.wrap_i64,
    ],
    min: (a, b) => choose([a, b, i32.lt_u], a, b),
    max: (a, b) => choose([a, b, i32.gt_u], a, b),
    shr: i32.shr_u,
    lt: i32.lt_u,
    le: i32.le_u,
    bitcast: f32.reinterpret_i32,
    float32: f32.convert_i32_u,
  },
  bool: { ...scalarBits, not: i32.eqz, int32: [], uint32: [], float32: f32.convert_i32_s },
};

const blend = (mask: Bytes, a: Bytes, b: Bytes): Bytes => [a, b, mask, v128.bitselect];
const vectorBits = { and: v128.and, or: v128.or, xor: v128.xor, not: v128.not, select: blend };

const vectorInteger = {
  ...vectorBits,
  add: i32x4.add,
  sub: i32x4.sub,
  mul: i32x4.mul,
  neg: i32x4.neg,
  shl: i32x4.shl,
  eq: i32x4.eq,
  ne: i32x4.ne,
  bitcast: [],
  int32: [],
  uint32: [],
  bool: [ZEROS, i32x4.ne],
};

/** What has no rule here runs lane by lane. Shifts take a scalar count. */
export const VECTOR_RULES: Rules = {
  float32: {
    add: f32x4.add,
    sub: f32x4.sub,
    mul: f32x4.mul,
    div: f32x4.div,
    mulAdd: (a, b, c) => [c, a, b, f32x4.mul, f32x4.add],
    neg: f32x4.neg,
    abs: f32x4.abs,
    min: f32x4.min,
    max: f32x4.max,
    atLeast: f32x4.pmax,
    atMost: f32x4.pmin,
    sqrt: f32x4.sqrt,
    floor: f32x4.floor,
    ceil: f32x4.ceil,
    trunc: f32x4.trunc,
    round: f32x4.nearest,
    rounded: [],
    eq: f32x4.eq,
    ne: f32x4.ne,
    lt: f32x4.lt,
    le: f32x4.le,
    select: blend,
    bitcast: [],
    int32: i32x4.trunc_sat_f32x4_s,
    uint32: i32x4.trunc_sat_f32x4_u,
    bool: [ZEROS, f32x4.ne],
  },
  int32: {
    ...vectorInteger,
    abs: i32x4.abs,
    min: i32x4.min_s,
    max: i32x4.max_s,
    shr: i32x4.shr_s,
    lt: i32x4.lt_s,
    le: i32x4.le_s,
    float32: f32x4.convert_i32x4_s,
  },
  uint32: {
    ...vectorInteger,
    mulHigh: (a, b) => [
      a,
      b,
      i64x2.extmul_low_i32x4_u,
      a,
      b,
      i64x2.extmul_high_i32x4_u,
      v128.shuffle([1, 3, 5, 7]),
    ],
    min: i32x4.min_u,
    max: i32x4.max_u,
    shr: i32x4.shr_u,
    lt: i32x4.lt_u,
    le: i32x4.le_u,
    float32: f32x4.convert_i32x4_u,
  },
  bool: { ...vectorBits, int32: i32x4.neg, uint32: i32x4.neg, float32: [i32x4.neg, f32x4.convert_i32x4_s] },
};

export function applyRule(rule: Rule, operands: readonly Bytes[]): Bytes {
  return typeof rule === 'function' ? rule(operands[0], operands[1], operands[2]) : [operands, rule];
}
