import type { NamedAttrs } from '@isotensor/core';
import { attributeKey, namesTypes, readAttr } from './attribute-values';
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

/** The values of a node's attribute params. Throws unless its row honours every attribute that it has. */
export function checkedAttributes({ source, params }: MappedNode, row: OpRow): NamedAttrs {
  const values: NamedAttrs = {};
  const declared: string[] = [];
  for (const [name, param] of Object.entries(row.params)) {
    if (param.from !== 'attribute') continue;
    declared.push(...param.keys);
    values[name] = params[name].value;
    if (values[name] !== undefined) continue;
    const raw = findAttribute(source, param);
    const fault = raw === undefined ? 'is missing' : `must be ${param.expected}, but is ${shown(raw)}`;
    throw new Error(`the attribute ${param.names[0]} ${fault}`);
  }
  for (const [name, raw] of Object.entries(source.attr ?? {})) {
    const key = attributeKey(name);
    // Names with an underscore in front are TensorFlow's notes to itself.
    if (name.startsWith('_') || declared.includes(key) || namesTypes(raw)) continue;
    if (![...ALWAYS_IGNORED, ...(row.ignored ?? [])].some((ignored) => attributeKey(ignored) === key)) {
      throw new Error(`the attribute ${name} is not supported`);
    }
  }
  return values;
}
