// Kernel code is TypeScript that runs once, and appends to the block that is open.
import type { Block, Statement } from './ir';

let current: Block | undefined;

export function openBlock(): Block {
  if (!current) throw new Error('Values of the kernel language can be made only inside a kernel.');
  return current;
}

export function append(statement: Statement): void {
  openBlock().statements.push(statement);
}

/** Runs `body`, and gives the block of all that it did. */
export function traceBlock(body: () => void): Block {
  const outer = current;
  const block: Block = (current = { statements: [], open: true });
  try {
    body();
  } finally {
    block.open = false;
    current = outer;
  }
  return block;
}
