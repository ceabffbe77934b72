import { publicOp } from '@isotensor/core/internal';

export const OP_SCOPE_SUFFIX = '__op';

/** Makes an op of the one function in `named`: whatever it makes on the way to its result is freed. */
export function op<T extends CallableFunction>(named: Record<string, T>): T {
  const entries = Object.entries(named);
  if (entries.length !== 1) throw new Error(`op: expected one named function, but found ${entries.length}`);
  const [[name, body]] = entries;
  return publicOp(name.replace(/_$/, '') + OP_SCOPE_SUFFIX, body as unknown as () => unknown) as unknown as T;
}
