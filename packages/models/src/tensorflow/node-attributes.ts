import type { NamedAttrs } from '@isotensor/core';
import { attributeKey, namesTypes, readAttr } from './attribute-values';
import type { NodeDef } from './graph-def';
import { findAttribute, type MappedNode } from './operation-mapper';
import type { OpRow } from './row';

/** Counts of inputs, and hints for devices and for gradients. */
const ALWAYS_IGNORED = ['N', 'use_cudnn_on_gpu', 'validate_indices', 'grad_a', 'grad_b', 'grad_x', 'grad_y'];

function shown(raw: unknown): string {
  const value = readAttr.string(raw) ?? readAttr.bool(raw) ?? readAttr.float(raw) ?? raw;
  return JSON.stringify(value, (_, item: unknown) => (typeof item === 'bigint' ? String(item) : item)).slice(
    0,
    80,
  );
}

const knownKeys = new WeakMap<OpRow, ReadonlySet<string>>();

function keysOf(row: OpRow): ReadonlySet<string> {
  const keys =
    knownKeys.get(row) ??
    new Set([
      ...[...ALWAYS_IGNORED, ...(row.ignored ?? [])].map(attributeKey),
      ...Object.values(row.params).flatMap((param) => (param.from === 'attribute' ? param.keys : [])),
    ]);
  knownKeys.set(row, keys);
  return keys;
}

/** The name of an attribute that the node has, and that its row knows nothing of. */
export function unknownAttribute({ attr }: NodeDef, row: OpRow): string | undefined {
  // Names with an underscore in front are TensorFlow's notes to itself.
  return Object.keys(attr ?? {}).find(
    (name) => !name.startsWith('_') && !keysOf(row).has(attributeKey(name)) && !namesTypes(attr?.[name]),
  );
}

/** The values of a node's attribute params. Throws unless its row honours every attribute that it has. */
export function checkedAttributes({ source, params }: MappedNode, row: OpRow): NamedAttrs {
  const values: NamedAttrs = {};
  for (const [name, param] of Object.entries(row.params)) {
    if (param.from !== 'attribute') continue;
    values[name] = params[name].value;
    if (values[name] !== undefined) continue;
    const raw = findAttribute(source, param);
    const fault = raw === undefined ? 'is missing' : `must be ${param.expected}, but is ${shown(raw)}`;
    throw new Error(`the attribute ${param.names[0]} ${fault}`);
  }
  const unknown = unknownAttribute(source, row);
  if (unknown !== undefined) throw new Error(`the attribute ${unknown} is not supported`);
  return values;
}
