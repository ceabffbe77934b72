import type { Tensor } from '@isotensor/core';
import type { ConstantPool, Lease } from '../compile/constant-pool';
import { constantKey, opKey } from '../compile/keys';
import { operandsOf, type ShapedOp, type ShapedProgram, type Term } from '../compile/shaped-program';

/** A broadcast past this size is made in each run, which costs little, and not held between runs. */
const MAX_HELD_BROADCAST = 1 << 16;

const isFolded = ({ type, outputs: [y] }: ShapedOp): boolean =>
  y.isConstant && !(type === 'BroadcastTo' && y.size > MAX_HELD_BROADCAST);

/** Computes now what is the same in every run. The ops that are left read it from the lease. */
export function foldConstants(
  { inputs, ops, outputs }: ShapedProgram,
  pool: ConstantPool,
): { program: ShapedProgram; lease: Lease } {
  const needed = new Set(outputs);
  const left: ShapedOp[] = [];
  for (const op of ops.toReversed()) {
    if (isFolded(op) || !op.outputs.some((term) => needed.has(term))) continue;
    for (const term of operandsOf(op.inputs)) needed.add(term);
    left.push(op);
  }

  const ids = new Map<Term, number>();
  const idOf = (term: Term): number => {
    if (!ids.has(term)) ids.set(term, pool.idOf(constantKey(term.tensor as Tensor)));
    return ids.get(term) as number;
  };
  for (const op of ops) {
    if (!op.outputs[0].isConstant) continue;
    const key = opKey(op, idOf);
    op.outputs.forEach((term, i) => ids.set(term, pool.idOf(`${i} ${key}`)));
  }
  const constants = [...needed].filter(({ isConstant, op }) => isConstant && (!op || isFolded(op)));
  const lease = pool.lease(new Map(constants.map((term) => [term, idOf(term)])));
  return { program: { inputs, ops: left.reverse(), outputs }, lease };
}
