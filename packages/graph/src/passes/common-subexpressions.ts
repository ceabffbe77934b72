import { opKey } from '../compile/keys';
import type { ShapedOp, ShapedProgram, Term } from '../compile/shaped-program';
import { rewrite } from './rewrite';

/** Computes once what several ops compute alike. */
export function shareCommonSubexpressions(program: ShapedProgram): ShapedProgram {
  const ids = new Map<Term, number>();
  const idOf = (term: Term): number => ids.get(term) ?? ids.set(term, ids.size + 1).size;
  const seen = new Map<string, ShapedOp>();
  return rewrite(program, (op) => {
    if (!op.isPure) return undefined;
    const key = opKey(op, idOf);
    const earlier = seen.get(key);
    if (!earlier) seen.set(key, op);
    return earlier?.outputs;
  });
}
