// Scopes are marks in one stack of tensors, so that opening one allocates nothing. Every op opens two.
import { Tensor } from '../tensor/tensor';

const tracked: Tensor[] = [];
let depth = 0;

/** Puts a tensor in the innermost scope, if there is one. */
export function track<T extends Tensor>(tensor: T): T {
  if (depth > 0) tracked.push(tensor);
  return tensor;
}

/** Opens a scope, and returns the mark that closes it. */
export function openScope(): number {
  depth++;
  return tracked.length;
}

/** Whether `tensor` is all that was made since `mark`. */
export function isOnlyTensorSince(mark: number, tensor: unknown): boolean {
  return tracked.length === mark + 1 && tracked[mark] === tensor;
}

/** Disposes what was made since `mark`. The tensors in `result` pass to the enclosing scope instead. */
export function closeScope(mark: number, result?: unknown): void {
  depth--;
  if (isOnlyTensorSince(mark, result)) {
    if (depth === 0) tracked.pop();
  } else if (tracked.length > mark) {
    const spared = typeof result !== 'object' || result instanceof Tensor ? undefined : tensorsIn(result);
    let end = mark;
    for (let i = mark; i < tracked.length; i++) {
      const tensor = tracked[i];
      if (tensor.kept) continue;
      if (tensor !== result && !spared?.has(tensor)) tensor.dispose();
      else if (depth > 0) tracked[end++] = tensor;
    }
    tracked.length = end;
  }
}

/** Closes a scope without disposing anything, and hands over the tensors that it held. */
export function suspendScope(mark: number): Tensor[] {
  depth--;
  return tracked.splice(mark);
}

/** The tensors anywhere inside arrays, objects, maps and sets. */
export function tensorsIn(container: unknown): Set<Tensor> {
  const found = new Set<Tensor>();
  // A set's iterator also visits what is added on the way, once each, so cycles end.
  const reached = new Set<unknown>([container]);
  for (const value of reached) {
    if (value instanceof Tensor) found.add(value);
    else if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value)) {
      const children = value instanceof Map || value instanceof Set ? value.values() : Object.values(value);
      for (const child of children) if (typeof child === 'object') reached.add(child);
    }
  }
  return found;
}

/** Runs `body` in a scope of its own. */
export function scoped<T>(body: () => T): T {
  const mark = openScope();
  let result: T | undefined;
  try {
    return (result = body());
  } finally {
    closeScope(mark, result);
  }
}
