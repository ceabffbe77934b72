import type { Block, Value } from '@isotensor/kernels';

export function isStore({ op }: Value): boolean {
  return op.startsWith('cpu.store');
}

/** The values that stores, registers and control flow depend on. An encoder leaves out all others. */
export function liveValues(block: Block, live = new Set<Value>()): Set<Value> {
  // Backwards, since a value's uses all come after it.
  for (const statement of block.statements.toReversed()) {
    if (statement.kind === 'assign') live.add(statement.value);
    else if (statement.kind === 'loop')
      liveValues(statement.body, live).add(statement.start).add(statement.end);
    else if (statement.kind === 'when') {
      liveValues(statement.body, live).add(statement.condition);
      if (statement.otherwise) liveValues(statement.otherwise, live);
    } else if (isStore(statement.value) || live.has(statement.value)) {
      live.add(statement.value);
      for (const arg of statement.value.args) live.add(arg);
    }
  }
  return live;
}
