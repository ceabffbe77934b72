// Finds what, in a portable kernel, differs along a row of its output.
import type { Block, KernelSource, Register, Statement, Value } from '@isotensor/kernels';

type Item = Value | Register;

export interface Variance {
  /** The values and registers that need a vector. */
  readonly varying: ReadonlySet<Item>;
  /** The top-level statements, split into those that run once for a row and those that run for each vector. */
  readonly perRow: readonly Statement[];
  readonly perVector: readonly Statement[];
}

export function analyzeVariance({ body, rank }: KernelSource): Variance {
  const varying = new Set<Item>();
  // A register can turn out to vary after it has been read, in a loop. So this runs until nothing changes.
  for (let known = -1; known !== varying.size;) {
    known = varying.size;
    spread(body, false, rank - 1, varying);
  }
  return { varying, ...splitByRow(body, varying) };
}

function spread(block: Block, divergent: boolean, lastAxis: number, varying: Set<Item>): void {
  for (const statement of block.statements) {
    if (statement.kind === 'value') {
      const { value } = statement;
      const isColumn = value.op === 'coordinate' && value.immediate === lastAxis;
      if (isColumn || itemsOf(statement).some((item) => varying.has(item))) varying.add(value);
    } else if (statement.kind === 'assign') {
      if (divergent || varying.has(statement.value)) varying.add(statement.register);
    } else if (statement.kind === 'loop') {
      const { start, end, counter, body } = statement;
      if (varying.has(start)) varying.add(counter);
      spread(body, divergent || varying.has(start) || varying.has(end), lastAxis, varying);
    } else {
      for (const branch of [statement.body, statement.otherwise]) {
        if (branch) spread(branch, divergent || varying.has(statement.condition), lastAxis, varying);
      }
    }
  }
}

/** All that a statement makes, uses or sets, at any depth. */
function itemsOf(statement: Statement): Item[] {
  switch (statement.kind) {
    case 'value': {
      const { value } = statement;
      return [value, ...(value.op === 'read' ? [value.immediate as Register] : value.args)];
    }
    case 'assign':
      return [statement.register, statement.value];
    case 'loop':
      return [statement.start, statement.end, ...statement.body.statements.flatMap(itemsOf)];
    case 'when': {
      const inside = [...statement.body.statements, ...(statement.otherwise?.statements ?? [])];
      return [statement.condition, ...inside.flatMap(itemsOf)];
    }
  }
}

/** A statement stays with the vectors if it uses their values, or shares a register with one that does. */
function splitByRow(
  { statements }: Block,
  varying: ReadonlySet<Item>,
): Pick<Variance, 'perRow' | 'perVector'> {
  const bound = new Set(varying);
  const inner = new Set<Statement>();
  const items = statements.map(itemsOf);
  for (let known = -1; known !== inner.size;) {
    known = inner.size;
    statements.forEach((statement, i) => {
      if (inner.has(statement) || !items[i].some((item) => bound.has(item))) return;
      inner.add(statement);
      if (statement.kind === 'value') bound.add(statement.value);
      for (const item of items[i]) if (!('op' in item)) bound.add(item);
    });
  }
  return {
    perRow: statements.filter((statement) => !inner.has(statement)),
    perVector: statements.filter((statement) => inner.has(statement)),
  };
}
