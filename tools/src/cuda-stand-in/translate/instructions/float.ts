import { callRoutine } from '../../machine/runtime';
import { type Code, f32, f64, get, select, set } from '../../wasm/code';
import { fixed, type Operands } from '../operands';
import type { Form } from './form';

/** A subnormal number becomes a zero of the same sign. */
export function flush(value: Code): Code {
  const x = get(fixed.f32);
  return [
    set(fixed.f32, value),
    select(f32.lt(f32.abs(x), f32.of(2 ** -126)), f32.copysign(f32.of(0), x), x),
  ];
}

function arithmetic(o: Operands, ftz: string, arity: number, compute: (...sources: Code[]) => Code): Code {
  const flushed = (...sources: Code[]): Code => flush(compute(...sources.map(flush)));
  return o.assign('f32', Array(arity).fill('f32'), ftz ? flushed : compute);
}

/** Without `.NaN`, a NaN gives way to the other operand. */
function extreme(o: Operands, name: string, ftz: string, keepsNaN: string): Code {
  const pick = name === 'min' ? f32.min : f32.max;
  if (keepsNaN) o.needsTarget(80);
  const ignoringNaN = (a: Code, b: Code): Code =>
    select(f32.ne(a, a), b, select(f32.ne(b, b), a, pick(a, b)));
  return arithmetic(o, ftz, 2, keepsNaN ? pick : ignoringNaN);
}

const reciprocalRoot = (a: Code): Code => f32.demote(f64.div(f64.of(1), f64.sqrt(f64.promote(a))));

// An instruction that PTX lets approximate gives the nearest float here, which is within every stated bound.
export const floatForms: readonly Form[] = [
  [/^add(?:\.rn)?(\.ftz)?\.f32$/, (o, ftz) => arithmetic(o, ftz, 2, f32.add)],
  [/^sub(?:\.rn)?(\.ftz)?\.f32$/, (o, ftz) => arithmetic(o, ftz, 2, f32.sub)],
  [/^mul(?:\.rn)?(\.ftz)?\.f32$/, (o, ftz) => arithmetic(o, ftz, 2, f32.mul)],
  [/^div\.(?:rn|full|approx)(\.ftz)?\.f32$/, (o, ftz) => arithmetic(o, ftz, 2, f32.div)],
  [
    /^(?:fma|mad)\.rn(\.ftz)?\.f32$/,
    (o, ftz) => arithmetic(o, ftz, 3, (a, b, c) => callRoutine('fma', a, b, c)),
  ],
  [/^abs(\.ftz)?\.f32$/, (o, ftz) => arithmetic(o, ftz, 1, f32.abs)],
  [/^neg(\.ftz)?\.f32$/, (o, ftz) => arithmetic(o, ftz, 1, f32.neg)],
  [/^(min|max)(\.ftz)?(\.NaN)?\.f32$/, extreme],
  // The first source gives the sign, which is the reverse of C's order.
  [/^copysign\.f32$/, (o) => arithmetic(o, '', 2, (sign, magnitude) => f32.copysign(magnitude, sign))],
  [/^sqrt\.(?:rn|approx)(\.ftz)?\.f32$/, (o, ftz) => arithmetic(o, ftz, 1, f32.sqrt)],
  [/^rcp\.(?:rn|approx)(\.ftz)?\.f32$/, (o, ftz) => arithmetic(o, ftz, 1, (a) => f32.div(f32.of(1), a))],
  [/^rsqrt\.approx(\.ftz)?\.f32$/, (o, ftz) => arithmetic(o, ftz, 1, reciprocalRoot)],
  [
    /^(ex2|lg2|sin|cos)\.approx(\.ftz)?\.f32$/,
    (o, name, ftz) => arithmetic(o, ftz, 1, (a) => callRoutine(name, a)),
  ],
];
