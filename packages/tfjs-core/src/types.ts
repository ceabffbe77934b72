// The types that TensorFlow.js has a name for, and core has none.
import type { DataType, DataTypeMap, NumericDataType, Tensor, TypedArray, Variable } from '@isotensor/core';

export type BackendValues = TypedArray | Uint8Array[];
export type DataValues = DataTypeMap[DataType];
export type DataTypeFor<T extends number | string | boolean> = T extends string ? 'string' : NumericDataType;
export type FlatVector = boolean[] | number[] | TypedArray;

export interface TensorInfo {
  dataId: object;
  shape: number[];
  dtype: DataType;
}

export type NamedVariableMap = Record<string, Variable>;

/** What a function gives that returns nothing. */
type Nothing = ReturnType<() => void>;

/** A tensor, or what may hold tensors at any depth. */
export type TensorContainer =
  | Tensor
  | TensorContainerArray
  | TensorContainerObject
  | TypedArray
  | string
  | number
  | boolean
  | null
  | Nothing;
export type TensorContainerArray = TensorContainer[];
export interface TensorContainerObject {
  [name: string]: TensorContainer;
}

export type Activation = 'linear' | 'elu' | 'leakyrelu' | 'prelu' | 'relu' | 'relu6' | 'sigmoid';
export type Pair = [number, number];
export type ExplicitPadding = [Pair, Pair, Pair, Pair];
export type RoundingMode = 'floor' | 'round' | 'ceil';
