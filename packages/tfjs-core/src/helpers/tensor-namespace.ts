// The `tensor_util` namespace.
import { cast, Tensor, upcastType } from '@isotensor/core';

/** Both in the dtype that holds the values of either. */
export function makeTypesMatch<T extends Tensor>(a: T, b: T): [T, T] {
  const dtype = upcastType(a.dtype, b.dtype);
  return a.dtype === b.dtype ? [a, b] : [cast(a, dtype), cast(b, dtype)];
}

export function assertTypesMatch(a: Tensor, b: Tensor): void {
  if (a.dtype !== b.dtype) throw new Error(`Expected one dtype, but found ${a.dtype} and ${b.dtype}.`);
}

export function isTensorInList(tensor: Tensor, list: Tensor[]): boolean {
  return list.includes(tensor);
}

/** Each tensor in a container once, in the order in which they would be written out. */
export function getTensorsInContainer(container: unknown): Tensor[] {
  const seen = new Set<unknown>();
  const visit = (value: unknown): void => {
    if (typeof value !== 'object' || !value || ArrayBuffer.isView(value) || seen.has(value)) return;
    seen.add(value);
    if (value instanceof Tensor) return;
    for (const child of value instanceof Map || value instanceof Set
      ? value.values()
      : Object.values(value)) {
      visit(child);
    }
  };
  visit(container);
  return [...seen].filter((value) => value instanceof Tensor);
}
