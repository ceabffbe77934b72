import { getOpDefinition, peek } from '@isotensor/core/backend';
import { type Link, MAX_LINKS, MAX_OPERANDS } from '@isotensor/core/internal';
import { operand, operandsOf, type ShapedOp, type ShapedProgram, type Term } from '../compile/shaped-program';
import { isElementwise } from './elementwise';
import { type Builder, rewrite } from './rewrite';

/** The value of a float32 constant of one element, if the host holds it. A kernel takes it without a buffer. */
function numberOf({ isConstant, size, dtype, op, tensor }: Term): number | undefined {
  if (!isConstant || size !== 1 || dtype !== 'float32') return undefined;
  if (tensor) return peek(tensor)?.[0];
  if (op?.type === 'Reshape') return numberOf(operand(op, 'x'));
  return op?.type === 'Fill' ? Math.fround(Number(op.attrs.value)) : undefined;
}

/** Elementwise ops whose results, but for that of the last, nothing else needs. It grows from the last back. */
class Chain {
  /** The last comes first. */
  readonly ops: ShapedOp[] = [];
  /** What its ops read from outside, and how often. */
  private readonly reads = new Map<Term, number>();

  /** Adds an op if the chain makes all the uses of its result, and one kernel can take them both. */
  absorb(op: ShapedOp): boolean {
    const [y] = op.outputs;
    const operands = operandsOf(op.inputs);
    if (this.ops.length > 0) {
      // A smaller result would be computed again for each element that it is broadcast to.
      if (this.reads.get(y) !== y.uses || y.size !== this.ops[0].outputs[0].size) return false;
      const terms = [...new Set([...this.reads.keys(), ...operands])].filter((term) => term !== y);
      const numbers = terms.filter((term) => numberOf(term) !== undefined).length;
      if (terms.length - numbers > MAX_OPERANDS || this.ops.length + numbers >= MAX_LINKS) return false;
    }
    this.reads.delete(y);
    for (const term of operands) this.reads.set(term, (this.reads.get(term) ?? 0) + 1);
    this.ops.push(op);
    return true;
  }
}

function findChains({ ops }: ShapedProgram): Map<ShapedOp, Chain> {
  const byLast = new Map<ShapedOp, Chain>();
  const readers = new Map<Term, Chain>();
  for (const op of ops.toReversed()) {
    if (!isElementwise(op) || op.outputs[0].isConstant) continue;
    let chain = readers.get(op.outputs[0]);
    if (!chain?.absorb(op)) {
      byLast.set(op, (chain = new Chain()));
      chain.absorb(op);
    }
    for (const term of operandsOf(op.inputs)) readers.set(term, chain);
  }
  return byLast;
}

function fused(build: Builder, ops: readonly ShapedOp[]): Term {
  const results = ops.map(({ outputs }) => outputs[0]);
  const read = [...new Set(ops.flatMap(({ inputs }) => operandsOf(inputs)))].filter(
    (term) => !results.includes(term),
  );
  const xs = read.filter((term) => numberOf(term) === undefined);
  const numbers = read.filter((term) => !xs.includes(term));
  const order = [...xs, ...numbers, ...results];
  const links: Link[] = [
    ...numbers.map((term) => ({
      op: 'Fill',
      operands: [],
      attrs: { shape: [], value: numberOf(term), dtype: 'float32' },
    })),
    ...ops.map((op) => ({
      op: op.type,
      operands:
        getOpDefinition(op.type)?.inputSlots.map(({ name }) => order.indexOf(operand(op, name))) ?? [],
      attrs: op.attrs,
    })),
  ];
  return build.reshape(build.op('FusedElementwise', { xs }, { links }), results[results.length - 1].shape);
}

/** Makes one kernel of each chain of elementwise ops, with their broadcasts and casts. */
export function fuseElementwise(program: ShapedProgram): ShapedProgram {
  const chains = findChains(program);
  return rewrite(program, (op, build) => {
    const ops = chains.get(op)?.ops ?? [];
    return ops.length > 1 ? fused(build, ops.toReversed()) : undefined;
  });
}
