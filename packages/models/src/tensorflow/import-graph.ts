import type { OpDesc } from '@isotensor/graph';
import type { ModelData, Weight } from '../model-data';
import { field, parseReference, variableOf } from './graph-def';
import { inlineTensor } from './inline-tensor';
import { lowerWithLoops } from './loops';
import { awaitedBy, lowerNode, type Surroundings } from './lower-node';
import { orderNodes } from './node-order';
import { type MappedNode, OperationMapper } from './operation-mapper';
import { opCategories } from './ops';
import { findPorts } from './signature';
import type { StoredGraph } from './stored-graph';

/** Larger constants are data, and not the settings of an op. */
const MAX_FOLDED_SIZE = 4096;

const first = ({ name }: MappedNode): string => variableOf({ node: name, index: 0 });

function weightOf({ name, source }: MappedNode, stored: ReadonlyMap<string, Weight>): Weight {
  try {
    const weight = stored.get(name) ?? inlineTensor(field(field(source.attr, 'value'), 'tensor'));
    if (!weight) throw new Error('its value is neither among the weights nor in the node');
    return weight;
  } catch (cause) {
    throw new Error(`the constant '${name}': ${(cause as Error).message}`, { cause });
  }
}

/** What the nodes of one graph share while they are lowered. */
class Lowering implements Surroundings {
  readonly weights = new Map<string, Weight>();
  readonly folded = new Set<string>();
  readonly hasResources: boolean;
  private readonly hasBranches: boolean;
  private readonly constants = new Map<string, Weight>();
  private readonly certain = new Set<string>();
  private readonly used = new Map<string, Set<number>>();

  constructor(
    nodes: readonly MappedNode[],
    private readonly stored: ReadonlyMap<string, Weight>,
  ) {
    const ops = new Set(nodes.map(({ source }) => source.op));
    this.hasBranches = ops.has('Switch');
    this.hasResources = opCategories.lists.some(({ tfOpName }) => ops.has(tfOpName));
    for (const { node, index } of nodes.flatMap(({ reads }) => reads)) {
      if (index > 0) this.used.set(node, (this.used.get(node) ?? new Set<number>()).add(index));
    }
  }

  lower(node: MappedNode): OpDesc[] {
    if (node.op === 'const') return this.lowerConstant(node);
    if (node.op !== 'placeholder') return lowerNode(node, this);
    this.certain.add(first(node));
    return [];
  }

  fold(variable: string): number[] | undefined {
    const weight = this.constants.get(variable);
    if (!weight || weight.dtype === 'string') return undefined;
    if (weight.shape.reduce((size, length) => size * length, 1) > MAX_FOLDED_SIZE) return undefined;
    this.folded.add(variable);
    return Array.from(weight.values() as ArrayLike<number>);
  }

  isCertain(variable: string): boolean {
    return this.certain.has(variable);
  }

  usedOutputs(node: string): number[] {
    return [0, ...(this.used.get(node) ?? [])];
  }

  private lowerConstant(node: MappedNode): OpDesc[] {
    const [variable, weight] = [first(node), weightOf(node, this.stored)];
    this.constants.set(variable, weight);
    // Waiting for another node is how a constant comes to belong to a branch. It has no other effect.
    const after = this.hasBranches ? awaitedBy(node, this) : [];
    const holder = after.length > 0 ? `${node.name}:value` : variable;
    this.weights.set(holder, weight);
    this.certain.add(holder);
    return holder === variable
      ? []
      : [{ type: 'Identity', inputs: [holder], outputs: [variable], after, name: node.name }];
  }
}

/** Lowers a TensorFlow graph into a program. */
export function importGraph({ graphDef, weights: stored, signature, initializers }: StoredGraph): ModelData {
  const graph = OperationMapper.Instance.transformGraph(graphDef);
  const ordered = orderNodes(graph.nodes);
  if (ordered.length === 0) throw new Error('the graph has no nodes');
  const lowering = new Lowering(ordered, stored);
  const ops = lowerWithLoops(ordered, (node) => lowering.lower(node));
  const { inputs, outputs } = findPorts(graphDef, graph, signature, initializers);
  const program = {
    inputs: inputs.map((port) => port.variable),
    ops,
    outputs: outputs.map((port) => port.variable),
  };
  const { weights, folded } = lowering;
  return {
    program,
    weights,
    folded,
    inputs,
    outputs,
    findVariable: variableFinder(Object.keys(graph.nodes)),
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
