// The part of `util` that is about JavaScript's values and the arrays that hold a dtype.
import type { DataType, DataTypeMap, RecursiveArray, TensorLike, TypedArray } from '@isotensor/core';
import { ARRAY_OF, sizeFromShape } from '@isotensor/core/backend';
import { DATA_TYPES, nest } from '@isotensor/core/internal';
import { ENV } from '../runtime/environment';
import { isNumberArray, type NumberArray } from '../runtime/platform';
import type { BackendValues } from '../types';

export function isString(value: unknown): value is string {
  return typeof value === 'string' || value instanceof String;
}

export function isBoolean(value: unknown): boolean {
  return typeof value === 'boolean';
}

export function isNumber(value: unknown): boolean {
  return typeof value === 'number';
}

export function isFunction(value: unknown): boolean {
  return typeof value === 'function';
}

export function isPromise(value: unknown): value is Promise<unknown> {
  return typeof (value as Promise<unknown> | undefined)?.then === 'function';
}

export function isTypedArray(value: unknown): value is NumberArray {
  return ENV.platform.isTypedArray?.(value) ?? isNumberArray(value);
}

export function isValidDtype(dtype: DataType): boolean {
  return DATA_TYPES.includes(dtype);
}

/** Whether a cast can change a value. From int32 to float32 counts as exact. */
export function hasEncodingLoss(from: DataType, to: DataType): boolean {
  return to === 'string' || DATA_TYPES.indexOf(to) < DATA_TYPES.indexOf(from);
}

export function inferDtype(values: unknown): DataType {
  let first = values;
  while (Array.isArray(first)) first = first[0];
  if (isNumberArray(first)) return first[Symbol.toStringTag] === 'Float32Array' ? 'float32' : 'int32';
  return isString(first) ? 'string' : isBoolean(first) ? 'bool' : 'float32';
}

function arrayKind(dtype: DataType | null | undefined): (typeof ARRAY_OF)[keyof typeof ARRAY_OF] {
  const name = dtype === 'complex64' ? 'float32' : (dtype ?? 'float32');
  if (name === 'string' || !isValidDtype(name)) throw new Error(`No typed array holds the dtype '${dtype}'.`);
  return ARRAY_OF[name];
}

export function bytesPerElement(dtype: DataType): number {
  return dtype === 'complex64' ? 8 : arrayKind(dtype).BYTES_PER_ELEMENT;
}

export function bytesFromStringArray(strings: Uint8Array[]): number {
  return strings?.reduce((total, { length }) => total + length, 0) ?? 0;
}

export function makeZerosTypedArray<D extends DataType>(size: number, dtype: D): DataTypeMap[D] {
  return new (arrayKind(dtype))(size) as DataTypeMap[D];
}

export function makeOnesTypedArray<D extends DataType>(size: number, dtype: D): DataTypeMap[D] {
  return new (arrayKind(dtype))(size).fill(1) as DataTypeMap[D];
}

export function getArrayFromDType<D extends DataType>(dtype: D, size: number): DataTypeMap[D] {
  return dtype === 'string' ? (new Array<string>(size) as DataTypeMap[D]) : makeZerosTypedArray(size, dtype);
}

export { getArrayFromDType as getTypedArrayFromDType };

/** Throws if a value is NaN or infinite. */
export function checkConversionForErrors<D extends DataType>(
  values: DataTypeMap[D] | number[],
  dtype: D,
): void {
  const i = (values as number[]).findIndex((value) => !isFinite(value));
  if (i >= 0) throw new Error(`Expected finite ${dtype} values, but found ${values[i]} at ${i}.`);
}

/** Adds the leaves of nested lists to `leaves`. A list may be any object with whole numbers as keys. */
export function flatten<T extends number | boolean | string | Promise<number> | TypedArray>(
  nested: T | RecursiveArray<T>,
  leaves?: T[] | null,
  keepTypedArrays = false,
): T[] {
  const found = leaves ?? [];
  const visit = (value: unknown): void => {
    if (typeof value !== 'object' || !value || isPromise(value) || (keepTypedArrays && isTypedArray(value))) {
      found.push(value as T);
      return;
    }
    const list = value as ArrayLike<unknown>;
    const lastKey = (): string | undefined => Object.keys(list).findLast((key) => /^(0|[1-9]\d*)$/.test(key));
    const length =
      Array.isArray(list) || ArrayBuffer.isView(list) ? list.length : Number(lastKey() ?? -1) + 1;
    for (let i = 0; i < length; i++) visit(list[i]);
  };
  visit(nested);
  return found;
}

export function toTypedArray(values: TensorLike, dtype: DataType): TypedArray {
  const Kind: new (values: ArrayLike<number>) => TypedArray = arrayKind(dtype);
  const flat = (Array.isArray(values) ? flatten(values as number[]) : values) as number[];
  if (ENV.getBool('DEBUG')) checkConversionForErrors(flat, dtype);
  if (flat instanceof Kind) return flat;
  return new Kind(dtype === 'bool' ? Array.from(flat, (value) => Number(Math.round(value) !== 0)) : flat);
}

export function createScalarValue(value: number | boolean | string, dtype: DataType): BackendValues {
  return dtype === 'string' ? encodeString(value as string) : toTypedArray([value as number], dtype);
}

/** The values as they are, or the bytes read in the dtype. A bool takes four of them. */
export function convertBackendValuesAndArrayBuffer(
  data: BackendValues | ArrayBuffer,
  dtype: DataType,
): BackendValues {
  if (Array.isArray(data)) return data;
  if (dtype === 'bool') return Uint8Array.from(new Int32Array(data as ArrayBuffer));
  const Kind: new (bytes: ArrayBuffer) => TypedArray = dtype === 'string' ? Uint8Array : arrayKind(dtype);
  return data instanceof Kind ? data : new Kind(data as ArrayBuffer);
}

/** Nests flat values. A complex number takes two places in its innermost list. */
export function toNestedArray(
  shape: number[],
  values: TypedArray,
  isComplex = false,
): number | RecursiveArray<number> {
  if (shape.length === 0) return values[0];
  const full = isComplex ? shape.with(-1, 2 * shape[shape.length - 1]) : shape;
  if (full.includes(0)) return [];
  if (sizeFromShape(full) !== values.length) {
    throw new Error(`Shape [${shape}] takes ${sizeFromShape(full)} numbers, but found ${values.length}.`);
  }
  return nest(values, full) as RecursiveArray<number>;
}

export function makeZerosNestedTypedArray(shape: number[], dtype: DataType): number | RecursiveArray<number> {
  return toNestedArray(shape, new (arrayKind(dtype))(sizeFromShape(shape)));
}

export function encodeString(text: string, encoding?: string): Uint8Array {
  return ENV.platform.encode(text, encoding || 'utf-8');
}

export function decodeString(bytes: Uint8Array, encoding?: string): string {
  return ENV.platform.decode(bytes, encoding || 'utf-8');
}
