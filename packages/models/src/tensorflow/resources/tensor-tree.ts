// Tensors by index, in a tree that never changes. A change copies one path and shares the rest, so a loop that
// fills a list takes linear time. Each node counts its users, and frees what it holds after the last.
import { clone, keep, type Tensor } from '@isotensor/core';

const BITS = 4;
const LEVELS = 6;
export const MAX_LENGTH = 2 ** (BITS * LEVELS);

interface TreeNode {
  users: number;
  readonly children: readonly Tree[];
  /** Only a leaf has one. */
  readonly tensor?: Tensor;
}

/** Whoever gets one from a function here must release it. */
export type Tree = TreeNode | undefined;

const branchAt = (index: number, level: number): number => (index >> (BITS * (level - 1))) & (2 ** BITS - 1);

export function retain(tree: Tree): Tree {
  if (tree) tree.users++;
  return tree;
}

export function release(tree: Tree): void {
  if (!tree || --tree.users > 0) return;
  tree.tensor?.dispose();
  tree.children.forEach(release);
}

/** The tensor stays the tree's. */
export function lookUp(tree: Tree, index: number): Tensor | undefined {
  for (let level = LEVELS; level > 0; level--) tree = tree?.children[branchAt(index, level)];
  return tree?.tensor;
}

export function withTensor(tree: Tree, index: number, tensor: Tensor, level = LEVELS): Tree {
  if (level === 0) return { users: 1, children: [], tensor: keep(clone(tensor)) };
  const branch = branchAt(index, level);
  const changed = withTensor(tree?.children[branch], index, tensor, level - 1);
  const children = tree?.children.map((child, i) => (i === branch ? undefined : retain(child))) ?? [];
  children[branch] = changed;
  return { users: 1, children };
}

/** Without the tensors from `index` on. */
export function cutAt(tree: Tree, index: number, level = LEVELS): Tree {
  if (!tree || level === 0) return undefined;
  const branch = branchAt(index, level);
  const children = tree.children.slice(0, branch).map(retain);
  children[branch] = cutAt(tree.children[branch], index, level - 1);
  return { users: 1, children };
}
