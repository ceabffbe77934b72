import type { NamedAttrs } from '@isotensor/core';
import { sameShape, type Shape } from '@isotensor/core/backend';
import {
  inferredOp,
  mapOperands,
  operand,
  type Operands,
  operandsOf,
  type ShapedOp,
  type ShapedProgram,
  type Term,
} from '../compile/shaped-program';
import { prune } from './prune';

/** Adds ops to a program, before the one that is being looked at. It may be given terms that have been replaced. */
export class Builder {
  readonly ops: ShapedOp[] = [];
  readonly replaced = new Map<Term, Term>();
  readonly latest = (term: Term): Term => this.replaced.get(term) ?? term;

  several(type: string, inputs: Operands, attrs?: NamedAttrs): readonly Term[] {
    const op = inferredOp(type, mapOperands(inputs, this.latest), attrs);
    for (const term of operandsOf(op.inputs)) term.uses++;
    this.ops.push(op);
    return op.outputs;
  }

  op(type: string, inputs: Operands, attrs?: NamedAttrs): Term {
    return this.several(type, inputs, attrs)[0];
  }

  reshape(term: Term, shape: Shape): Term {
    const x = unreshaped(this.latest(term));
    return sameShape(x.shape, shape) ? x : this.op('Reshape', { x }, { shape });
  }

  broadcast(x: Term, shape: Shape): Term {
    if (x.size === shape.reduce((size, length) => size * length, 1) && x.size > 0)
      return this.reshape(x, shape);
    return this.op('BroadcastTo', { x }, { shape });
  }
}

/** Gives what replaces the outputs of an op, or nothing to leave it. It builds only what it gives. */
export type Rule = (op: ShapedOp, build: Builder) => Term | readonly Term[] | undefined;

/** Takes back the uses of an op that is gone, and of those that only it needed. */
function release(gone: ShapedOp): void {
  const pending = [gone];
  for (const op of pending) {
    for (const term of operandsOf(op.inputs)) {
      if (--term.uses === 0 && term.op?.outputs.every(({ uses }) => uses === 0)) pending.push(term.op);
    }
  }
}

/** Shows a rule each op in turn, with the replacements so far in its inputs. */
export function rewrite({ inputs, ops, outputs }: ShapedProgram, rule: Rule): ShapedProgram {
  const build = new Builder();
  const { replaced, latest } = build;
  const isReplaced = (term: Term): boolean => replaced.has(term);
  for (const op of ops) {
    if (replaced.size > 0 && operandsOf(op.inputs).some(isReplaced))
      op.inputs = mapOperands(op.inputs, latest);
    const results = rule(op, build);
    if (!results) {
      build.ops.push(op);
      continue;
    }
    [results].flat().forEach((term, i) => {
      term.uses += op.outputs[i].uses;
      replaced.set(op.outputs[i], term);
    });
    release(op);
  }
  if (replaced.size === 0) return { inputs, ops, outputs };
  return prune({ inputs, ops: build.ops, outputs: outputs.map(latest) });
}

/** The op of one of these types that makes a term, if nothing else needs the term. */
export function soleProducer(term: Term, ...types: string[]): ShapedOp | undefined {
  return term.uses === 1 && term.op && types.includes(term.op.type) ? term.op : undefined;
}

/** What a term is a reshape of, or else the term. */
export function unreshaped(term: Term): Term {
  return term.op?.type === 'Reshape' ? operand(term.op, 'x') : term;
}

/** As `soleProducer`, also where a reshape comes between. */
export function soleSource(term: Term, ...types: string[]): ShapedOp | undefined {
  return term.uses === 1 ? soleProducer(unreshaped(term), ...types) : undefined;
}
