import { type Code, f32, i32, i64, select, type Unary } from '../../wasm/code';
import { bitsIn, type Operands } from '../operands';
import type { Form } from './form';
import { joinWords, signOf, widen } from './integer';

const roundings: Record<string, Unary> = { rni: f32.nearest, rzi: f32.trunc, rmi: f32.floor, rpi: f32.ceil };

function convert(o: Operands, to: string, from: string, compute: Unary): Code {
  const [result, source] = o.take(2);
  return o.write(result, to, compute(o.readAny(source, from)));
}

function move(o: Operands, type: string): Code {
  const [result, source] = o.take(2);
  if (type === 'b64' && source.kind === 'vector') {
    const [low, high] = o.parts(source, 2).map((part) => o.read(part, 'b32'));
    return o.write(result, type, joinWords(low, high));
  }
  if (type === 'b64' && result.kind === 'vector') {
    const whole = o.read(source, type);
    return o
      .parts(result, 2)
      .map((part, at) => o.write(part, 'b32', i32.wrap(i64.shrU(whole, i64.of(32 * at)))));
  }
  return convert(o, type, type, (value) => value);
}

function resize(o: Operands, to: string, from: string): Code {
  // The source may be a wider register, of which the low bits count.
  const held = from.endsWith('32') && o.widthOf(o.take(2)[1]) === 64 ? 'b64' : from;
  return convert(o, to, held, (source) => {
    const value = held === from ? source : i32.wrap(source);
    if (bitsIn(to) === bitsIn(from)) return value;
    return bitsIn(to) === 64 ? widen(from, value) : i32.wrap(value);
  });
}

/** To the nearest number with ten bits of fraction, ties away from zero. */
function toTf32(o: Operands): Code {
  o.needsTarget(80);
  return o.assign('b32', ['f32'], (a) =>
    i32.and(
      select(f32.ne(a, a), i32.of(0x7fff_ffff), i32.add(i32.bitsOf(a), i32.of(0x1000))),
      i32.of(~0x1fff),
    ),
  );
}

const saturate: Unary = (a) => select(f32.gt(a, f32.of(0)), f32.min(a, f32.of(1)), f32.of(0));

export const convertForms: readonly Form[] = [
  [/^mov\.(pred|[bsu](?:32|64)|f32)$/, move],
  // Global memory is all that generic addresses reach here, and it is the same in both.
  [/^cvta(?:\.to)?\.global\.u64$/, (o) => o.assign('u64', ['u64'], (address) => address)],
  [/^cvt\.([su](?:32|64))\.([su](?:32|64))$/, resize],
  [/^cvt\.rn\.f32\.([su]32)$/, (o, t) => convert(o, 'f32', t, f32[`from${signOf(t)}32`])],
  [/^cvt\.rn\.f32\.([su]64)$/, (o, t) => convert(o, 'f32', t, f32[`from${signOf(t)}64`])],
  [/^cvt\.(r[nzmp]i)\.f32\.f32$/, (o, mode) => o.assign('f32', ['f32'], roundings[mode])],
  [
    /^cvt\.(r[nzmp]i)\.([su]32)\.f32$/,
    (o, mode, t) => o.assign(t, ['f32'], (a) => i32[`saturate${signOf(t)}`](roundings[mode](a))),
  ],
  [/^cvt\.sat\.f32\.f32$/, (o) => o.assign('f32', ['f32'], saturate)],
  [/^cvt\.rna\.tf32\.f32$/, toTf32],
];
