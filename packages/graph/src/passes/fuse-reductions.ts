// Reductions take in the elementwise ops before, between and after them. No pattern is looked for, so a layer norm
// becomes one kernel however it was written, and its roundings stay where they were.
import { resolveAxes, sameShape, type Shape, sizeFromShape } from '@isotensor/core/backend';
import { isReduction, type Link } from '@isotensor/core/internal';
import { operand, operandsOf, type ShapedOp, type ShapedProgram, type Term } from '../compile/shaped-program';
import { isDear, isNestable } from './elementwise';
import { Group, isNumber } from './group';
import { rewrite } from './rewrite';

/** [outer, length, inner], with 1 for the axes that a term is broadcast along. */
type Form = Shape;

/** The input of a float32 reduction as lines, if its axes are neighbours. */
function linesOf(op: ShapedOp): Form | undefined {
  const x = operand(op, 'x');
  if (!isReduction(op.type) || x.dtype !== 'float32' || x.size === 0 || x.isConstant) return undefined;
  const given = (op.attrs.reductionIndices ?? op.attrs.axis) as number[] | undefined;
  const axes = resolveAxes(given, x.shape.length).filter((axis) => x.shape[axis] > 1);
  if (axes.length === 0) return undefined;
  const [from, to] = [Math.min(...axes), Math.max(...axes) + 1];
  const lines = [x.shape.slice(0, from), x.shape.slice(from, to), x.shape.slice(to)].map(sizeFromShape);
  return lines[1] * op.outputs[0].size === x.size ? lines : undefined;
}

/** The form of an operand that broadcasts to a result of some form, if it has one. */
function formOf({ shape }: Term, result: Term, form: Form): Form | undefined {
  const bounds = [1, form[0], form[0] * form[1], result.size];
  const found = form.map((size): number => (size === 1 ? 1 : 0));
  let before = 1;
  for (const [axis, size] of result.shape.entries()) {
    const isWhole = shape[axis - result.shape.length + shape.length] === size;
    for (let part = 0; part < 3 && size > 1; part++) {
      if (form[part] === 1 || before >= bounds[part + 1] || bounds[part] >= before * size) continue;
      const wanted = isWhole ? form[part] : 1;
      if ((found[part] ||= wanted) !== wanted) return undefined;
    }
    before *= size;
  }
  return found;
}

/** Keeps a group to the ops that one kernel can compute along the same lines. */
class Fit {
  readonly forms = new Map<Term, Form>();
  reductions = 0;
  private readonly perLine: Form;
  /** A bit for each pass over the line that needs the term. */
  private readonly passes = new Map<Term, number>();

  constructor(
    private readonly whole: Form,
    result: Term,
  ) {
    this.perLine = whole.with(1, 1);
    this.forms.set(result, result.size === sizeFromShape(whole) ? whole : this.perLine);
    this.passes.set(result, 1);
  }

  /** If an op fits, it is taken to join the group. */
  readonly admits = (op: ShapedOp): boolean => {
    const [y] = op.outputs;
    const operands = operandsOf(op.inputs).filter((term) => !isNumber(term));
    const forms = operands.map((term) => this.formBefore(op, term));
    const agrees = (term: Term, i: number): boolean => {
      const form = forms[i];
      return form !== undefined && sameShape(this.forms.get(term) ?? form, form);
    };
    if (operands.length === 0 || !operands.every(agrees)) return false;
    const passes = isReduction(op.type) ? 2 << this.reductions++ : (this.passes.get(y) ?? 0);
    operands.forEach((term, i) => {
      this.forms.set(term, forms[i] as Form);
      this.passes.set(term, (this.passes.get(term) ?? 0) | passes);
    });
    return true;
  };

  private formBefore(op: ShapedOp, term: Term): Form | undefined {
    const { whole } = this;
    const [y] = op.outputs;
    const [form, passes] = [this.forms.get(y) as Form, this.passes.get(y) ?? 0];
    const isPerLine = sameShape(form, this.perLine);
    // Anything else is smaller than the lines, and would be computed again for each of them.
    if (!isPerLine && !sameShape(form, whole)) return undefined;
    if (op.type === 'Reshape') return form;
    if (isReduction(op.type)) return isPerLine && sameShape(linesOf(op) ?? [], whole) ? whole : undefined;
    const isRepeated = !isPerLine && (passes & (passes - 1)) !== 0;
    return isNestable(op) && !(isRepeated && isDear(op)) ? formOf(term, y, form) : undefined;
  }
}

/** For each op that reductions lead to, through elementwise ops and reshapes alone, the lines of the last. */
function linesUpstream({ ops }: ShapedProgram): Map<ShapedOp, Form> {
  const found = new Map<ShapedOp, Form>();
  for (const op of ops) {
    const isPassed = op.type === 'Reshape' || isNestable(op);
    const candidates = isPassed ? operandsOf(op.inputs).map((x) => x.op && found.get(x.op)) : [linesOf(op)];
    // A result for each element is worth it only along rows, where the line is still in the cache.
    const lines = candidates.find(
      (form) => form && [form[0] * form[2], form[2] === 1 && form[0] * form[1]].includes(op.outputs[0].size),
    );
    if (lines) found.set(op, lines);
  }
  return found;
}

interface Fusion {
  readonly xs: readonly (readonly [Term, Form])[];
  readonly links: readonly Link[];
}

function findFusions(program: ShapedProgram): Map<ShapedOp, Fusion> {
  const fusions = new Map<ShapedOp, Fusion>();
  const taken = new Set<ShapedOp>();
  for (const [last, lines] of [...linesUpstream(program)].reverse()) {
    const [y] = last.outputs;
    if (taken.has(last) || last.type === 'Reshape' || y.dtype !== 'float32') continue;
    const fit = new Fit(lines, y);
    if (!fit.admits(last)) continue;
    const group = new Group(last).grow(fit.admits);
    const links = group.links(group.inputs);
    if (fit.reductions === 0 || links.length < 2) continue;
    for (const op of group.ops) taken.add(op);
    fusions.set(last, { xs: group.inputs.map((x) => [x, fit.forms.get(x) as Form]), links });
  }
  return fusions;
}

export function fuseReductions(program: ShapedProgram): ShapedProgram {
  const fusions = findFusions(program);
  return rewrite(program, (op, build) => {
    const fusion = fusions.get(op);
    if (!fusion) return undefined;
    const xs = fusion.xs.map(([x, form]) => build.reshape(x, form));
    return build.reshape(build.op('FusedReduction', { xs }, { links: fusion.links }), op.outputs[0].shape);
  });
}
