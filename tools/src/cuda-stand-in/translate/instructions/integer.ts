import { GARBAGE } from '../../machine/layout';
import { type Code, get, i32, i64, select, set } from '../../wasm/code';
import { bitsIn, fixed } from '../operands';
import type { Form } from './form';

type Integers = typeof i32 | typeof i64;

export const integersOf = (type: string): Integers => (type.endsWith('64') ? i64 : i32);
export const signOf = (type: string): 'S' | 'U' => (type[0] === 's' ? 'S' : 'U');
export const widen = (type: string, a: Code): Code => i64[`extend${signOf(type)}`](a);

export function extreme(name: string, type: string, a: Code, b: Code): Code {
  return select(integersOf(type)[`${name === 'min' ? 'lt' : 'gt'}${signOf(type)}`](a, b), a, b);
}

const highWord = (a: Code): Code => i32.wrap(i64.shrU(a, i64.of(32)));
const wideProduct = (type: string, a: Code, b: Code): Code => i64.mul(widen(type, a), widen(type, b));
const atMost = (a: Code, limit: number): Code => extreme('min', 'u32', a, i32.of(limit));
const lowByte = (a: Code): Code => i32.and(a, i32.of(255));

/** PTX leaves division by zero open, and nothing traps. */
function divide(name: string, type: string, a: Code, b: Code): Code {
  const int = integersOf(type);
  const minusOne = type[0] === 's' ? int.eq(b, int.of(-1)) : i32.of(0);
  const divisor = select(i32.or(int.eqz(b), minusOne), int.of(1), b);
  const dividend = select(minusOne, int.sub(int.of(0), a), a);
  const result = int[`${name === 'div' ? 'div' : 'rem'}${signOf(type)}`](dividend, divisor);
  return select(int.eqz(b), int.of(GARBAGE), result);
}

/** Unlike WebAssembly, PTX clamps the count to the width. */
function shift(name: string, type: string, a: Code, count: Code): Code {
  const int = integersOf(type);
  const width = bitsIn(type);
  const by = (amount: Code): Code => (width === 64 ? i64.extendU(amount) : amount);
  if (type[0] === 's') return int.shrS(a, by(atMost(count, width - 1)));
  return select(
    i32.ltU(count, i32.of(width)),
    (name === 'shl' ? int.shl : int.shrU)(a, by(count)),
    int.of(0),
  );
}

const lowBits = (count: Code): Code => i32.xor(shift('shl', 'b32', i32.of(-1), count), i32.of(-1));

function extractField(type: string, a: Code, start: Code, length: Code): Code {
  const field = shift('shr', type, a, lowByte(start));
  const mask = lowBits(lowByte(length));
  if (type[0] === 'u') return i32.and(field, mask);
  const spare = i32.sub(i32.of(32), atMost(lowByte(length), 32));
  return select(lowByte(length), i32.shrS(i32.shl(field, spare), spare), i32.of(0));
}

function insertField(a: Code, b: Code, start: Code, length: Code): Code {
  const mask = shift('shl', 'b32', lowBits(lowByte(length)), lowByte(start));
  return i32.xor(b, i32.and(mask, i32.xor(b, i32.shl(a, start))));
}

function reverseBits(a: Code): Code {
  const value = get(fixed.i32);
  const swaps = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff].map((bits, level) => {
    const [mask, distance] = [i32.of(bits), i32.of(1 << level)];
    const swapped = i32.or(i32.and(i32.shrU(value, distance), mask), i32.shl(i32.and(value, mask), distance));
    return set(fixed.i32, swapped);
  });
  return [set(fixed.i32, a), swaps, value];
}

export const joinWords = (low: Code, high: Code): Code =>
  i64.or(i64.extendU(low), i64.shl(i64.extendU(high), i64.of(32)));

function funnelShift(direction: string, mode: string, low: Code, high: Code, count: Code): Code {
  const amount = i64.extendU(mode === 'clamp' ? atMost(count, 32) : i32.and(count, i32.of(31)));
  const both = joinWords(low, high);
  return direction === 'l' ? highWord(i64.shl(both, amount)) : i32.wrap(i64.shrU(both, amount));
}

export const integerForms: readonly Form[] = [
  [/^add\.([su](?:32|64))$/, (o, t) => o.assign(t, [t, t], integersOf(t).add)],
  [/^sub\.([su](?:32|64))$/, (o, t) => o.assign(t, [t, t], integersOf(t).sub)],
  [/^mul\.lo\.([su](?:32|64))$/, (o, t) => o.assign(t, [t, t], integersOf(t).mul)],
  [/^mul\.hi\.([su]32)$/, (o, t) => o.assign(t, [t, t], (a, b) => highWord(wideProduct(t, a, b)))],
  [/^mul\.wide\.([su]32)$/, (o, t) => o.assign('s64', [t, t], (a, b) => wideProduct(t, a, b))],
  [
    /^mad\.lo\.([su](?:32|64))$/,
    (o, t) => o.assign(t, [t, t, t], (a, b, c) => integersOf(t).add(integersOf(t).mul(a, b), c)),
  ],
  [
    /^mad\.hi\.([su]32)$/,
    (o, t) => o.assign(t, [t, t, t], (a, b, c) => i32.add(highWord(wideProduct(t, a, b)), c)),
  ],
  [
    /^mad\.wide\.([su]32)$/,
    (o, t) => o.assign('s64', [t, t, 's64'], (a, b, c) => i64.add(wideProduct(t, a, b), c)),
  ],
  [/^(div|rem)\.([su](?:32|64))$/, (o, name, t) => o.assign(t, [t, t], (a, b) => divide(name, t, a, b))],
  [/^(min|max)\.([su](?:32|64))$/, (o, name, t) => o.assign(t, [t, t], (a, b) => extreme(name, t, a, b))],
  [/^neg\.(s32|s64)$/, (o, t) => o.assign(t, [t], (a) => integersOf(t).sub(integersOf(t).of(0), a))],
  [
    /^abs\.(s32|s64)$/,
    (o, t) => o.assign(t, [t], (a) => extreme('max', t, a, integersOf(t).sub(integersOf(t).of(0), a))),
  ],
  [/^and\.(pred|b32|b64)$/, (o, t) => o.assign(t, [t, t], integersOf(t).and)],
  [/^or\.(pred|b32|b64)$/, (o, t) => o.assign(t, [t, t], integersOf(t).or)],
  [/^xor\.(pred|b32|b64)$/, (o, t) => o.assign(t, [t, t], integersOf(t).xor)],
  [/^not\.pred$/, (o) => o.assign('pred', ['pred'], i32.eqz)],
  [/^not\.(b32|b64)$/, (o, t) => o.assign(t, [t], (a) => integersOf(t).xor(a, integersOf(t).of(-1)))],
  [/^shl\.(b32|b64)$/, (o, t) => o.assign(t, [t, 'u32'], (a, count) => shift('shl', t, a, count))],
  [/^shr\.([bsu](?:32|64))$/, (o, t) => o.assign(t, [t, 'u32'], (a, count) => shift('shr', t, a, count))],
  [
    /^shf\.(l|r)\.(wrap|clamp)\.b32$/,
    (o, direction, mode) =>
      o.assign('b32', ['b32', 'b32', 'u32'], (a, b, count) => funnelShift(direction, mode, a, b, count)),
  ],
  [/^popc\.b32$/, (o) => o.assign('u32', ['b32'], i32.popcnt)],
  [/^clz\.b32$/, (o) => o.assign('u32', ['b32'], i32.clz)],
  [/^brev\.b32$/, (o) => o.assign('b32', ['b32'], reverseBits)],
  [/^bfe\.([su]32)$/, (o, t) => o.assign(t, [t, 'u32', 'u32'], (a, b, c) => extractField(t, a, b, c))],
  [/^bfi\.b32$/, (o) => o.assign('b32', ['b32', 'b32', 'u32', 'u32'], insertField)],
];
