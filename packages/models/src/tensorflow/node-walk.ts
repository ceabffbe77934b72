// Finding one's way in a list of nodes that has not been checked yet.
import { listField, parseReference } from './graph-def';

/** The node that `node`, `node:1` or `^node` names. */
export function nodeOfInput(input: string, nodes: ReadonlyMap<string, unknown>): string {
  const isNode = (name: string): boolean => nodes.has(name);
  return input.startsWith('^') && !isNode(input) ? input.slice(1) : parseReference(input, isNode).node;
}

/** The names of the nodes that `inputs` name, and of all that these read or wait for. */
export function ancestors(inputs: readonly string[], nodes: ReadonlyMap<string, unknown>): Set<string> {
  const found = new Set(inputs.map((input) => nodeOfInput(input, nodes)));
  // The set grows while it is walked.
  for (const name of found) {
    for (const input of listField(nodes.get(name), 'input')) found.add(nodeOfInput(String(input), nodes));
  }
  return found;
}

/** A name scope, such as `wish/`, in which none of the names lies. */
export function freePrefix(wish: string, names: Iterable<string>): string {
  const taken = new Set(Array.from(names, (name) => name.split('/', 1)[0]));
  let scope = wish;
  for (let count = 1; taken.has(scope); count++) scope = `${wish}_${count}`;
  return `${scope}/`;
}
