import { describeOp, type OpDesc, type Program } from './program';

/** The op that writes each variable. */
export type Writers = ReadonlyMap<string, OpDesc>;

const found = new WeakMap<readonly OpDesc[], Writers>();

/** As `findWriters`, but once for a block, however many ops use it. */
export function writersOf({ ops }: Program): Writers {
  if (!found.has(ops)) found.set(ops, findWriters(ops));
  return found.get(ops) as Writers;
}

export function findWriters(ops: readonly OpDesc[]): Writers {
  const writers = new Map<string, OpDesc>();
  for (const op of ops) {
    for (const name of op.outputs ?? []) {
      const other = writers.get(name);
      if (other)
        throw new Error(`'${name}' is written twice: by ${describeOp(other)} and by ${describeOp(op)}`);
      writers.set(name, op);
    }
  }
  return writers;
}

/** All the variables that an op waits for. */
export function awaited({ inputs = [], after = [] }: OpDesc): readonly string[] {
  return after.length === 0 ? inputs : [...after, ...inputs];
}

interface Visit {
  readonly op: OpDesc | undefined;
  readonly needs: readonly string[];
  next: number;
}

/**
 * The ops that the fetches need, in an order in which they can run. Depth first, so that a value is made
 * shortly before its use.
 */
export function prune(
  writers: Writers,
  fetches: readonly string[],
  isGiven: (name: string) => boolean,
): OpDesc[] {
  const done = new Set<OpDesc>();
  const open = new Set<OpDesc>();
  const missing = new Map<string, string>();
  const path: Visit[] = [{ op: undefined, needs: fetches, next: 0 }];
  while (path.length > 0) {
    const visit = path[path.length - 1];
    if (visit.next === visit.needs.length) {
      if (visit.op) done.add(visit.op);
      path.pop();
      continue;
    }
    const name = visit.needs[visit.next++];
    if (isGiven(name)) continue;
    const op = writers.get(name);
    if (!op) missing.set(name, visit.op ? `read by ${describeOp(visit.op)}` : 'fetched');
    else if (!done.has(op)) {
      if (open.has(op)) throw new Error(`There is a cycle: ${describeOp(op)} depends on its own result.`);
      open.add(op);
      path.push({ op, needs: awaited(op), next: 0 });
    }
  }
  if (missing.size > 0) {
    const names = [...missing].slice(0, 20).map(([name, use]) => `'${name}' (${use})`);
    const error = new Error(`No value is fed or computed for ${names.join(', ')}.`);
    throw Object.assign(error, { missing: [...missing.keys()] });
  }
  return [...done];
}
