import { operandsOf, type ShapedProgram, type Term } from '../compile/shaped-program';
import { isElementwise } from './elementwise';
import { Group } from './group';
import { rewrite } from './rewrite';

/** Each elementwise op that is not constant is in one of them. */
export function findChains({ ops }: ShapedProgram): Group[] {
  const chains: Group[] = [];
  const readers = new Map<Term, Group>();
  for (const op of ops.toReversed()) {
    const [y] = op.outputs;
    if (!isElementwise(op) || y.isConstant) continue;
    const reader = readers.get(y);
    // A smaller result would be computed again for each element that it is broadcast to.
    const chain = reader?.absorb(op, () => y.size === reader.result.size) ? reader : new Group(op);
    if (chain !== reader) chains.push(chain);
    for (const term of operandsOf(op.inputs)) readers.set(term, chain);
  }
  return chains;
}

/** Makes one kernel of each chain of elementwise ops, with their broadcasts and casts. */
export function fuseElementwise(program: ShapedProgram): ShapedProgram {
  const chains = findChains(program).filter(({ ops }) => ops.length > 1);
  const byLast = new Map(
    chains.map((chain) => [chain.ops[0], { xs: chain.inputs, links: chain.links(chain.inputs) }]),
  );
  return rewrite(program, (op, build) => {
    const { xs, links } = byLast.get(op) ?? {};
    return xs && build.reshape(build.op('FusedElementwise', { xs }, { links }), op.outputs[0].shape);
  });
}
