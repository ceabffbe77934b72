// Comparisons of vectors, and what they decide. On AVX2 a comparison gives a vector, and on AVX-512 the mask k1.
import type { Value } from '@isotensor/kernels';
import { K1, type Name, type Operand, type Reg, SIGN_BIT } from '../machine';
import type { Rule, Selector } from './selector';

/** The predicates of `vcmpps`. */
export const PREDICATE = { eq: 0, lt: 1, le: 2, unordered: 3, ne: 4, ordered: 7 };

interface Comparison {
  readonly name: Name;
  readonly operands: Operand[];
  /** Whether the instruction says the opposite. Integers have only "equal" and "greater". */
  readonly isNegated: boolean;
}

function comparisonOf(s: Selector, { op, args }: Value): Comparison | undefined {
  if (op !== 'eq' && op !== 'ne' && op !== 'lt' && op !== 'le') return undefined;
  const operands = args.map((arg) => s.vector(arg));
  if (args[0].type === 'float32')
    return { name: 'vcmpps', operands: [...operands, PREDICATE[op]], isNegated: false };
  if (op === 'eq' || op === 'ne') return { name: 'vpcmpeqd', operands, isNegated: op === 'ne' };
  const [a, b] =
    args[0].type === 'int32' ? operands : operands.map((x) => s.v('vxorps', x, s.constant(SIGN_BIT)));
  return { name: 'vpcmpgtd', operands: op === 'lt' ? [b, a] : [a, b], isNegated: op === 'le' };
}

/** A comparison's result, as a vector. */
export function lanesWhere(s: Selector, name: Name, ...operands: Operand[]): Reg {
  if (!s.hasMasks) return s.v(name, operands[0], operands[1], operands[2]);
  s.emit(name, K1, ...operands);
  return s.v('vpmovm2d', K1);
}

export const not = (s: Selector, x: Reg): Reg => s.v('vxorps', x, s.constant(-1));

export const compareLanes: Rule = (s, value) => {
  const { name, operands, isNegated } = comparisonOf(s, value) as Comparison;
  const result = lanesWhere(s, name, ...operands);
  return isNegated ? not(s, result) : result;
};

function setMask(s: Selector, condition: Value): void {
  const lanes = s.vector(condition);
  s.emit('vptestmd', K1, lanes, lanes);
}

export const selectLanes: Rule = (s, { args: [condition, ...choices] }) => {
  const [a, b] = choices.map((choice) => s.vector(choice));
  if (!s.hasMasks) return s.v('vblendvps', b, a, s.vector(condition));
  // Comparing again is cheaper than a trip from k1 to a vector and back.
  const comparison = condition.vector ? comparisonOf(s, condition) : undefined;
  if (comparison) s.emit(comparison.name, K1, ...comparison.operands);
  else setMask(s, condition);
  return comparison?.isNegated ? s.v('vblendmps', a, b) : s.v('vblendmps', b, a);
};

/** Clears the zero flag if any lane is true. */
export function testLanes(s: Selector, condition: Value): void {
  if (s.hasMasks) {
    setMask(s, condition);
    s.emit('kortestw', K1, K1);
  } else s.emit('vtestps', s.vector(condition), s.vector(condition));
}
