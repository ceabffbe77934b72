import type { DataType } from '../tensor/dtype';
import type { Slot } from './types';

export interface Taking {
  readonly dtypes: readonly DataType[];
}

/** An input that takes these dtypes. */
export function taking(...dtypes: DataType[]): Taking {
  return { dtypes };
}

/** The usual inputs of the built-in ops. */
export const slot = {
  float: taking('float32'),
  int: taking('int32'),
  bool: taking('bool'),
  string: taking('string'),
  floatOrComplex: taking('float32', 'complex64'),
  /** All that a backend stores. */
  real: taking('float32', 'int32', 'bool'),
  numeric: taking('float32', 'int32', 'bool', 'complex64'),
  any: taking('float32', 'int32', 'bool', 'complex64', 'string'),
};

export function list<S extends Slot>(item: S): S & { list: true } {
  return { ...item, list: true };
}

export function optional<S extends Slot>(input: S): S & { optional: true } {
  return { ...input, optional: true };
}

/** The outputs of most ops. */
export const oneOutput = { y: {} };
