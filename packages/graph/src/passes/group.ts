// Ops that become the links of one fused op.
import { getOpDefinition, peek } from '@isotensor/core/backend';
import { isReduction, type Link, MAX_LINKS, MAX_OPERANDS } from '@isotensor/core/internal';
import { operand, operandsOf, type ShapedOp, type Term } from '../compile/shaped-program';

/** The value of a float32 constant of one element, if the host holds it. A kernel takes it without a buffer. */
export function numberOf({ isConstant, size, dtype, op, tensor }: Term): number | undefined {
  if (!isConstant || size !== 1 || dtype !== 'float32') return undefined;
  if (tensor) return peek(tensor)?.[0];
  if (op?.type === 'Reshape') return numberOf(operand(op, 'x'));
  return op?.type === 'Fill' ? Math.fround(Number(op.attrs.value)) : undefined;
}

export const isNumber = (term: Term): boolean => numberOf(term) !== undefined;

/** Ops whose results, but for that of the last, nothing else needs. It grows from the last back. */
export class Group {
  /** The last comes first. */
  readonly ops: ShapedOp[] = [];
  /** What its ops read from outside, and how often. What was read most lately comes last. */
  private readonly reads = new Map<Term, number>();

  constructor(last: ShapedOp) {
    this.add(last);
  }

  get result(): Term {
    return this.ops[0].outputs[0];
  }

  /** The terms that it reads, but for numbers. */
  get inputs(): Term[] {
    return [...this.reads.keys()].filter((term) => !isNumber(term));
  }

  /** Whether it makes all the uses of a term. */
  owns(term: Term): boolean {
    return this.reads.get(term) === term.uses;
  }

  /** Adds an op if the group makes all the uses of its result, one kernel can take them both, and it `fits`. */
  absorb(op: ShapedOp, fits: (op: ShapedOp) => boolean): boolean {
    const [y] = op.outputs;
    if (!this.owns(y) || y.isConstant) return false;
    const terms = [...new Set([...this.reads.keys(), ...operandsOf(op.inputs)])].filter((term) => term !== y);
    const numbers = terms.filter(isNumber).length;
    // Each reduction may need a buffer for its totals.
    const buffers = terms.length - numbers + [op, ...this.ops].filter(({ type }) => isReduction(type)).length;
    if (buffers > MAX_OPERANDS || this.ops.length + numbers >= MAX_LINKS || !fits(op)) return false;
    this.add(op);
    return true;
  }

  /** Absorbs all that it can. */
  grow(fits: (op: ShapedOp) => boolean): this {
    for (const { op } of this.reads.keys()) if (op?.outputs.length === 1) this.absorb(op, fits);
    return this;
  }

  /**
   * Its ops over these inputs. A reshape makes no link: the inputs must have shapes that do without it.
   * To be called before a rewrite, which changes the inputs of its ops.
   */
  links(xs: readonly Term[]): Link[] {
    const numbers = [...this.reads.keys()].filter(isNumber);
    const positions = new Map([...xs, ...numbers].map((term, position) => [term, position]));
    const links: Link[] = numbers.map((term) => ({
      op: 'Fill',
      operands: [],
      attrs: { shape: [], value: numberOf(term), dtype: 'float32' },
    }));
    for (const op of this.ops.toReversed()) {
      const slots = getOpDefinition(op.type)?.inputSlots ?? [];
      const operands = slots.map(({ name }) => positions.get(operand(op, name)) as number);
      if (op.type !== 'Reshape') links.push({ op: op.type, operands, attrs: op.attrs });
      positions.set(op.outputs[0], op.type === 'Reshape' ? operands[0] : xs.length + links.length - 1);
    }
    return links;
  }

  private add(op: ShapedOp): void {
    this.reads.delete(op.outputs[0]);
    for (const term of operandsOf(op.inputs)) {
      const count = this.reads.get(term) ?? 0;
      this.reads.delete(term);
      this.reads.set(term, count + 1);
    }
    this.ops.push(op);
  }
}
