import type { MappedNode } from './operation-mapper';

/** The edge that leads from the end of a loop's body back to its start. */
export function closesLoop(from: MappedNode, to: MappedNode): boolean {
  return from.op === 'nextIteration' && to.op === 'merge';
}

/** The nodes, each after its inputs. Throws for an input that does not exist, and for a cycle. */
export function orderNodes(nodes: Readonly<Record<string, MappedNode>>): MappedNode[] {
  const waiting = new Map<MappedNode, number>();
  const ordered: MappedNode[] = [];
  for (const node of Object.values(nodes)) {
    const absent = [...node.reads.map((read) => read.node), ...node.waitsFor].find((name) => !nodes[name]);
    if (absent !== undefined)
      throw new Error(`node '${node.name}' has the input '${absent}', but no node is called so`);
    const { size } = new Set(node.inputs.filter((input) => !closesLoop(input, node)));
    if (size === 0) ordered.push(node);
    else waiting.set(node, size);
  }
  // The list grows while it is walked.
  for (const node of ordered) {
    for (const child of node.children) {
      if (closesLoop(node, child)) continue;
      const left = (waiting.get(child) ?? 0) - 1;
      if (left > 0) waiting.set(child, left);
      else if (waiting.delete(child)) ordered.push(child);
    }
  }
  if (waiting.size === 0) return ordered;
  // What is left lies on a cycle or after one. Going backwards ends up on it.
  const seen = new Set<MappedNode>();
  let [node] = waiting.keys();
  while (!seen.has(node)) {
    const last = node;
    seen.add(last);
    node = last.inputs.find((input) => waiting.has(input) && !closesLoop(input, last)) ?? last;
  }
  throw new Error(`the graph has a cycle: node '${node.name}' depends on its own result`);
}
