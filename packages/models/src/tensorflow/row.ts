import type { NamedAttrs, Tensor } from '@isotensor/core';
import type { Value } from '@isotensor/graph';
import type { Args, Params } from './params';

/** A tensor as a lowering sees it: a variable of the program, or at run time the tensor itself. */
export type Operand = Tensor | { name: string };

/** By slot, or one operand for each slot in turn. */
export type Operands = Record<string, Operand | Operand[] | undefined> | Operand[];

/** Adds a defined op to the program, or runs it. */
export interface Emit {
  (type: string, inputs: Operands, attrs?: NamedAttrs): Operand;
  several(count: number, type: string, inputs: Operands, attrs?: NamedAttrs): Operand[];
}

interface RowSpec<P extends Params> {
  /** The TensorFlow name with a small first letter, unless given. */
  readonly dlOpName?: string;
  readonly params: P;
  /** How many outputs it has. One, unless given. Inputs that are values may not be known yet. */
  readonly outputs?: number | ((args: Args<P, unknown>) => number);
  /** Attributes that cannot change its result. Any other that is not a param is refused. */
  readonly ignored?: readonly string[];
  /** The defined ops that it stands for. It is called at run time if a value is not known before. */
  lower?(args: Args<P, Operand>, emit: Emit): Operand | Operand[];
  /** For an op that must see its inputs' shapes or values. `earlierRuns` counts this node's own. */
  run?(args: Args<P, Tensor>, earlierRuns: number): Value | Value[];
  /** For a row with both: whether these attributes call for `run`. */
  needsShapes?(attributes: Args<P, undefined>): boolean;
}

/** All that is known about one TensorFlow op. */
export interface OpRow {
  readonly tfOpName: string;
  readonly dlOpName: string;
  /** @internal */
  readonly params: Params;
  /** @internal */
  readonly outputs: number | ((args: NamedAttrs) => number);
  /** @internal */
  readonly ignored?: readonly string[];
  /** @internal */
  readonly lower?: (args: NamedAttrs, emit: Emit) => Operand | Operand[];
  /** @internal */
  readonly run?: (args: NamedAttrs, earlierRuns: number) => Value | Value[];
  /** @internal */
  readonly needsShapes?: (attributes: NamedAttrs) => boolean;
}

/** One row for each of the names, which are separated by spaces. */
export function rows<P extends Params>(tfOpNames: string, spec: RowSpec<P>): OpRow[] {
  return tfOpNames.split(' ').map((tfOpName, _, [first]) => {
    const dlOpName = first[0].toLowerCase() + first.slice(1);
    return { tfOpName, dlOpName, outputs: 1, ...spec } as OpRow;
  });
}
