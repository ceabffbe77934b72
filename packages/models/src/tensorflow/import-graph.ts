import type { OpDesc, Program } from '@isotensor/graph';
import type { ModelData } from '../model-data';
import { Library } from './functions';
import { firstOutputOf, parseReference, variableOf } from './graph-def';
import { lowerWithLoops } from './loops';
import { Lowering } from './lowering';
import { orderNodes } from './node-order';
import { linkNodes, type MappedGraph, type MappedNode, parseNodes } from './operation-mapper';
import { findPorts, needs } from './signature';
import type { StoredGraph } from './stored-graph';

/** Lowers a graph, and each function that its loops and branches run into one block. */
class Importer {
  readonly lowering: Lowering;
  readonly inLoops = new Set<string>();
  private readonly blocks = new Map<string, Program>();
  private readonly pending: (() => void)[] = [];

  constructor(
    stored: StoredGraph,
    private readonly library: Library,
    isNeeded: (node: MappedNode) => boolean,
  ) {
    const blockOf = (name: string): Program => this.blocks.get(name) ?? this.addBlock(name);
    this.lowering = new Lowering(stored, library.ops, blockOf, isNeeded);
  }

  lowerAll(ordered: readonly MappedNode[]): OpDesc[] {
    const ops = this.lower(ordered);
    // The list grows while it is walked, so that functions may nest without using the stack.
    for (const lowerBlock of this.pending) lowerBlock();
    return ops;
  }

  private lower(ordered: readonly MappedNode[]): OpDesc[] {
    for (const { reads } of ordered) for (const read of reads) this.lowering.expect(read);
    return lowerWithLoops(ordered, (node) => this.lowering.lower(node), this.inLoops);
  }

  private addBlock(name: string): Program {
    const { nodes, args, results } = this.library.blockNodes(name);
    // One without results has a dummy, so that it can be run for its effects.
    const length = Math.max(1, this.library.bodyOf(name).results.length);
    const outputs = Array.from({ length }, (_, index) => variableOf({ node: results, index }));
    const block = { inputs: args.map(firstOutputOf), ops: [] as OpDesc[], outputs };
    this.blocks.set(name, block);
    this.pending.push(() => (block.ops = this.lower(orderNodes(linkNodes(nodes).nodes))));
    return block;
  }
}

/** A frozen graph does not say what to run first. Its tables are filled by the nodes that need no input for it. */
function tableFillers(ordered: readonly MappedNode[]): string[] {
  const fills = (node: MappedNode): boolean => ['initializeTable', 'lookupTableImport'].includes(node.op);
  if (!ordered.some(fills)) return [];
  const unready = new Set<MappedNode>();
  for (const node of ordered) {
    const isUnknown = node.op === 'placeholder' || node.source.op.startsWith('Restore');
    if (isUnknown || node.inputs.some((input) => unready.has(input))) unready.add(node);
  }
  return ordered.filter((node) => fills(node) && !unready.has(node)).map(({ name }) => name);
}

/** Lowers a TensorFlow graph into a program. */
export function importGraph(stored: StoredGraph): ModelData {
  const { graphDef, signature } = stored;
  const parsed = parseNodes(graphDef);
  if (parsed.length === 0) throw new Error('the graph has no nodes');
  const graph = linkNodes(parsed);
  const library = new Library(graphDef, parsed);
  const expanded = library.expand(parsed);
  const { nodes }: MappedGraph = expanded === parsed ? graph : linkNodes(expanded);
  const ordered = orderNodes(nodes);
  const initializers = stored.initializers ?? tableFillers(ordered);
  const absent = initializers.find((name) => !nodes[name]);
  if (absent !== undefined) throw new Error(`'${absent}' is to be run first, but no node is called so`);

  const { inputs, outputs } = findPorts(graphDef, graph, signature, initializers);
  const results = outputs.map(({ variable }) => parseReference(variable, () => false));
  const ends = [...results.map(({ node }) => node), ...initializers].map((name) => nodes[name]);
  let needed: ReadonlySet<MappedNode> | undefined;
  // A node of a block is not among the graph's.
  const isNeeded = (node: MappedNode): boolean =>
    nodes[node.name] !== node || (needed ??= needs(ends, new Set())).has(node);
  const importer = new Importer(stored, library, isNeeded);
  for (const result of results) importer.lowering.expect(result);
  const ops = importer.lowerAll(ordered);
  const { weights, states, folded } = importer.lowering;
  return {
    program: {
      inputs: inputs.map((port) => port.variable),
      ops,
      outputs: outputs.map((port) => port.variable),
    },
    weights,
    states,
    initializers: initializers.map(firstOutputOf),
    folded,
    inLoops: importer.inLoops,
    inputs,
    outputs,
    findVariable: variableFinder(Object.keys(nodes)),
  };
}

/** Apart from `importGraph`, so that a model does not hold on to the whole of its file. */
function variableFinder(nodeNames: string[]): ModelData['findVariable'] {
  const names = new Set(nodeNames);
  return (name) => {
    const reference = parseReference(name, (node) => names.has(node));
    return names.has(reference.node) ? variableOf(reference) : undefined;
  };
}
