import type { ScalarType, Value } from '@isotensor/kernels';

export const TYPES: Record<ScalarType, string> = {
  float32: 'f32',
  int32: 'i32',
  uint32: 'u32',
  bool: 'bool',
};

/** Gives a name to an expression that depends on names alone: the one that it has, if it is in scope. */
export type Let = (code: string) => string;

/** From the names of an operation's operands, and the value itself, to its code. */
export type Rule = (operands: string[], value: Value, name: Let) => string;
