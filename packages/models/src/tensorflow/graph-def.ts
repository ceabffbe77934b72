// TensorFlow's GraphDef, as JSON or as any protobuf library decodes it.
import { snakeCase } from '../protobuf/snake-case';

export interface NodeDef {
  readonly name: string;
  readonly op: string;
  /** `node`, `node:1`, or `^node` to wait for a node without reading it. */
  readonly input?: readonly string[] | null;
  readonly attr?: Readonly<Record<string, unknown>> | null;
}

export interface GraphDef {
  readonly node?: readonly NodeDef[] | null;
  readonly library?: unknown;
  readonly versions?: unknown;
}

/** A field of a message, by its name in camel case. The message may spell it in snake case, or be no message. */
export function field(message: unknown, name: string): unknown {
  if (typeof message !== 'object' || message === null) return undefined;
  const fields = message as Record<string, unknown>;
  return fields[name] ?? fields[snakeCase(name)] ?? undefined;
}

/** A repeated field. */
export function listField(message: unknown, name: string): readonly unknown[] {
  const list = field(message, name);
  return Array.isArray(list) ? list : [];
}

/** One output of a node. */
export interface Reference {
  readonly node: string;
  readonly index: number;
}

/** Reads `node` or `node:1`. A node's own name may look like the second, and then wins. */
export function parseReference(text: string, isNode: (name: string) => boolean): Reference {
  const match = isNode(text) ? null : /:(\d+)$/.exec(text);
  return match ? { node: text.slice(0, match.index), index: Number(match[1]) } : { node: text, index: 0 };
}

/** The variable of a program that holds an output. No other variable's name ends in a colon and digits. */
export function variableOf({ node, index }: Reference): string {
  return `${node}:${index}`;
}

export const firstOutputOf = (node: string): string => variableOf({ node, index: 0 });
