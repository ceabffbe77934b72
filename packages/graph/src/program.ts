/** One use of an op, as plain data. */
export interface OpDesc {
  /** The name that the op was defined under. */
  readonly type: string;
  /** The variables that it reads, slot after slot. */
  readonly inputs?: readonly string[];
  /** The variables that it writes, slot after slot. */
  readonly outputs?: readonly string[];
  /** `input_format` and `output_format` are the offsets that cut the names into slots. */
  readonly attrs?: Readonly<Record<string, unknown>>;
  /** Variables that it waits for without reading them. It is skipped when one of them is left empty. */
  readonly after?: readonly string[];
  /** What errors call it, such as its node in a model's file. The ops that stand for one node share it. */
  readonly name?: string;
  /** The type of that node, in the file's own words. */
  readonly origin?: string;
}

/**
 * A block of ops over named variables. The ops come in any order, and each variable is written once.
 * A loop, a branch or a call holds its blocks in its attributes. They see their `inputs` and the executor's
 * constants, and nothing of the outer block. A block may be used many times, and inside itself.
 */
export interface Program {
  readonly inputs: readonly string[];
  readonly ops: readonly OpDesc[];
  readonly outputs: readonly string[];
}

/** How errors refer to an op. */
export function describeOp({ name, type, outputs }: OpDesc): string {
  return name === undefined ? `${type} (${outputs?.join(', ') ?? ''})` : `node '${name}'`;
}

export function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? String(error);
}
