import { running } from './errors';
import { observedOp, observers } from './hooks';
import { closeScope, openScope } from './scope';

/**
 * Makes a function one of the public ops: errors carry `name`, and whatever it makes on the way to its
 * result is freed, also when it throws.
 */
export function publicOp<F extends (...args: never[]) => unknown>(name: string, body: F): F {
  const wrapper = (...args: never[]): unknown => {
    const caller = running.op;
    running.op ??= name;
    const mark = openScope();
    let result: unknown;
    try {
      return (result =
        observers.length > 0 ? observedOp(name, body.bind(undefined, ...args), wrapper) : body(...args));
    } finally {
      closeScope(mark, result);
      running.op = caller;
    }
  };
  return Object.defineProperty(wrapper, 'name', { value: name }) as F;
}
