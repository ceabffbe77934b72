// Expressions of CUDA C over a, b and c, each with what it must give. Integers are BigInts here, and a result is
// wrapped or rounded to its type afterwards. Undefined means that C leaves the result open.

const { fround } = Math;
const signed = (x) => BigInt.asIntN(32, x);
const unsigned = (x) => BigInt.asUintN(32, x);
const least = (a, b) => (a < b ? a : b);
const most = (a, b) => (a > b ? a : b);
const binary = (x) => unsigned(x).toString(2).padStart(32, '0');
const bitsOf = (x) => BigInt(new Uint32Array(Float32Array.of(x).buffer)[0]);
const withBits = (x) => new Float32Array(Uint32Array.of(Number(unsigned(x))).buffer)[0];
const isNegative = (x) => x < 0 || Object.is(x, -0);
const flushed = (x) => (Math.abs(x) < 2 ** -126 ? x * 0 : x);

/** The float32 nearest to `whole` × 2^`exponent`, ties to even, worked out in integers. */
function nearestFloat(whole, exponent = 0) {
  const size = whole < 0n ? -whole : whole;
  const dropped = BigInt(Math.max(0, size.toString(2).length - 24, -149 - exponent));
  const kept = size >> dropped;
  const excess = 2n * (size - (kept << dropped)) - (1n << dropped);
  const rounded = excess > 0n || (excess === 0n && kept % 2n) ? kept + 1n : kept;
  return (whole < 0n ? -1 : 1) * Number(rounded) * 2 ** (exponent + Number(dropped));
}

function fused(a, b, c) {
  if (![a, b, c].every(Number.isFinite) || a * b + c === 0) return a * b + c;
  const [x, y, z] = [a, b, c].map((value) => BigInt(value * 2 ** 149));
  return nearestFloat(x * y + (z << 149n), -298);
}

function toEven(x) {
  const rounded = Math.round(x);
  return rounded - x === 0.5 && rounded % 2 ? rounded - 1 : rounded;
}

const clamped = (low, high, round) => (a) => BigInt(Math.min(high, Math.max(low, round(a))) || 0);
const toInt = (round) => clamped(-(2 ** 31), 2 ** 31 - 1, round);
const ignoringNaN = (pick) => (a, b) => (a !== a ? b : b !== b ? a : pick(a, b));

function toTf32(a) {
  if (!Number.isFinite(a) || a === 0) return a;
  const step = 2 ** (Math.max(-126, Math.floor(Math.log2(Math.abs(a)))) - 10);
  return Math.sign(a) * Math.floor(Math.abs(a) / step + 0.5) * step;
}

const comparisons = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};
const comparing = Object.entries(comparisons).flatMap(([operator, test]) => [
  [`a ${operator} b`, test],
  [`!(a ${operator} b)`, (a, b) => !test(a, b)],
]);

const integers = (bits) => {
  const lowest = -(1n << BigInt(bits - 1));
  const dividing = (divide) => (a, b) => (b === 0n || (a === lowest && b === -1n) ? undefined : divide(a, b));
  const mask = BigInt(bits - 1);
  return [
    ['a + b', (a, b) => a + b],
    ['a - b', (a, b) => a - b],
    ['a * b', (a, b) => a * b],
    ['a * b + c', (a, b, c) => a * b + c],
    ['-a', (a) => -a],
    ['a / b', dividing((a, b) => a / b)],
    ['a % b', dividing((a, b) => a % b)],
    ['min(a, b)', least],
    ['max(a, b)', most],
    ['(a & b) ^ (~c | a)', (a, b, c) => (a & b) ^ (~c | a)],
    [`a << (b & ${mask})`, (a, b) => a << (b & mask)],
    [`a >> (b & ${mask})`, (a, b) => a >> (b & mask)],
    ['a < b ? c : a', (a, b, c) => (a < b ? c : a)],
    ...comparing,
  ];
};

/** For an instruction that no C leads the compiler to. */
const asm = (text, result, ...sources) => {
  const type = { r: 'unsigned', l: 'long long', f: 'float' }[result];
  const inputs = sources.map((source) => `"${source[0]}"(${source.slice(2)})`).join(', ');
  return `[=] { ${type} d; asm("${text}" : "=${result}"(d) : ${inputs}); return d; }()`;
};
const threeWords = (text) => asm(text, 'r', 'r a', 'r b', 'r c');
const twoFloats = (opcode) => asm(`${opcode} %0, %1, %2;`, 'f', 'f a', 'f b');
const testing = (lines, ...sources) =>
  asm(`{ .reg .pred p, q; ${lines} selp.u32 %0, 1, 0, p; }`, 'r', ...sources);

/** Rows of: the type of a, b and c; the type of the result; expressions. */
export const expressions = [
  ['int', 'int', integers(32)],
  ['unsigned', 'unsigned', integers(32)],
  ['int64_t', 'int64_t', integers(64)],
  ['uint64_t', 'uint64_t', integers(64)],
  [
    'int',
    'int',
    [
      ['abs(a)', (a) => most(a, -a)],
      ['a / 7 + b % 10', (a, b) => a / 7n + (b % 10n)],
      ['__mulhi(a, b)', (a, b) => (a * b) >> 32n],
      ['__clz(a)', (a) => `${binary(a)}1`.indexOf('1')],
      ['__popc(a)', (a) => binary(a).replaceAll('0', '').length],
      ['__brev(a)', (a) => BigInt(`0b${[...binary(a)].reverse().join('')}`)],
      ['(a < b) & (b < c)', (a, b, c) => a < b && b < c],
      ['(a < b) | (b < c)', (a, b, c) => a < b || b < c],
      ['(a < b) != (b < c)', (a, b, c) => a < b !== b < c],
      [threeWords('bfe.s32 %0, %1, 5, 9;'), (a) => BigInt.asIntN(9, a >> 5n)],
      [threeWords('shr.s32 %0, %1, %2;'), (a, b) => a >> least(unsigned(b), 31n)],
      [threeWords('mad.hi.s32 %0, %1, %2, %3;'), (a, b, c) => ((a * b) >> 32n) + c],
      [testing('setp.lt.s32 q, %1, %2; not.pred p, q;', 'r a', 'r b'), (a, b) => a >= b],
      [testing('setp.lt.s32 q, %1, %2; mov.pred p, 1; @!q mov.pred p, 0;', 'r a', 'r b'), (a, b) => a < b],
      [
        testing('setp.lt.s32 q, %1, 0; setp.gt.and.s32 p, %2, 0, !q;', 'r a', 'r b'),
        (a, b) => a >= 0 && b > 0,
      ],
    ],
  ],
  [
    'unsigned',
    'unsigned',
    [
      ['a / 10u', (a) => a / 10n],
      ['__umulhi(a, b)', (a, b) => (a * b) >> 32n],
      ['(a >> 5) & 511', (a) => (a >> 5n) & 511n],
      ['__funnelshift_l(a, b, c)', (a, b, c) => (((b << 32n) | a) << (c % 32n)) >> 32n],
      ['__funnelshift_rc(a, b, c)', (a, b, c) => ((b << 32n) | a) >> least(c, 32n)],
      [threeWords('bfe.u32 %0, %1, 28, 9;'), (a) => a >> 28n],
      [threeWords('bfi.b32 %0, %1, %2, 8, 4;'), (a, b) => (b & ~0xf00n) | ((a & 15n) << 8n)],
      [threeWords('shl.b32 %0, %1, %2;'), (a, b) => a << least(b, 32n)],
      [threeWords('shr.u32 %0, %1, %2;'), (a, b) => a >> least(b, 32n)],
    ],
  ],
  [
    'int',
    'int64_t',
    [
      ['(int64_t)a * b', (a, b) => a * b],
      ['(int64_t)(a ^ b)', (a, b) => a ^ b],
      [asm('mad.wide.s32 %0, %1, %2, %3;', 'l', 'r a', 'r b', 'l (long long)c'), (a, b, c) => a * b + c],
      [asm('mov.b64 %0, {%1, %2};', 'l', 'r a', 'r b'), (a, b) => (b << 32n) + unsigned(a)],
    ],
  ],
  [
    'unsigned',
    'uint64_t',
    [
      ['(uint64_t)a * b', (a, b) => a * b],
      ['(uint64_t)(a ^ b)', (a, b) => a ^ b],
      [asm('mad.wide.u32 %0, %1, %2, %3;', 'l', 'r a', 'r b', 'l (long long)c'), (a, b, c) => a * b + c],
    ],
  ],
  ['int64_t', 'int', [['(int)(a / 4) * 3', (a) => signed(a / 4n) * 3n]]],
  ['int', 'float', [['a', (a) => nearestFloat(a)]]],
  [
    'unsigned',
    'float',
    [
      ['a', (a) => nearestFloat(a)],
      ['__uint_as_float(a ^ b) * 2', (a, b) => withBits(a ^ b) * 2],
    ],
  ],
  ['int64_t', 'float', [['a', (a) => nearestFloat(a)]]],
  [
    'float',
    'float',
    [
      ['a + b', (a, b) => a + b],
      ['a - b', (a, b) => a - b],
      ['a * b', (a, b) => a * b],
      ['a / b', (a, b) => a / b],
      ['__fadd_rn(__fmul_rn(a, b), c)', (a, b, c) => fround(a * b) + c],
      ['__fsub_rn(a, b)', (a, b) => a - b],
      ['fmaf(a, b, c)', fused],
      ['-a', (a) => -a],
      ['fabsf(a)', Math.abs],
      ['sqrtf(a)', Math.sqrt],
      ['1 / a', (a) => 1 / a],
      ['fminf(a, b)', ignoringNaN(Math.min)],
      ['fmaxf(a, b)', ignoringNaN(Math.max)],
      ['copysignf(a, b)', (a, b) => (b !== b ? undefined : isNegative(b) ? -Math.abs(a) : Math.abs(a))],
      ['floorf(a)', Math.floor],
      ['ceilf(a)', Math.ceil],
      ['truncf(a)', Math.trunc],
      ['rintf(a)', (a) => toEven(a)],
      ['__saturatef(a)', (a) => (a > 0 ? Math.min(a, 1) : 0)],
      ['a < b ? c : a', (a, b, c) => (a < b ? c : a)],
      [twoFloats('min.NaN.f32'), (a, b) => Math.min(a, b)],
      [twoFloats('max.NaN.f32'), (a, b) => Math.max(a, b)],
      [twoFloats('add.ftz.f32'), (a, b) => flushed(fround(flushed(a) + flushed(b)))],
      [`__uint_as_float(${asm('cvt.rna.tf32.f32 %0, %1;', 'r', 'f a')})`, toTf32],
    ],
  ],
  [
    'float',
    'int',
    [
      ...comparing,
      ['a < b || a > b', (a, b) => a < b || a > b],
      ['!(a < b || a > b)', (a, b) => !(a < b || a > b)],
      [testing('setp.nan.f32 p, %1, %2;', 'f a', 'f b'), (a, b) => a !== a || b !== b],
      [testing('setp.num.f32 p, %1, %2;', 'f a', 'f b'), (a, b) => a === a && b === b],
      ['__float2int_rz(a)', toInt(Math.trunc)],
      ['__float2int_rn(a)', toInt(toEven)],
      ['__float2int_rd(a)', toInt(Math.floor)],
      ['__float2int_ru(a)', toInt(Math.ceil)],
      ['__float2uint_rz(a)', clamped(0, 2 ** 32 - 1, Math.trunc)],
      ['__float_as_int(a * 2) >> 3', (a) => (a !== a ? undefined : signed(bitsOf(a * 2)) >> 3n)],
    ],
  ],
].flatMap(([takes, gives, rows]) => rows.map(([source, expected]) => ({ takes, gives, source, expected })));
