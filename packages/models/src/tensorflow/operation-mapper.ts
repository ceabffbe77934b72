import { attributeKey } from './attribute-values';
import { field, type GraphDef, listField, type NodeDef, parseReference, type Reference } from './graph-def';
import { findRow } from './ops';
import type { AttributeParam, Params } from './params';

/** A node that knows its inputs by name. One that came out of a function has a new name. */
export interface ParsedNode {
  readonly name: string;
  /** @internal */
  readonly source: NodeDef;
  /** @internal */
  readonly reads: readonly Reference[];
  /** @internal */
  readonly waitsFor: readonly string[];
  /** @internal Its op in the file, if that is not the source's. `null` for a node that the file lacks. */
  readonly origin?: string | null;
  /** @internal The call that it came out of. */
  readonly caller?: string;
  /** @internal Why it cannot run, if that is known already. */
  readonly fault?: string;
}

export interface MappedNode extends ParsedNode {
  /** Its row's `dlOpName`, or TensorFlow's name for an op that has no row. */
  readonly op: string;
  /** The nodes that it reads, and then those that it only waits for. */
  readonly inputs: MappedNode[];
  readonly children: MappedNode[];
  /** `inputIndex` for a param that an input feeds, and `value` for one that an attribute holds. */
  readonly params: Record<string, { inputIndex?: number; value?: unknown }>;
}

/** Each list is in the order of the file. */
export interface MappedGraph {
  readonly nodes: Record<string, MappedNode>;
  /** The nodes that have no input. */
  readonly inputs: MappedNode[];
  /** The nodes that have no children. */
  readonly outputs: MappedNode[];
  readonly weights: MappedNode[];
  readonly placeholders: MappedNode[];
}

/** The raw value of a node's attribute, under any of its names. */
export function findAttribute({ attr }: NodeDef, { keys }: AttributeParam): unknown {
  const names = Object.keys(attr ?? {}).filter((name) => !name.startsWith('_'));
  for (const key of keys) {
    const name = names.find((candidate) => attributeKey(candidate) === key);
    if (name !== undefined) return attr?.[name] ?? undefined;
  }
  return undefined;
}

export function mapParams(source: NodeDef, params: Params, inputCount: number): MappedNode['params'] {
  const mapped: MappedNode['params'] = Object.create(null);
  for (const [name, param] of Object.entries(params)) {
    if (param.from === 'attribute') {
      const raw = findAttribute(source, param);
      mapped[name] = { value: raw === undefined ? param.defaultValue : param.read(raw) };
    } else {
      const { inputIndex } = param;
      mapped[name] = { inputIndex: inputIndex < 0 ? Math.max(0, inputCount + inputIndex) : inputIndex };
    }
  }
  return mapped;
}

function mapNode({ name, source, reads, waitsFor, origin, caller, fault }: ParsedNode): MappedNode {
  const row = findRow(source.op);
  const params = mapParams(source, row?.params ?? {}, reads.length);
  const op = row?.dlOpName ?? source.op;
  // Spelled out: an object that a spread made is several times as slow to work with.
  return { name, op, inputs: [], children: [], params, source, reads, waitsFor, origin, caller, fault };
}

export function namesOf(sources: readonly unknown[]): Set<string> {
  const names = new Set<string>();
  for (const [position, source] of sources.entries()) {
    const name = field(source, 'name');
    if (typeof name !== 'string' || typeof field(source, 'op') !== 'string') {
      throw new Error(`node number ${position} needs a name and an op`);
    }
    if (names.has(name)) throw new Error(`two nodes are called '${name}'`);
    names.add(name);
  }
  return names;
}

export function parseNodes(graphDef: GraphDef): ParsedNode[] {
  const sources = listField(graphDef, 'node') as NodeDef[];
  const names = namesOf(sources);
  const isNode = (name: string): boolean => names.has(name);
  return sources.map((source) => {
    const [reads, waitsFor]: [Reference[], string[]] = [[], []];
    for (const text of listField(source, 'input').map(String)) {
      if (text.startsWith('^') && !isNode(text)) waitsFor.push(text.slice(1));
      else reads.push(parseReference(text, isNode));
    }
    return { name: source.name, source, reads, waitsFor };
  });
}

export function linkNodes(parsed: readonly ParsedNode[]): MappedGraph {
  const all = parsed.map(mapNode);
  const nodes: MappedGraph['nodes'] = Object.create(null);
  for (const node of all) nodes[node.name] = node;
  for (const node of all) {
    for (const name of [...node.reads.map((read) => read.node), ...node.waitsFor]) {
      const input = nodes[name];
      if (!input) continue;
      node.inputs.push(input);
      if (input.children.at(-1) !== node) input.children.push(node);
    }
  }
  return {
    nodes,
    inputs: all.filter(({ reads, waitsFor }) => reads.length + waitsFor.length === 0),
    outputs: all.filter(({ children }) => children.length === 0),
    weights: all.filter(({ source }) => source.op === 'Const'),
    placeholders: all.filter(({ op }) => op === 'placeholder'),
  };
}

/** Links the nodes of a TensorFlow graph, and reads their params. Whether they can run is checked later. */
export class OperationMapper {
  static readonly Instance = new OperationMapper();

  /** @example OperationMapper.Instance.transformGraph({ node: [{ name: 'x', op: 'Placeholder' }] }).inputs; */
  transformGraph(graphDef: GraphDef): MappedGraph {
    return linkNodes(parseNodes(graphDef));
  }
}
