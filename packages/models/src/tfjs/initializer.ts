// A model.json keeps what fills its tables in a graph of its own. Here the two graphs become one.
import { field, listField, type NodeDef, parseReference } from '../tensorflow/graph-def';
import { freePrefix, nodeOfInput } from '../tensorflow/node-walk';
import type { StoredGraph } from '../tensorflow/stored-graph';

const TABLE = /^(Mutable)?(Dense)?HashTable(OfTensors)?(V2)?$/;

function nodesOf(graph: unknown): Map<string, NodeDef> {
  const nodes = listField(graph, 'node') as readonly NodeDef[];
  return new Map(
    nodes.filter((node) => typeof field(node, 'name') === 'string').map((node) => [node.name, node]),
  );
}

const inputsOf = (node: unknown): string[] => listField(node, 'input').map(String);

/** The entries of a side of a signature, each with the name of its tensor, and its resource if it is one. */
function portsOf(signature: unknown, side: string): { key: string; name: string; resource: unknown }[] {
  return Object.entries(field(signature, side) ?? {}).map(([key, info]) => ({
    key,
    name: String(field(info, 'name') ?? key),
    resource: field(info, 'resourceId'),
  }));
}

/** The table behind an output. The Identity nodes between would have it filled again in each run. */
function origin(output: string, nodes: ReadonlyMap<string, NodeDef>): string {
  for (let steps = nodes.size; steps > 0; steps--) {
    const node = nodes.get(nodeOfInput(output, nodes));
    if (node?.op !== 'Identity' || inputsOf(node).length === 0) break;
    [output] = inputsOf(node);
  }
  return output;
}

function functionsOf(graphs: readonly unknown[]): unknown[] {
  const all = graphs.flatMap((graph) => listField(field(graph, 'library'), 'function'));
  return [...new Map(all.map((body) => [field(field(body, 'signature'), 'name'), body])).values()];
}

/**
 * Older converters give a table the same node name in both graphs. Newer ones make it an input of the model and
 * an output of the initializer, with the same `resourceId` in the two signatures.
 */
export function withInitializer(stored: StoredGraph, initializer: unknown, signature: unknown): StoredGraph {
  const [main, own] = [nodesOf(stored.graphDef), nodesOf(initializer)];
  if (own.size === 0) return stored;
  const prefix = freePrefix('initializer', main.keys());
  const isShared = (name: string): boolean =>
    TABLE.test(String(main.get(name)?.op)) && own.get(name)?.op === main.get(name)?.op;
  const renamed = (input: string): string => {
    if (isShared(nodeOfInput(input, own))) return input;
    return input.startsWith('^') && !own.has(input) ? `^${prefix}${input.slice(1)}` : prefix + input;
  };

  const added = [...own.values()].filter(({ name }) => !isShared(name));
  const weights = new Map(stored.weights);
  for (const { name } of added) {
    const weight = stored.weights.get(name);
    if (weight) weights.set(prefix + name, weight);
  }
  const consumed = new Set(added.flatMap(inputsOf).map((input) => nodeOfInput(input, own)));

  const tables = new Map(portsOf(signature, 'outputs').map(({ resource, name }) => [resource, name]));
  const resources = portsOf(stored.signature, 'inputs').filter(({ resource }) => resource !== undefined);
  const replaced = new Map<unknown, NodeDef>();
  for (const port of resources) {
    const table = tables.get(port.resource);
    if (table === undefined) throw new Error(`modelInitializer does not make the resource '${port.key}'`);
    const name = parseReference(port.name, (node) => main.has(node)).node;
    replaced.set(main.get(name), { name, op: 'Identity', input: [renamed(origin(table, own))] });
  }
  const inputs = Object.entries(field(stored.signature, 'inputs') ?? {}).filter(
    ([, info]) => field(info, 'resourceId') === undefined,
  );

  const node = [
    ...(stored.graphDef.node ?? []).map((source) => replaced.get(source) ?? source),
    ...added.map((source) => ({
      ...source,
      name: prefix + source.name,
      input: inputsOf(source).map(renamed),
    })),
  ];
  const library = { function: functionsOf([initializer, stored.graphDef]) };
  return {
    graphDef: { ...stored.graphDef, node, library },
    weights,
    signature: { inputs: Object.fromEntries(inputs), outputs: field(stored.signature, 'outputs') },
    initializers: added.filter(({ name }) => !consumed.has(name)).map(({ name }) => prefix + name),
  };
}
