// The operations that WGSL's own would get wrong. A shader compiler may assume that no float is NaN, infinite or
// a signed zero, and may flush subnormals, so all that decides on a float looks at its bits.

const rounding = (name: string): string => `(a: f32) -> f32 {
  let whole = bitcast<f32>(bitcast<u32>(${name}(a)) | (bitcast<u32>(a) & 0x80000000));
  return select(whole, a, magnitude(a) >= 0x4b000000);
}`;

const comparison = (operator: string): string => `(a: f32, b: f32) -> bool {
  return (rank(a) ${operator} rank(b)) & (max(magnitude(a), magnitude(b)) <= 0x7f800000);
}`;

/** With a tie, the bits are joined, which puts -0 below 0. */
const extreme = (operator: string, join: string): string => `(a: f32, b: f32) -> f32 {
  let x = bitcast<i32>(a);
  let y = bitcast<i32>(b);
  let best = select(select(y, x, rank(a) ${operator} rank(b)), x ${join} y, rank(a) == rank(b));
  return bitcast<f32>(select(best, max(magnitude(a), magnitude(b)), max(magnitude(a), magnitude(b)) > 0x7f800000));
}`;

/** By name, what follows it in a declaration. A function comes before those that it calls. */
const FUNCTIONS: Record<string, string> = {
  floatEq: comparison('=='),
  floatLt: comparison('<'),
  floatLe: comparison('<='),
  floatMin: extreme('<', '|'),
  floatMax: extreme('>', '&'),
  floatFloor: rounding('floor'),
  floatCeil: rounding('ceil'),
  floatTrunc: rounding('trunc'),
  floatRound: rounding('round'),
  // A GPU multiplies by the reciprocal, which is subnormal for a divisor above 2^126.
  floatDiv: `(a: f32, b: f32) -> f32 {
  let isHuge = u32(magnitude(b) - 0x7e800000) < 0x1000000;
  return a / bitcast<f32>(bitcast<i32>(b) - select(0, 0x1000000, isHuge)) * select(1f, 0.25, isHuge);
}`,
  floatSqrt: `(a: f32) -> f32 {
  let bits = bitcast<u32>(a);
  let root = select(bitcast<u32>(sqrt(a)), 0x7fc00000, bits > 0x7f800000);
  return bitcast<f32>(select(root, bits, (magnitude(a) == 0) | (bits == 0x7f800000)));
}`,
  // WGSL saturates at the last float that fits, and leaves NaN open.
  floatToInt: `(a: f32) -> i32 {
  let limit = select((bitcast<i32>(a) >> 31) ^ 0x7fffffff, 0, magnitude(a) > 0x7f800000);
  return select(i32(a), limit, magnitude(a) >= 0x4f000000);
}`,
  floatToUint: `(a: f32) -> u32 {
  let bits = bitcast<u32>(a);
  return select(u32(a), select(0xffffffffu, 0, bits > 0x7f800000), bits >= 0x4f800000);
}`,
  mulHigh: `(a: u32, b: u32) -> u32 {
  let lower = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
  let upper = (a & 0xffff) * (b >> 16) + (lower & 0xffff);
  return (a >> 16) * (b >> 16) + (lower >> 16) + (upper >> 16);
}`,
  // An integer that is ordered as the floats are, and is 0 for both zeros.
  rank: `(a: f32) -> i32 {
  return select(magnitude(a), -magnitude(a), bitcast<i32>(a) < 0);
}`,
  magnitude: `(a: f32) -> i32 {
  return bitcast<i32>(a) & 0x7fffffff;
}`,
};

/** The code, followed by the functions that it needs. */
export function withFunctions(code: string): string {
  for (const [name, rest] of Object.entries(FUNCTIONS)) {
    if (code.includes(`${name}(`)) code += `\nfn ${name}${rest}`;
  }
  return code;
}
