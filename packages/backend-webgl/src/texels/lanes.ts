// What differs between the four neighbours of a texel, when a portable kernel computes them together.
import {
  type Block,
  constantOf,
  type KernelSource,
  type Register,
  type Statement,
  type Value,
} from '@isotensor/kernels';

export interface Lanes {
  /** The values and the registers that differ. */
  readonly varying: ReadonlySet<Value | Register>;
  /** The loads of four neighbours. Each is one fetch if the first of them starts a texel. */
  readonly runs: readonly Value[];
}

/** Whether an index is the last coordinate plus something that all lanes share. */
function isRun(value: Value, varying: Lanes['varying']): boolean {
  if (!varying.has(value)) return false;
  const [a, b] = value.args;
  if (value.op === 'add' && !varying.has(a)) return isRun(b, varying);
  if (value.op === 'add' || value.op === 'sub') return !varying.has(b) && isRun(a, varying);
  return value.op === 'coordinate';
}

/** It gives `undefined` if the lanes may take different numbers of turns in a loop. */
export function lanesOf(source: KernelSource): Lanes | undefined {
  const varying = new Set<Value | Register>();
  const loads = new Set<Value>();
  /** The innermost branch on which the lanes differ, around the place where each register was made. */
  const homes = new Map<Register, Statement | undefined>();
  let loopsTogether = true;

  function visit({ statements }: Block, branch?: Statement): void {
    for (const statement of statements) {
      if (statement.kind === 'value') {
        const { value } = statement;
        const { op, args, immediate } = value;
        if (op === 'load') loads.add(value);
        const isSeed =
          op === 'coordinate' ? immediate === source.rank - 1 : varying.has(immediate as Register);
        if (isSeed || args.some((arg) => varying.has(arg))) varying.add(value);
      } else if (statement.kind === 'assign') {
        const { register, value } = statement;
        if (!homes.has(register)) homes.set(register, branch);
        if (varying.has(value) || homes.get(register) !== branch) varying.add(register);
      } else if (statement.kind === 'when') {
        const inner = varying.has(statement.condition) ? statement : branch;
        visit(statement.body, inner);
        if (statement.otherwise) visit(statement.otherwise, inner);
      } else {
        if (varying.has(statement.start) || varying.has(statement.end)) loopsTogether = false;
        visit(statement.body, branch);
      }
    }
  }

  // A register may turn out to differ only after it has been read.
  for (let known = -1; known !== varying.size; visit(source.body)) {
    known = varying.size;
    homes.clear();
  }
  if (!loopsTogether) return undefined;
  return { varying, runs: [...loads].filter(({ args: [index] }) => isRun(index, varying)) };
}

/** Whether an index is sure to be a multiple of four in the first lane, with these arguments. */
export function startsTexel(index: Value, lastAxis: number, args: readonly number[]): boolean {
  const check = (value: Value): boolean => startsTexel(value, lastAxis, args);
  const { op, immediate } = index;
  if (op === 'add' || op === 'sub') return index.args.every(check);
  if (op === 'mul') return index.args.some(check);
  if (op === 'coordinate') return immediate === lastAxis;
  return (op === 'argument' ? args[immediate as number] : (constantOf(index) ?? 1)) % 4 === 0;
}
