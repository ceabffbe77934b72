import { engine, type Tensor, tidy } from '@isotensor/core';
import { view } from '@isotensor/core/backend';
import { untraced } from '@isotensor/core/internal';
import { mapOperands, operandsOf, type ShapedOp, type Term } from './shaped-program';

/** The ops between some terms and the values that are at hand, in an order in which they can run. */
function opsFor(terms: readonly Term[]): Set<ShapedOp> {
  const ordered = new Set<ShapedOp>();
  const opened = new Set<ShapedOp>();
  const pending = terms.toReversed();
  while (pending.length > 0) {
    const { op, tensor } = pending[pending.length - 1];
    if (op && !tensor && !opened.has(op)) {
      opened.add(op);
      for (const term of operandsOf(op.inputs)) pending.push(term);
    } else {
      if (op && !tensor) ordered.add(op);
      pending.pop();
    }
  }
  return ordered;
}

/** Computes terms of a trace that has not ended, op by op. The results are new tensors. */
export function evaluate(terms: readonly Term[]): Tensor[] {
  const ops = opsFor(terms);
  const lastUse = new Map<Term, ShapedOp>();
  for (const op of ops) for (const term of operandsOf(op.inputs)) lastUse.set(term, op);
  for (const term of terms) lastUse.delete(term);
  const computed = new Map<Term, Tensor>();
  const tensorOf = (term: Term): Tensor => (term.tensor ?? computed.get(term)) as Tensor;
  return untraced(() =>
    tidy(() => {
      for (const op of ops) {
        const results = engine().runKernel<Tensor | Tensor[]>(
          op.name,
          mapOperands(op.inputs, tensorOf),
          op.attrs,
        );
        [results].flat().forEach((result, i) => computed.set(op.outputs[i], result));
        for (const term of operandsOf(op.inputs)) if (lastUse.get(term) === op) computed.get(term)?.dispose();
      }
      return terms.map((term) => view(tensorOf(term)));
    }),
  );
}
