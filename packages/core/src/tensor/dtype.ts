import { fail } from '../engine/errors';

export interface DataTypeMap {
  float32: Float32Array;
  int32: Int32Array;
  bool: Uint8Array;
  complex64: Float32Array;
  string: string[];
}

export type DataType = keyof DataTypeMap;
export type NumericDataType = Exclude<DataType, 'string'>;
/** The dtypes that a backend stores. Core breaks complex64 into planes, and keeps strings on the host. */
export type DeviceDataType = 'float32' | 'int32' | 'bool';
export type TypedArray = Float32Array | Int32Array | Uint8Array;

/** Ordered so that each numeric dtype can hold the ones before it. */
export const DATA_TYPES: readonly DataType[] = ['bool', 'int32', 'float32', 'complex64', 'string'];

export const ARRAY_OF = { float32: Float32Array, int32: Int32Array, bool: Uint8Array } as const;

export function isDataType(value: unknown): value is DataType {
  return DATA_TYPES.includes(value as DataType);
}

/** The dtype that holds the values of both. */
export function upcastType(a: DataType, b: DataType): DataType {
  if (a === b) return a;
  if (a === 'string' || b === 'string') throw new Error(`No dtype holds both ${a} and ${b}.`);
  return DATA_TYPES.indexOf(a) > DATA_TYPES.indexOf(b) ? a : b;
}

/** The dtype of a sum of this dtype. */
export function sumOutType(dtype: DataType): DataType {
  return upcastType(dtype, 'int32');
}

export function checkDataType(name: string, dtype: DataType, allowed: readonly DataType[]): void {
  if (!allowed.includes(dtype)) fail(`${name} must be ${allowed.join(' or ')}, but is ${dtype}`);
}
