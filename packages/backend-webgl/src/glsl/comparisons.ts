// Floats are compared by their bits. A shader compiler may assume that no float is NaN, and turn a comparison
// round or into a `max`; and a device may take a subnormal number as zero. Neither can touch integers.
import { constantOf, type Value } from '@isotensor/kernels';

const SIGN = 0x80000000;
const INFINITY = 0x7f800000;

export const hex = (bits: number): string => `0x${(bits >>> 0).toString(16)}u`;

const cell = new DataView(new ArrayBuffer(4));

export function bitsOf(float: number): number {
  cell.setFloat32(0, float);
  return cell.getUint32(0);
}

export const magnitude = (a: string): string => `(${a} & 0x7fffffffu)`;
export const isNaN = (a: string): string => `(${magnitude(a)} > ${hex(INFINITY)})`;
export const areOrdered = (a: string, b: string): string =>
  `(max(${magnitude(a)}, ${magnitude(b)}) <= ${hex(INFINITY)})`;

/** An int that is ordered as the float is, with both zeros alike. */
const rank = (a: string): string => `int(IF(int(${a}) < 0, ${hex(SIGN)} - ${a}, ${a}))`;

/** Whether `a` is one of the floats from `low` to `high`, given by their ranks. */
function isBetween(a: string, low: number, high: number): string {
  const span = (from: number, to: number): string =>
    from === 0 ? `${a} <= ${hex(to)}` : `${a} - ${hex(from)} <= ${hex(to - from)}`;
  const spans: string[] = [];
  if (low > high) return 'false';
  if (high >= 0) spans.push(span(Math.max(low, 0), high));
  if (low <= 0) spans.push(span(SIGN + Math.max(-high, 0), SIGN - low));
  return spans.length > 1 ? `OR(${spans})` : `(${spans})`;
}

function rankOf(value: Value): number | undefined {
  const number = constantOf(value);
  if (number === undefined || Number.isNaN(number)) return undefined;
  return Math.sign(number) * bitsOf(Math.abs(number));
}

/** `a < b`, or `a <= b`. Beside a constant it takes one or two tests of a range. */
export function isBelow(a: string, b: string, operands: readonly Value[], orEqual = false): string {
  const [left, right] = operands.map(rankOf);
  const gap = orEqual ? 0 : 1;
  if (right !== undefined) return isBetween(a, -INFINITY, right - gap);
  if (left !== undefined) return isBetween(b, left + gap, INFINITY);
  return `AND(${rank(a)} ${orEqual ? '<=' : '<'} ${rank(b)}, ${areOrdered(a, b)})`;
}

export function isEqual(a: string, b: string, operands: readonly Value[]): string {
  const right = rankOf(operands[1]);
  if (right !== undefined) return right === 0 ? `(${magnitude(a)} == 0u)` : `(${a} == ${b})`;
  return `OR(AND(${a} == ${b}, !${isNaN(a)}), ${magnitude(`(${a} | ${b})`)} == 0u)`;
}

/** Among negative floats, the greater has the lesser bits. */
export function extreme(kind: 'min' | 'max', a: string, b: string): string {
  const [same, opposite] = [kind, kind === 'min' ? 'max' : 'min'].map(
    (f) => `uint(${f}(int(${a}), int(${b})))`,
  );
  return `IF(${areOrdered(a, b)}, IF(int(${a} & ${b}) < 0, ${opposite}, ${same}), 0x7fc00000u)`;
}
