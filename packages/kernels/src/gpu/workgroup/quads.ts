// Finds the portable kernels whose threads can each take four neighbouring elements, with one load for each operand.
import type { Block, KernelSource, Value } from '../../language';

/** The code is repeated four times, and past this length it is not memory that such a kernel waits for. */
const MAX_STATEMENTS = 200;

export interface QuadPlan {
  /** The loads whose index is the last coordinate plus a base. No other load depends on that coordinate. */
  readonly loads: ReadonlySet<Value>;
  /** The arguments that must be multiples of 4, for the bases and the rows of the output to be so. */
  readonly aligned: readonly number[];
}

export function planQuads({ body, rank }: KernelSource): QuadPlan | undefined {
  const [varying, loads] = [new Set<Value>(), new Set<Value>()];
  const aligned = rank > 1 ? [rank - 1] : [];
  const isLast = ({ op, immediate }: Value): boolean => op === 'coordinate' && immediate === rank - 1;
  let length = 0;

  function canAlign({ op, args, immediate }: Value): boolean {
    if (op === 'argument') aligned.push(immediate as number);
    else if (op === 'add') return args.every(canAlign);
    else if (op === 'mul') return args.some(canAlign);
    return op === 'argument';
  }

  function isContiguous({ op, args: [base, column] }: Value): boolean {
    return op === 'add' && isLast(column) && !varying.has(base) && canAlign(base);
  }

  function suits(block: Block): boolean {
    length += block.statements.length;
    return block.statements.every((statement) => {
      if (statement.kind === 'loop') return false;
      if (statement.kind === 'when')
        return suits(statement.body) && (!statement.otherwise || suits(statement.otherwise));
      const { value } = statement;
      if (statement.kind === 'assign') return true;
      if (!isLast(value) && value.op !== 'read' && !value.args.some((arg) => varying.has(arg))) return true;
      varying.add(value);
      if (value.op !== 'load') return true;
      loads.add(value);
      return block === body && isContiguous(value.args[0]);
    });
  }

  return suits(body) && length <= MAX_STATEMENTS ? { loads, aligned } : undefined;
}
