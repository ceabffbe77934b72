import type { NamedAttrs, Tensor } from '@isotensor/core';
import type { Program, Value } from '@isotensor/graph';
import type { Operand, Operands } from '../op-slots';
import type { State } from '../model-data';
import type { Args, Params } from './params';

export type { Operand, Operands };

/** Adds a defined op to the program, or runs it. */
export interface Emit {
  (type: string, inputs: Operands, attrs?: NamedAttrs): Operand;
  several(count: number, type: string, inputs: Operands, attrs?: NamedAttrs): Operand[];
}

/** The block of one of the graph's functions. Its ops may not be there yet. */
export type BlockOf = (functionName: string) => Program;

export type Assets = ReadonlyMap<string, Uint8Array>;

/** What a row tells of its op, apart from how to compute it. */
interface Traits<Name> {
  /** Attributes that cannot change its result. Any other that is not a param is refused. */
  readonly ignored?: readonly string[];
  /** For an op whose outputs are a list and then one more: the name of that one. */
  readonly lastOutput?: string;
  /** For arithmetic that can leave an integer type's range: the params that have the type `T`. */
  readonly overflows?: readonly Name[];
  /** Whether its first input is a variable of TensorFlow 1 itself, and not its value. */
  readonly takesReference?: boolean;
  /** Whether its output is that same variable. */
  readonly givesReference?: boolean;
  /** Whether it runs for its effect. Its one output is a dummy, for other nodes to wait on. */
  readonly isEffect?: boolean;
}

interface RowSpec<P extends Params> extends Traits<keyof P> {
  /** The TensorFlow name with a small first letter, unless given. */
  readonly dlOpName?: string;
  readonly params: P;
  /**
   * The names of its outputs if it has several, or the length of their list, for which inputs that are values
   * may not be known yet.
   */
  readonly outputs?: readonly string[] | ((args: Args<P, unknown>) => number);
  /** The defined ops that it stands for. It is called at run time if a value is not known before. */
  lower?(args: Args<P, Operand>, emit: Emit, blockOf: BlockOf): Operand | Operand[];
  /** For an op that must see its inputs' shapes or values. `earlierRuns` counts this node's own. */
  run?(args: Args<P, Tensor>, earlierRuns: number): Value | Value[];
  /** For a row with both: whether these attributes call for `run`. */
  needsShapes?(attributes: Args<P, undefined>): boolean;
  /** For an op that stands for something that lasts from run to run. Any `lower` gets that as its input. */
  state?(attributes: Args<P, undefined>, assets: Assets): State;
}

/** All that is known about one TensorFlow op. */
export interface OpRow extends Traits<string> {
  readonly tfOpName: string;
  readonly dlOpName: string;
  readonly params: Params;
  readonly outputs?: readonly string[] | ((args: NamedAttrs) => number);
  readonly lower?: (args: NamedAttrs, emit: Emit, blockOf: BlockOf) => Operand | Operand[];
  readonly run?: (args: NamedAttrs, earlierRuns: number) => Value | Value[];
  readonly needsShapes?: (attributes: NamedAttrs) => boolean;
  readonly state?: (attributes: NamedAttrs, assets: Assets) => State;
}

/** One row for each of the names, which are separated by spaces. */
export function rows<P extends Params>(tfOpNames: string, spec: RowSpec<P>): OpRow[] {
  return tfOpNames.split(' ').map((tfOpName, _, [first]) => {
    const dlOpName = first[0].toLowerCase() + first.slice(1);
    return { tfOpName, dlOpName, ...spec } as OpRow;
  });
}
