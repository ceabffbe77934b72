// The operations on floats that WGSL's own would get wrong. A shader compiler may assume that no float is NaN,
// infinite or a signed zero, and may flush subnormals, so all that decides on a float looks at its bits.
// They are written out in place, since inlining functions takes a driver time that grows with their square.
import type { Let, Rule } from './rule';

const INFINITY = '0x7f800000';

/** A float that the compiler knows nothing about, since `zero` is an argument. */
export const opaque = (bits: string): string => `bitcast<f32>(${bits} ^ zero)`;

const bits = (a: string, name: Let): string => name(`bitcast<i32>(${a})`);
const magnitude = (a: string, name: Let): string => name(`${bits(a, name)} & 0x7fffffff`);

/** An integer that is ordered as the floats are, and is 0 for both zeros. */
function rank(a: string, name: Let): string {
  const size = magnitude(a, name);
  return name(`select(${size}, -${size}, ${bits(a, name)} < 0)`);
}

/** Above `INFINITY` if either is NaN, and then a NaN itself. */
const larger = (a: string, b: string, name: Let): string =>
  name(`max(${magnitude(a, name)}, ${magnitude(b, name)})`);

const compare = (a: string, operator: string, b: string, name: Let): string =>
  `(${rank(a, name)} ${operator} ${rank(b, name)}) & (${larger(a, b, name)} <= ${INFINITY})`;

/** In a tie the bits are joined, which puts -0 below 0. */
const extreme =
  (operator: string, join: string): Rule =>
  ([a, b], _, name) => {
    const [x, y, i, j] = [bits(a, name), bits(b, name), rank(a, name), rank(b, name)];
    const best = `select(select(${y}, ${x}, ${i} ${operator} ${j}), ${x} ${join} ${y}, ${i} == ${j})`;
    return `bitcast<f32>(select(${best}, ${larger(a, b, name)}, ${larger(a, b, name)} > ${INFINITY}))`;
  };

/** The sign stays, and so does all from 2^23 up. */
const rounding =
  (builtin: string): Rule =>
  ([a], _, name) => {
    const whole = `bitcast<i32>(${builtin}(${a})) | (${bits(a, name)} ^ ${magnitude(a, name)})`;
    return `bitcast<f32>(select(${whole}, ${bits(a, name)}, ${magnitude(a, name)} >= 0x4b000000))`;
  };

/** A compiler would make 0 of `x - x`, and 1 of `x / x`. */
const unlike = (a: string, b: string, name: Let): string => (a === b ? name(opaque(bits(b, name))) : b);

export const ON_FLOATS: Record<string, Rule | undefined> = {
  sub: ([a, b], _, name) => `${a} - ${unlike(a, b, name)}`,
  // A GPU multiplies by the reciprocal, which is subnormal for a divisor above 2^126.
  div([a, b], _, name) {
    const isHuge = name(`u32(${magnitude(b, name)} - 0x7e800000) < 0x1000000`);
    const divisor = `bitcast<f32>(${bits(unlike(a, b, name), name)} - select(0, 0x1000000, ${isHuge}))`;
    return `${a} / ${divisor} * select(1f, 0.25, ${isHuge})`;
  },
  mulAdd: (operands) => `fma(${operands})`,
  neg: ([a], _, name) => `bitcast<f32>(${bits(a, name)} ^ -0x80000000)`,
  abs: ([a], _, name) => `bitcast<f32>(${magnitude(a, name)})`,
  min: extreme('<', '|'),
  max: extreme('>', '&'),
  atLeast: ([a, b], _, name) => `select(${a}, ${b}, ${compare(a, '<', b, name)})`,
  atMost: ([a, b], _, name) => `select(${a}, ${b}, ${compare(b, '<', a, name)})`,

  sqrt([a], _, name) {
    const root = `select(bitcast<i32>(sqrt(${a})), 0x7fc00000, u32(${bits(a, name)}) > ${INFINITY})`;
    const isItsOwn = `(${magnitude(a, name)} == 0) | (${bits(a, name)} == ${INFINITY})`;
    return `bitcast<f32>(select(${root}, ${bits(a, name)}, ${isItsOwn}))`;
  },
  floor: rounding('floor'),
  ceil: rounding('ceil'),
  trunc: rounding('trunc'),
  round: rounding('round'),
  rounded: ([a], _, name) => opaque(bits(a, name)),

  eq: ([a, b], _, name) => compare(a, '==', b, name),
  ne: ([a, b], _, name) => `!(${compare(a, '==', b, name)})`,
  lt: ([a, b], _, name) => compare(a, '<', b, name),
  le: ([a, b], _, name) => compare(a, '<=', b, name),
  // WGSL saturates at the last float that fits, and leaves NaN open.
  convert([a], { type }, name) {
    const [word, size] = [bits(a, name), magnitude(a, name)];
    if (type === 'bool') return `${size} != 0`;
    if (type === 'uint32')
      return `select(u32(${a}), select(0xffffffffu, 0, u32(${word}) > ${INFINITY}), u32(${word}) >= 0x4f800000)`;
    return `select(i32(${a}), select((${word} >> 31) ^ 0x7fffffff, 0, ${size} > ${INFINITY}), ${size} >= 0x4f000000)`;
  },
};
