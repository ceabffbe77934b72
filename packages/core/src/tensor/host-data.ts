// Between JavaScript's own values and the flat arrays that a tensor stores.
import { describeValue, fail } from '../engine/errors';
import { ARRAY_OF, type DataType, type DeviceDataType, type TypedArray } from './dtype';
import { checkShape, type Shape, sizeFromShape } from './shape';
import type { StoredValues } from './storage';

/** Deeper nesting is taken for an array that holds itself. */
const MAX_DEPTH = 64;

const ARRAY_NAME = { float32: 'Float32Array', int32: 'Int32Array', bool: 'Uint8Array' };

// Typed arrays are known by their tag, since those of another realm, such as Jest's, fail `instanceof`.
function typedArrayName(value: unknown): string | undefined {
  return ArrayBuffer.isView(value) && 'length' in value
    ? (value as TypedArray)[Symbol.toStringTag]
    : undefined;
}

/** In a string tensor, a Uint8Array is the bytes of one element. */
function isList(value: unknown, dtype?: DataType): value is ArrayLike<unknown> {
  return Array.isArray(value) || (dtype !== 'string' && typedArrayName(value) !== undefined);
}

/** The bytes of a text, in UTF-8. */
export function encodeString(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** The text that these bytes hold. */
export function decodeString(bytes: Uint8Array): string {
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
}

/** The dtype that the first element suggests. */
export function inferDataType(values: unknown): DataType {
  let first = values;
  for (let depth = 0; Array.isArray(first) && depth < MAX_DEPTH; depth++) first = first[0];
  if (typeof first === 'string') return 'string';
  if (typeof first === 'boolean') return 'bool';
  return typedArrayName(first)?.match(/^(Int|Uint)/) ? 'int32' : 'float32';
}

/** The shape that the first element at each depth suggests. `flatten` checks the others. */
export function inferShape(values: unknown, dtype: DataType): number[] {
  const shape: number[] = [];
  for (let list = values; isList(list, dtype); list = list[0]) {
    if (shape.push(list.length) > MAX_DEPTH) fail(`arrays may be nested at most ${MAX_DEPTH} deep`);
  }
  return shape;
}

/** The elements of nested arrays of the given shape. A typed array of the right kind is not copied. */
export function flatten(values: unknown, shape: Shape, dtype: DeviceDataType | 'string'): StoredValues {
  if (dtype !== 'string' && dtype !== 'bool' && typedArrayName(values) === ARRAY_NAME[dtype]) {
    return values as TypedArray;
  }
  checkShape(shape);
  const flat: Record<number, number | Uint8Array> =
    dtype === 'string' ? [] : new ARRAY_OF[dtype](sizeFromShape(shape));
  const convert = ELEMENT_OF[dtype];
  let count = 0;
  const visit = (value: unknown, depth: number): void => {
    if (!isList(value, dtype) || value.length !== shape[depth]) {
      const found = describeValue(value);
      fail(`the arrays are ragged: expected ${shape[depth]} items at depth ${depth}, but found ${found}`);
    }
    if (depth < shape.length - 1) for (let i = 0; i < value.length; i++) visit(value[i], depth + 1);
    else for (let i = 0; i < value.length; i++) flat[count++] = convert(value[i]);
  };
  if (shape.length === 0) flat[0] = convert(values);
  else visit(values, 0);
  return flat as StoredValues;
}

function toNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  if (typeof value === 'boolean') return Number(value);
  return fail(`expected a number or a boolean, but found ${describeValue(value)}`);
}

function toBytes(value: unknown): Uint8Array {
  if (typeof value === 'string') return encodeString(value);
  if (typedArrayName(value) === 'Uint8Array') return new Uint8Array(value as Uint8Array);
  return fail(`expected a string or its bytes, but found ${describeValue(value)}`);
}

const ELEMENT_OF = {
  // JSON writes NaN as null.
  float32: (value: unknown): number => (value === null ? NaN : toNumber(value)),
  int32: toNumber,
  bool: (value: unknown): number => Number(toNumber(value) !== 0),
  string: toBytes,
};

/** Flat values as nested arrays. */
export function nest(values: ArrayLike<unknown>, shape: Shape): unknown {
  let next = 0;
  const build = (depth: number): unknown => {
    if (depth === shape.length) return values[next++];
    const list = new Array<unknown>(shape[depth]);
    for (let i = 0; i < list.length; i++) list[i] = build(depth + 1);
    return list;
  };
  return build(0);
}
