import { type Binary, type Code, f32, i32, select } from '../../wasm/code';
import type { Operands } from '../operands';
import type { Form } from './form';
import { integersOf, signOf } from './integer';

const differ: Binary = (a, b) => i32.or(f32.lt(a, b), f32.gt(a, b));
const ordered: Binary = (a, b) => i32.and(f32.eq(a, a), f32.eq(b, b));
const not =
  (test: Binary): Binary =>
  (a, b) =>
    i32.eqz(test(a, b));

/** A test that ends in u also holds when an operand is NaN. */
const floatTests: Record<string, Binary | undefined> = {
  eq: f32.eq,
  ne: differ,
  lt: f32.lt,
  le: f32.le,
  gt: f32.gt,
  ge: f32.ge,
  equ: not(differ),
  neu: f32.ne,
  ltu: not(f32.ge),
  leu: not(f32.gt),
  gtu: not(f32.le),
  geu: not(f32.lt),
  num: ordered,
  nan: not(ordered),
};

const unsignedNames: Record<string, string | undefined> = { lo: 'lt', ls: 'le', hi: 'gt', hs: 'ge' };

function integerTest(name: string, type: string): Binary | undefined {
  const int = integersOf(type);
  if (name === 'eq' || name === 'ne') return int[name];
  const order = (type[0] === 'u' && unsignedNames[name]) || name;
  const known = order === 'lt' || order === 'le' || order === 'gt' || order === 'ge';
  return known && type[0] !== 'b' ? int[`${order}${signOf(type)}`] : undefined;
}

function comparison(o: Operands, name: string, type: string): Binary {
  const test = type === 'f32' ? floatTests[name] : integerTest(name, type);
  return test ?? o.fail(`.${type} has no comparison .${name}`);
}

function setPredicate(o: Operands, name: string, logic: string, type: string): Code {
  const test = comparison(o, name, type);
  if (!logic) return o.assign('pred', [type, type], test);
  const combine = logic === 'and' ? i32.and : logic === 'or' ? i32.or : i32.xor;
  return o.assign('pred', [type, type, 'pred'], (a, b, c) => combine(test(a, b), c));
}

export const compareForms: readonly Form[] = [
  [/^setp\.(\w{2,3})(?:\.(and|or|xor))?\.([bsu](?:32|64)|f32)$/, setPredicate],
  [
    /^selp\.([bsu](?:32|64)|f32)$/,
    (o, t) => o.assign(t, [t, t, 'pred'], (yes, no, condition) => select(condition, yes, no)),
  ],
];
