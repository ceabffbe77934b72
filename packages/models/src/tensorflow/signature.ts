import type { DataType } from '@isotensor/core';
import type { Port } from '../model-data';
import { toDataType, toNumber, toShape } from './attribute-values';
import { field, firstOutputOf, type GraphDef, parseReference, variableOf } from './graph-def';
import type { MappedGraph, MappedNode } from './operation-mapper';
import { findRow } from './ops';

/** Up to this version of GraphDef, a placeholder's empty shape meant any shape. */
const LAST_VERSION_WITHOUT_SCALAR_SHAPES = 21;

/** Nodes whose result is of no use to anybody, though no other node reads it. */
function isNoOutput({ op, source }: MappedNode): boolean {
  const row = findRow(source.op);
  return op === 'const' || op === 'placeholder' || Boolean(row?.isEffect || (row?.state && !row.lower));
}

function declared(
  signature: unknown,
  side: 'inputs' | 'outputs',
  { nodes }: MappedGraph,
): [Port, MappedNode][] {
  return Object.entries(field(signature, side) ?? {}).map(([key, info]) => {
    const reference = parseReference(String(field(info, 'name') ?? key), (name) => name in nodes);
    const node = nodes[reference.node];
    if (!node) throw new Error(`the signature's ${side} name '${reference.node}', but no node is called so`);
    const port = {
      name: key.replace(/:0$/, ''),
      variable: variableOf(reference),
      shape: toShape(field(info, 'tensorShape')) ?? undefined,
      dtype: toDataType(field(info, 'dtype')),
    };
    return [port, node];
  });
}

function portOf({ name }: MappedNode): Port {
  return { name, variable: firstOutputOf(name), shape: undefined, dtype: undefined };
}

/** A placeholder knows best what it takes. */
function asPlaceholderSays(port: Port, { op, params }: MappedNode, hasScalarShapes: boolean): Port {
  if (op !== 'placeholder') return port;
  const shape = params.shape.value as number[] | null | undefined;
  const isKnown = shape && (shape.length > 0 || hasScalarShapes);
  return {
    ...port,
    shape: isKnown ? shape : port.shape?.length ? port.shape : undefined,
    dtype: (params.dtype.value as DataType | null | undefined) ?? port.dtype,
  };
}

/** The nodes that `from` depend on, themselves included, without looking behind those that are `fed`. */
export function needs(from: readonly MappedNode[], fed: ReadonlySet<MappedNode>): Set<MappedNode> {
  const found = new Set(from);
  // The set grows while it is walked.
  for (const node of found) if (!fed.has(node)) for (const input of node.inputs) found.add(input);
  return found;
}

/** The nodes that nothing reads. */
function guessOutputs({ outputs }: MappedGraph, initializers: ReadonlySet<string>): [Port, MappedNode][] {
  const ends = outputs.filter(({ name }) => !initializers.has(name));
  const computed = ends.filter((node) => !isNoOutput(node));
  return (computed.length > 0 ? computed : ends).map((node) => [portOf(node), node]);
}

/** The inputs and outputs that a SignatureDef names, or else those that the graph's form suggests. */
export function findPorts(
  graphDef: GraphDef,
  graph: MappedGraph,
  signature: unknown,
  initializers: readonly string[] = [],
): Record<'inputs' | 'outputs', Port[]> {
  const hasScalarShapes =
    (toNumber(field(graphDef.versions, 'producer')) ?? 0) > LAST_VERSION_WITHOUT_SCALAR_SHAPES;
  const namedOutputs = declared(signature, 'outputs', graph);
  const outputs = namedOutputs.length > 0 ? namedOutputs : guessOutputs(graph, new Set(initializers));
  const named = declared(signature, 'inputs', graph).filter(([, node]) => node.op !== 'const');
  const covered = new Set(named.map(([, node]) => node));
  // A SavedModel has placeholders for its other signatures and for its saver too.
  const needed = needs(
    outputs.map(([, node]) => node),
    covered,
  );
  const isUndeclared = named.length + namedOutputs.length === 0;
  const others = graph.placeholders.filter(
    (node) => !covered.has(node) && (isUndeclared || needed.has(node)),
  );
  const inputs = [...named, ...others.map((node) => [portOf(node), node] as const)].map(([port, node]) =>
    asPlaceholderSays(port, node, hasScalarShapes),
  );
  return { inputs, outputs: outputs.map(([port]) => port) };
}
