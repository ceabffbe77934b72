// Tensors inside the arguments and results of a compiled function.
import { complex, type DataType, imag, real, type Tensor, Variable } from '@isotensor/core';
import { checkDepth, isConstantTensor, isPlainObject } from './keys';

interface Mapping<T> {
  isLeaf(value: unknown): value is T;
  map(leaf: T): unknown;
  /** Whether an instance of a class is copied too, if it holds leaves. */
  readonly entersInstances?: boolean;
}

/** A copy of a nesting with its leaves replaced, in the order in which `keyOf` meets them. */
export function mapLeaves<T>(value: unknown, mapping: Mapping<T>, depth = 0): unknown {
  if (mapping.isLeaf(value)) return mapping.map(value);
  if (typeof value !== 'object' || value === null || value instanceof Variable) return value;
  if (ArrayBuffer.isView(value)) return value;
  checkDepth(depth);
  const inner = (item: unknown): unknown => mapLeaves(item, mapping, depth + 1);
  if (Array.isArray(value)) return value.map(inner);
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [inner(key), inner(item)]));
  if (value instanceof Set) return new Set([...value].map(inner));
  if (
    !isPlainObject(value) &&
    !(mapping.entersInstances && Object.values(value).flat().some(mapping.isLeaf))
  ) {
    return value;
  }
  const copy = Object.fromEntries(Object.entries(value).map(([name, item]) => [name, inner(item)]));
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(value));
}

export function mapTensors(
  value: unknown,
  map: (tensor: Tensor) => unknown,
  entersInstances = false,
): unknown {
  return mapLeaves(value, { isLeaf: isConstantTensor, map, entersInstances });
}

/** Programs hold real values only, so a complex tensor enters and leaves as its two planes. */
export function planesOf(tensor: Tensor): Tensor[] {
  return tensor.dtype === 'complex64' ? [real(tensor), imag(tensor)] : [tensor];
}

/** The tensor whose planes start at a position of a list. */
export function fromPlanes(dtype: DataType, planes: readonly Tensor[], at = 0): Tensor {
  return dtype === 'complex64' ? complex(planes[at], planes[at + 1]) : planes[at];
}
