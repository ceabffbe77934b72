import { Local, loop, when } from './control';
import type { Block, Register } from './ir';
import { emit, type Value } from './value';

/** Gives what stands for a value, whose operands are `args` by now, or `undefined` to repeat its operation. */
export type Substitute = (value: Value, args: readonly Value[]) => Value | undefined;

/** Does all that a block did once more, in the open block, and gives what has become of `result`. */
export function retrace(block: Block, result: Value, substitute: Substitute): Value {
  const values = new Map<Value, Value>();
  const locals = new Map<Register, Local>();
  const now = <V extends Value>(value: V): V => (values.get(value) as V | undefined) ?? value;

  function repeat(value: Value): Value {
    if (value.op === 'read') return (locals.get(value.immediate as Register) as Local).get();
    const args = value.args.map(now);
    return substitute(value, args) ?? emit(value.op, value.type, args, value.immediate);
  }

  function play({ statements }: Block): void {
    for (const statement of statements) {
      if (statement.kind === 'value') values.set(statement.value, repeat(statement.value));
      else if (statement.kind === 'assign') {
        const known = locals.get(statement.register);
        if (known) known.set(now(statement.value));
        else locals.set(statement.register, new Local(now(statement.value)));
      } else if (statement.kind === 'when') {
        const { condition, body, otherwise } = statement;
        when(now(condition), () => play(body), otherwise && (() => play(otherwise)));
      } else {
        const { start, end, step, counter, body } = statement;
        loop({ from: now(start), to: now(end), step }, (next) => {
          values.set(counter, next);
          play(body);
        });
      }
    }
  }

  play(block);
  return now(result);
}
