// The WebAssembly instructions that the encoder uses, under the specification's names.
import { type Bytes, bytesOf, signed, unsigned } from './binary';

const simd = (code: number): Bytes => [0xfd, unsigned(code)];

function inSimd<K extends string>(codes: Record<K, number>): Record<K, Bytes> {
  return Object.fromEntries(
    Object.entries<number>(codes).map(([name, code]) => [name, simd(code)]),
  ) as Record<K, Bytes>;
}

export const control = {
  loop: [0x03, 0x40],
  if: [0x04, 0x40],
  else: 0x05,
  end: 0x0b,
  br_if: 0x0d,
  select: 0x1b,
};

export const get = (local: number): Bytes => [0x20, unsigned(local)];
export const set = (local: number): Bytes => [0x21, unsigned(local)];
/** The module has one global, an int32. */
export const setGlobal: Bytes = [0x24, 0];
export const tee = (local: number): Bytes => [0x22, unsigned(local)];

/** What follows a load or a store: an alignment of four bytes, and a constant offset. */
export const memarg = (offset: number): Bytes => [2, unsigned(offset)];

// prettier-ignore
export const i32 = {
  const: (value: number): Bytes => [0x41, signed(value | 0)],
  load: 0x28, store: 0x36, eqz: 0x45, eq: 0x46, ne: 0x47, lt_s: 0x48, lt_u: 0x49, gt_s: 0x4a, gt_u: 0x4b,
  le_s: 0x4c, le_u: 0x4d, clz: 0x67, add: 0x6a, sub: 0x6b, mul: 0x6c, div_s: 0x6d, div_u: 0x6e, rem_s: 0x6f,
  rem_u: 0x70, and: 0x71, or: 0x72, xor: 0x73, shl: 0x74, shr_s: 0x75, shr_u: 0x76, wrap_i64: 0xa7,
  reinterpret_f32: 0xbc, trunc_sat_f32_s: [0xfc, 0], trunc_sat_f32_u: [0xfc, 1],
};

export const i64 = { const32: [0x42, 32], mul: 0x7e, shr_u: 0x88, extend_i32_u: 0xad };

// prettier-ignore
export const f32 = {
  const: (value: number): Bytes => [0x43, bytesOf(Float32Array.of(value))],
  load: 0x2a, store: 0x38, eq: 0x5b, ne: 0x5c, lt: 0x5d, le: 0x5f, abs: 0x8b, neg: 0x8c, ceil: 0x8d,
  floor: 0x8e, trunc: 0x8f, nearest: 0x90, sqrt: 0x91, add: 0x92, sub: 0x93, mul: 0x94, div: 0x95, min: 0x96,
  max: 0x97, convert_i32_s: 0xb2, convert_i32_u: 0xb3, reinterpret_i32: 0xbe,
};

// prettier-ignore
export const v128 = {
  const: (lanes: Float32Array | Int32Array): Bytes => [simd(12), bytesOf(lanes)],
  /** Picks 32-bit lanes. */
  shuffle: (picks: readonly number[]): Bytes => [simd(13), picks.map((i) => [4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3])],
  ...inSimd({
    load: 0, load32_splat: 9, store: 11, not: 77, and: 78, or: 80, xor: 81, bitselect: 82, any_true: 83,
    load32_lane: 86, store32_lane: 90, load32_zero: 92,
  }),
};

// prettier-ignore
export const i32x4 = inSimd({
  splat: 17, extract_lane: 27, replace_lane: 28, eq: 55, ne: 56, lt_s: 57, lt_u: 58, le_s: 61, le_u: 62,
  abs: 160, neg: 161, shl: 171, shr_s: 172, shr_u: 173, add: 174, sub: 177, mul: 181, min_s: 182, min_u: 183,
  max_s: 184, max_u: 185, trunc_sat_f32x4_s: 248, trunc_sat_f32x4_u: 249,
});

export const i64x2 = inSimd({ extmul_low_i32x4_u: 222, extmul_high_i32x4_u: 223 });

// prettier-ignore
export const f32x4 = inSimd({
  splat: 19, extract_lane: 31, eq: 65, ne: 66, lt: 67, le: 69, ceil: 103, floor: 104, trunc: 105, nearest: 106,
  abs: 224, neg: 225, sqrt: 227, add: 228, sub: 229, mul: 230, div: 231, min: 232, max: 233, pmin: 234,
  pmax: 235, convert_i32x4_s: 250, convert_i32x4_u: 251, relaxed_madd: 261,
});
