import { operandsOf, type ShapedOp, type ShapedProgram } from '../compile/shaped-program';

/** Drops the ops that no output needs, and counts the uses of each term. */
export function prune({ inputs, ops, outputs }: ShapedProgram): ShapedProgram {
  for (const op of ops) {
    for (const term of operandsOf(op.inputs)) term.uses = 0;
    for (const term of op.outputs) term.uses = 0;
  }
  for (const term of outputs) term.uses = 0;
  for (const term of outputs) term.uses++;
  const needed: ShapedOp[] = [];
  for (const op of ops.toReversed()) {
    if (op.outputs.every(({ uses }) => uses === 0)) continue;
    for (const term of operandsOf(op.inputs)) term.uses++;
    needed.push(op);
  }
  return { inputs, ops: needed.reverse(), outputs };
}
