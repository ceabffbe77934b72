import { opKey } from '../compile/keys';
import { operandsOf, type ShapedOp, type ShapedProgram, type Term } from '../compile/shaped-program';
import { rewrite } from './rewrite';

/** Computes once what several ops compute alike. */
export function shareCommonSubexpressions(program: ShapedProgram): ShapedProgram {
  const ids = new Map<Term, number>();
  const idOf = (term: Term): number => ids.get(term) ?? ids.set(term, ids.size + 1).size;
  const seen = new Map<string, ShapedOp>();
  return rewrite(program, (op) => {
    // Most ops have a weight that no other reads.
    if (!op.isPure || operandsOf(op.inputs).some(({ uses, op }) => uses === 1 && !op)) return undefined;
    const key = opKey(op, idOf);
    const earlier = seen.get(key);
    if (!earlier) seen.set(key, op);
    return earlier?.outputs;
  });
}
