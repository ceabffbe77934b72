// Arguments and results are trees: arrays and plain objects, with tensors or NdArrays among their leaves.

type Class<T> = abstract new (...args: never[]) => T;

function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Copies a tree, with each leaf of the given class replaced. `path` is like `[1]` or `.values`. */
export function mapLeaves<T>(
  tree: unknown,
  leaf: Class<T>,
  replace: (leaf: T, path: string) => unknown,
  path = '',
): unknown {
  if (tree instanceof leaf) return replace(tree, path);
  if (Array.isArray(tree)) return tree.map((each, i) => mapLeaves(each, leaf, replace, `${path}[${i}]`));
  if (!isRecord(tree)) return tree;
  return Object.fromEntries(
    Object.entries(tree).map(([key, each]) => [key, mapLeaves(each, leaf, replace, `${path}.${key}`)]),
  );
}

/** The leaves of the given class, by path. */
export function leavesOf<T>(tree: unknown, leaf: Class<T>): Map<string, T> {
  const leaves = new Map<string, T>();
  mapLeaves(tree, leaf, (each, path) => leaves.set(path, each));
  return leaves;
}
