// Which inputs and outputs TensorFlow.js sees in a graph, in which order, and by which names.
import { nodeOfInput, parseReference, readAttr } from '@isotensor/models/internal';
import type { DataType } from '@isotensor/tfjs-core';
import type { IAttrValue, INodeDef, Signature } from './graph-types';

export interface Node {
  readonly name: string;
  readonly op: string;
  readonly inputNames: string[];
  readonly inputs: Node[];
  readonly children: Node[];
  readonly rawAttrs: Record<string, IAttrValue>;
}

export interface TensorInfo {
  name: string;
  shape?: number[];
  dtype: DataType;
}

export interface Port {
  /** Its key in the signature, or else its node's name. */
  readonly key: string;
  /** `node` or `node:1`. */
  readonly tensorName: string;
  readonly node: Node;
  /** Whether it is a table, which the model makes for itself. */
  readonly isResource: boolean;
}

export interface Outline {
  readonly nodes: Record<string, Node>;
  readonly inputs: Port[];
  readonly outputs: Port[];
}

function linked(sources: readonly INodeDef[]): Map<string, Node> {
  const nodes = new Map<string, Node>();
  for (const { name, op, input, attr } of sources) {
    const node = { name: `${name}`, op: `${op}`, inputNames: input ?? [], rawAttrs: attr ?? {} };
    nodes.set(node.name, { ...node, inputs: [], children: [] });
  }
  for (const node of nodes.values()) {
    for (const text of node.inputNames) {
      const input = nodes.get(nodeOfInput(text, nodes));
      if (input) node.inputs.push(input);
      input?.children.push(node);
    }
  }
  return nodes;
}

/** Without a signature, the inputs are the placeholders, and the outputs all the nodes that nothing reads. */
export function outlineOf(sources: readonly INodeDef[], signature: Signature | undefined): Outline {
  const byName = linked(sources);
  const ports = (side: keyof Signature, otherwise: Node[]): Port[] => {
    const declared = Object.entries(signature?.[side] ?? {}).flatMap(([key, { name, resourceId }]) => {
      const tensorName = name ?? key;
      const node = byName.get(parseReference(tensorName, (own) => byName.has(own)).node);
      return node ? [{ key, tensorName, node, isResource: resourceId != null }] : [];
    });
    if (declared.length > 0) return declared;
    return otherwise.map((node) => ({ key: node.name, tensorName: node.name, node, isResource: false }));
  };
  const nodes = Object.fromEntries(byName);
  const placeholders = [...byName.values()].filter(({ op }) => op.startsWith('Placeholder'));
  // In the order of an object's keys, which puts names that are numbers first.
  const ends = Object.values(nodes).filter(({ children }) => children.length === 0);
  return { nodes, inputs: ports('inputs', placeholders), outputs: ports('outputs', ends) };
}

/** TensorFlow.js tells only what the node's own attributes say, and nothing for an Identity. */
export function infoOf({ node: { name, op, rawAttrs } }: Port): TensorInfo {
  const type = op === 'Identity' ? undefined : (rawAttrs.dtype ?? rawAttrs.DstT ?? rawAttrs.T);
  return {
    name,
    shape: readAttr.shape(rawAttrs.shape) ?? undefined,
    dtype: readAttr.dtype(type) as DataType,
  };
}
