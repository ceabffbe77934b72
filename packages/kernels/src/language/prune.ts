import type { Block, Statement } from './ir';
import type { Value } from './value';

/**
 * A block without the values that nothing needs. `isNeeded` names those that count for their own sake: results,
 * and operations with an effect. Registers and control flow are always kept.
 */
export function pruned(block: Block, isNeeded: (value: Value) => boolean): Block {
  const used = new Set<Value>();

  function keep(statement: Statement): Statement[] {
    if (statement.kind === 'value') {
      if (!used.has(statement.value) && !isNeeded(statement.value)) return [];
      for (const arg of statement.value.args) used.add(arg);
      return [statement];
    }
    if (statement.kind === 'assign') {
      used.add(statement.value);
      return [statement];
    }
    if (statement.kind === 'loop') {
      used.add(statement.start).add(statement.end);
      return [{ ...statement, body: prune(statement.body) }];
    }
    used.add(statement.condition);
    const { body, otherwise } = statement;
    return [{ ...statement, body: prune(body), otherwise: otherwise && prune(otherwise) }];
  }

  // Backwards, since a value's uses all come after it.
  function prune({ statements }: Block): Block {
    return { statements: statements.toReversed().flatMap(keep).reverse(), open: false };
  }

  return prune(block);
}
