// Readers of attribute values in all their spellings. Each gives `undefined` for what it cannot make sense of.
import type { DataType } from '@isotensor/core';
import { STORED_TYPES, type StoredType } from '../stored-numbers';
import { field, listField } from './graph-def';

export type TensorFlowType = StoredType | 'string';

/** By name, with the number that stands for it. */
const TYPES: readonly (readonly [string, number, TensorFlowType])[] = [
  ['FLOAT', 1, 'float32'],
  ['DOUBLE', 2, 'float64'],
  ['INT32', 3, 'int32'],
  ['UINT8', 4, 'uint8'],
  ['INT16', 5, 'int16'],
  ['INT8', 6, 'int8'],
  ['STRING', 7, 'string'],
  ['COMPLEX64', 8, 'complex64'],
  ['INT64', 9, 'int64'],
  ['BOOL', 10, 'bool'],
  ['BFLOAT16', 14, 'bfloat16'],
  ['UINT16', 17, 'uint16'],
  ['COMPLEX128', 18, 'complex128'],
  ['HALF', 19, 'float16'],
  ['UINT32', 22, 'uint32'],
  ['UINT64', 23, 'uint64'],
];

export function toType(value: unknown): TensorFlowType | undefined {
  // A reference to a variable has its type's name and _REF, or its number plus 100.
  const name = typeof value === 'string' ? value.replace(/^DT_|_REF$/g, '') : undefined;
  const number = (toNumber(value) ?? NaN) % 100;
  return TYPES.find((type) => type[0] === name || type[1] === number || type[2] === name)?.[2];
}

/** The dtype that holds a type's values here. */
export function toDataType(value: unknown): DataType | undefined {
  const type = toType(value);
  return type === undefined || type === 'string' ? type : STORED_TYPES[type].dtype;
}

export function toNumber(value: unknown): number | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return Number(value);
  if (typeof value === 'string') {
    return value === 'NaN' || (value.trim() !== '' && !Number.isNaN(Number(value)))
      ? Number(value)
      : undefined;
  }
  const [low, high] = [field(value, 'low'), field(value, 'high')];
  if (typeof low !== 'number' || typeof high !== 'number') return undefined;
  return (field(value, 'unsigned') ? high >>> 0 : high) * 2 ** 32 + (low >>> 0);
}

export function toBytes(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (Array.isArray(value)) return Uint8Array.from(value);
  if (typeof value !== 'string') return undefined;
  try {
    const binary = atob(value.replaceAll('-', '+').replaceAll('_', '/'));
    return new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  } catch {
    return undefined;
  }
}

function toText(value: unknown): string | undefined {
  const bytes = toBytes(value);
  return bytes && new TextDecoder().decode(bytes);
}

function toFunctionName(value: unknown): string | undefined {
  const name = field(value, 'name');
  return typeof name === 'string' ? name : undefined;
}

/** The sizes, with -1 for an unknown one, or `null` for an unknown rank. */
export function toShape(value: unknown): number[] | null | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (field(value, 'unknownRank')) return null;
  return each(listField(value, 'dim'), (dim) => toNumber(field(dim, 'size') ?? 0));
}

export function each<T>(items: readonly unknown[], read: (item: unknown) => T | undefined): T[] | undefined {
  const values = items.map((item) => read(item));
  return values.includes(undefined) ? undefined : (values as T[]);
}

function readNumber(attr: unknown, preferred: 'i' | 'f'): number | undefined {
  const tag = field(attr, 'value');
  if (tag === 'i' || tag === 'f') return toNumber(field(attr, tag) ?? 0);
  const [first, second] = [preferred, preferred === 'i' ? 'f' : 'i'].map((name) =>
    toNumber(field(attr, name)),
  );
  return first === undefined || (first === 0 && second) ? second : first;
}

function readList<T>(
  attr: unknown,
  fields: string[],
  read: (item: unknown) => T | undefined,
): T[] | undefined {
  const list = field(attr, 'list');
  if (typeof list !== 'object') return undefined;
  return each(fields.map((name) => listField(list, name)).find(({ length }) => length > 0) ?? [], read);
}

export const readAttr = {
  int(attr: unknown): number | undefined {
    const value = readNumber(attr, 'i');
    return Number.isInteger(value) ? value : undefined;
  },
  float: (attr: unknown): number | undefined => readNumber(attr, 'f'),
  bool(attr: unknown): boolean | undefined {
    const value = field(attr, 'b');
    return typeof value === 'boolean' ? value : undefined;
  },
  string: (attr: unknown): string | undefined => toText(field(attr, 's')),
  type: (attr: unknown): TensorFlowType | undefined => toType(field(attr, 'type')),
  dtype: (attr: unknown): DataType | undefined => toDataType(field(attr, 'type')),
  shape: (attr: unknown): number[] | null | undefined => toShape(field(attr, 'shape')),
  numbers: (attr: unknown): number[] | undefined => readList(attr, ['i', 'f'], toNumber),
  strings: (attr: unknown): string[] | undefined => readList(attr, ['s'], toText),
  bytes: (attr: unknown): Uint8Array | undefined => toBytes(field(attr, 's')),
  func: (attr: unknown): string | undefined => toFunctionName(field(attr, 'func')),
  funcs: (attr: unknown): string[] | undefined => readList(attr, ['func'], toFunctionName),
};

const LIST_FIELDS: Record<string, (item: unknown) => unknown> = {
  i: toNumber,
  f: toNumber,
  b: Boolean,
  s: toText,
  type: toDataType,
  shape: toShape,
  func: toFunctionName,
};

/** An attribute of whatever kind, as a plain value. */
export function plainAttr(attr: unknown): unknown {
  const list = field(attr, 'list');
  if (list === undefined) {
    const { float, bool, string, dtype, func, shape } = readAttr;
    return float(attr) ?? bool(attr) ?? string(attr) ?? dtype(attr) ?? func(attr) ?? shape(attr);
  }
  return Object.entries(LIST_FIELDS).flatMap(([name, read]) =>
    listField(list, name).map((item) => read(item)),
  );
}

/** Whether it only tells the types of the op's tensors, which these carry themselves. */
export function namesTypes(attr: unknown): boolean {
  const list = field(attr, 'list');
  if (list === undefined) return Boolean(field(attr, 'type'));
  // The list of an op without such tensors is empty.
  return listField(list, 'type').length > 0 || (plainAttr(attr) as unknown[]).length === 0;
}

/** The same for snake case and camel case. */
export function attributeKey(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}
