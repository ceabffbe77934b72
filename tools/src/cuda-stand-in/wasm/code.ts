// Builders of WebAssembly instructions. Each takes the code of its operands and gives the code of its result.

/** A local variable. Its index may be chosen after the code that uses it has been built. */
export interface Local {
  index: number;
}

export type Code = number | Local | readonly Code[];

export const valueTypes = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c } as const;
export type ValueType = keyof typeof valueTypes;

export type Unary = (a: Code) => Code;
export type Binary = (a: Code, b: Code) => Code;

export function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

function signed(value: number): Code {
  return value >= -64 && value < 64 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

function signedLong(value: bigint): Code {
  if (value >= -64n && value < 64n) return Number(value & 0x7fn);
  return [Number(value & 0x7fn) | 0x80, signedLong(value >> 7n)];
}

/** The builders of opcodes that follow one another, from `first` on. */
function opcodes<const Name extends string>(
  first: number,
  names: readonly Name[],
): Record<Name, (...operands: Code[]) => Code> {
  const builders = names.map((name, offset) => [name, (...operands: Code[]) => [operands, first + offset]]);
  return Object.fromEntries(builders);
}

export const load =
  (opcode: number) =>
  (address: Code, offset = 0): Code => [address, opcode, 0, unsigned(offset)];
export const store =
  (opcode: number) =>
  (address: Code, value: Code, offset = 0): Code => [address, value, opcode, 0, unsigned(offset)];

const integerTests = ['eqz', 'eq', 'ne', 'ltS', 'ltU', 'gtS', 'gtU', 'leS', 'leU', 'geS', 'geU'] as const;
const integerCounts = ['clz', 'ctz', 'popcnt'] as const;
const integerArithmetic = ['add', 'sub', 'mul', 'divS', 'divU', 'remS', 'remU'] as const;
const integerBits = ['and', 'or', 'xor', 'shl', 'shrS', 'shrU'] as const;
const floatTests = ['eq', 'ne', 'lt', 'gt', 'le', 'ge'] as const;
const floatUnary = ['abs', 'neg', 'ceil', 'floor', 'trunc', 'nearest', 'sqrt'] as const;
const floatBinary = ['add', 'sub', 'mul', 'div', 'min', 'max', 'copysign'] as const;

export const i32 = {
  of: (value: number | bigint): Code => [
    0x41,
    signed(typeof value === 'number' ? value | 0 : Number(BigInt.asIntN(32, value))),
  ],
  load: load(0x28),
  store: store(0x36),
  ...opcodes(0x45, integerTests),
  ...opcodes(0x67, [...integerCounts, ...integerArithmetic, ...integerBits]),
  ...opcodes(0xa7, ['wrap']),
  ...opcodes(0xbc, ['bitsOf']),
  saturateS: (a: Code): Code => [a, 0xfc, 0],
  saturateU: (a: Code): Code => [a, 0xfc, 1],
};

export const i64 = {
  of: (value: number | bigint): Code => [0x42, signedLong(BigInt.asIntN(64, BigInt(value)))],
  load: load(0x29),
  store: store(0x37),
  ...opcodes(0x50, integerTests),
  ...opcodes(0x79, [...integerCounts, ...integerArithmetic, ...integerBits]),
  ...opcodes(0xac, ['extendS', 'extendU']),
  ...opcodes(0xbd, ['bitsOf']),
};

const withBits = (bits: number): Code => [
  0x43,
  bits & 255,
  (bits >> 8) & 255,
  (bits >> 16) & 255,
  bits >>> 24,
];

export const f32 = {
  of: (value: number): Code => withBits(new Int32Array(Float32Array.of(value).buffer)[0]),
  withBits,
  load: load(0x2a),
  store: store(0x38),
  ...opcodes(0x5b, floatTests),
  ...opcodes(0x8b, [...floatUnary, ...floatBinary]),
  ...opcodes(0xb2, ['fromS32', 'fromU32', 'fromS64', 'fromU64', 'demote']),
  ...opcodes(0xbe, ['fromBits']),
};

export const f64 = {
  of: (value: number): Code => [0x44, ...new Uint8Array(Float64Array.of(value).buffer)],
  ...opcodes(0x61, floatTests),
  ...opcodes(0x99, [...floatUnary, ...floatBinary]),
  ...opcodes(0xbb, ['promote']),
  ...opcodes(0xbf, ['fromBits']),
};

const NO_RESULT = 0x40;
export const END = 0x0b;
export const BLOCK: Code = [0x02, NO_RESULT];

export const get = (local: Local): Code => [0x20, local];
export const set = (local: Local, value: Code): Code => [value, 0x21, local];
export const call = (index: number, ...operands: Code[]): Code => [operands, 0x10, unsigned(index)];
export const leave = (...results: Code[]): Code => [results, 0x0f];
export const loop = (...body: Code[]): Code => [0x03, NO_RESULT, body, END];
export const when = (condition: Code, ...body: Code[]): Code => [condition, 0x04, NO_RESULT, body, END];
export const branch = (depth: number): Code => [0x0c, unsigned(depth)];
export const branchIf = (condition: Code, depth: number): Code => [condition, 0x0d, unsigned(depth)];

/** Works out both values, then keeps one. */
export const select = (condition: Code, yes: Code, no: Code): Code => [yes, no, condition, 0x1b];

/** Leaves as many of the `count` enclosing blocks as `depth` says, and one more. */
export function branchOut(depth: Code, count: number): Code {
  return [depth, 0x0e, unsigned(count - 1), Array.from({ length: count }, (_, each) => unsigned(each))];
}
