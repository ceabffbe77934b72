import type { DataType } from '@isotensor/core';
import type { Port } from '../model-data';
import { toDataType, toNumber, toShape } from './attribute-values';
import { field, type GraphDef, parseReference, variableOf } from './graph-def';
import type { MappedGraph, MappedNode } from './operation-mapper';

/** Up to this version of GraphDef, a placeholder's empty shape meant any shape. */
const LAST_VERSION_WITHOUT_SCALAR_SHAPES = 21;

/** Nodes whose result is of no use to anybody, though no other node reads it. */
const NOT_OUTPUTS = ['const', 'placeholder', 'noOp', 'assert'];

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
  return { name, variable: variableOf({ node: name, index: 0 }), shape: undefined, dtype: undefined };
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

/** The inputs and outputs that a SignatureDef names, or else those that the graph's form suggests. */
export function findPorts(
  graphDef: GraphDef,
  graph: MappedGraph,
  signature: unknown,
): Record<'inputs' | 'outputs', Port[]> {
  const hasScalarShapes =
    (toNumber(field(graphDef.versions, 'producer')) ?? 0) > LAST_VERSION_WITHOUT_SCALAR_SHAPES;
  const named = declared(signature, 'inputs', graph).filter(([, node]) => node.op !== 'const');
  const covered = new Set(named.map(([, node]) => node));
  const isRead = (node: MappedNode): boolean =>
    node.children.some(({ reads }) => reads.some((read) => read.node === node.name));
  const others = graph.placeholders.filter(
    (node) => !covered.has(node) && (named.length === 0 || isRead(node)),
  );
  const inputs = [...named, ...others.map((node) => [portOf(node), node] as const)].map(([port, node]) =>
    asPlaceholderSays(port, node, hasScalarShapes),
  );
  const outputs = declared(signature, 'outputs', graph).map(([port]) => port);
  if (outputs.length > 0) return { inputs, outputs };
  const computed = graph.outputs.filter(({ op }) => !NOT_OUTPUTS.includes(op));
  return { inputs, outputs: (computed.length > 0 ? computed : graph.outputs).map(portOf) };
}
