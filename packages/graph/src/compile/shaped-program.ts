// A program whose shapes are known: what a trace gives, and what the passes work on.
import type { DataType, NamedAttrs, Tensor, TensorSpec } from '@isotensor/core';
import { getOpDefinition, type OpDefinition, type Shape, sizeFromShape } from '@isotensor/core/backend';

/** One value of such a program: an input, a captured tensor or the result of an op. */
export class Term implements TensorSpec {
  readonly shape: Shape;
  readonly dtype: DataType;
  readonly size: number;
  op: ShapedOp | undefined = undefined;
  /** Its value while the trace lasts, if that is at hand. An input has that of the first call. */
  tensor: Tensor | undefined = undefined;
  /** How often ops and the program's outputs refer to it. `prune` counts, and `rewrite` keeps count. */
  uses = 0;

  /** @param isConstant whether it is the same in every run. */
  constructor(
    { shape, dtype }: TensorSpec,
    readonly isConstant: boolean,
  ) {
    this.shape = [...shape];
    this.dtype = dtype;
    this.size = sizeFromShape(shape);
  }
}

export type Operands<T = Term> = Record<string, T | T[] | undefined>;

export interface ShapedOp {
  /** The name of its kernel. */
  readonly name: string;
  /** The same, or '' where the kernel is not ours: no pass may then assume what it computes. */
  readonly type: string;
  inputs: Operands;
  readonly attrs: NamedAttrs;
  readonly outputs: readonly Term[];
  /** Whether its kernel gives a list, even of one. */
  readonly givesList: boolean;
  /** Whether the same inputs give the same results. */
  readonly isPure: boolean;
}

export interface ShapedProgram {
  readonly inputs: readonly Term[];
  /** In an order in which they can run. */
  readonly ops: readonly ShapedOp[];
  readonly outputs: readonly Term[];
}

export function operandsOf<T>(inputs: Operands<T>): T[] {
  const operands: T[] = [];
  for (const slot in inputs) {
    const held = inputs[slot];
    if (Array.isArray(held)) for (const item of held) operands.push(item);
    else if (held) operands.push(held);
  }
  return operands;
}

export function mapOperands<T, U>(inputs: Operands<T>, map: (operand: T) => U): Operands<U> {
  const mapped: Operands<U> = {};
  for (const slot in inputs) {
    const held = inputs[slot];
    if (held) mapped[slot] = Array.isArray(held) ? held.map((item) => map(item)) : map(held);
  }
  return mapped;
}

/** The one term in a slot. */
export const operand = (op: ShapedOp, slot: string): Term => op.inputs[slot] as Term;

/** An op whose outputs are known. */
export function shapedOp(
  call: Pick<ShapedOp, 'name' | 'type' | 'inputs' | 'attrs' | 'isPure'>,
  specs: TensorSpec | TensorSpec[],
): ShapedOp {
  const { name, type, inputs, attrs, isPure } = call;
  const isConstant = isPure && operandsOf(inputs).every((term) => term.isConstant);
  const givesList = Array.isArray(specs);
  const outputs = (givesList ? specs : [specs]).map((spec) => new Term(spec, isConstant));
  const op = { name, type, inputs, attrs, outputs, givesList, isPure };
  for (const output of outputs) output.op = op;
  return op;
}

/** A use of one of core's ops, checked as an eager call is. */
export function inferredOp(name: string, operands: Operands, givenAttrs: NamedAttrs = {}): ShapedOp {
  const definition = getOpDefinition(name) as OpDefinition;
  const attrs = definition.resolveAttrs(givenAttrs);
  const inputs = mapOperands(operands, (term) => term);
  const specs = definition.infer(inputs as Record<string, Term | Term[]>, attrs) as TensorSpec | TensorSpec[];
  return shapedOp({ name, type: name, inputs, attrs, isPure: true }, specs);
}
