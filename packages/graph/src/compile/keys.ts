// Text that is equal exactly where two things may stand for each other.
import { Tensor, Variable } from '@isotensor/core';
import { peek } from '@isotensor/core/backend';
import { storageOf } from '@isotensor/core/internal';
import { operandsOf, type ShapedOp, type Term } from './shaped-program';

/** Deeper than this, a nesting is taken to hold itself. */
const MAX_DEPTH = 64;
/** Up to this size, tensors with the same values are the same constant. */
const MAX_COMPARED = 16;

const identities = new WeakMap<object, number>();
let nextIdentity = 0;

export function identityOf(thing: object): string {
  if (!identities.has(thing)) identities.set(thing, nextIdentity++);
  return `#${identities.get(thing)}`;
}

export function isPlainObject(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  // Not a comparison with Object.prototype, of which each realm has its own.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export const isConstantTensor = (value: unknown): value is Tensor =>
  value instanceof Tensor && !(value instanceof Variable);

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new Error(`compile: arguments and results may be nested ${MAX_DEPTH} deep`);
}

const tensorIdentity = (tensor: Tensor): string => identityOf(tensor);

/** Lists, plain objects, maps and sets go by what they hold, and other objects by their identity. */
export function keyOf(value: unknown, keyOfTensor = tensorIdentity, depth = 0): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return identityOf(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  if (value instanceof Tensor) return value instanceof Variable ? identityOf(value) : keyOfTensor(value);
  checkDepth(depth);
  const inner = (item: unknown): string => keyOf(item, keyOfTensor, depth + 1);
  if (Array.isArray(value)) return `[${value.map(inner)}]`;
  if (value instanceof Map || value instanceof Set || (ArrayBuffer.isView(value) && 'length' in value)) {
    return `${value.constructor.name}(${Array.from(value as Iterable<unknown>, inner)})`;
  }
  if (isPlainObject(value)) return `{${Object.entries(value).map(inner)}}`;
  // Such an object's tensors are captured, so the trace is no good once they are replaced.
  return identityOf(value) + Object.values(value).filter(isConstantTensor).map(identityOf).join('');
}

/** For a tensor that a trace captures. Its views of other shapes have other keys. */
export function constantKey(tensor: Tensor): string {
  const values = tensor.size <= MAX_COMPARED && tensor.dtype !== 'string' ? peek(tensor) : undefined;
  return `${tensor.dtype}[${tensor.shape}]${values ? keyOf(Array.from(values)) : identityOf(storageOf(tensor))}`;
}

export function opKey({ name, inputs, attrs }: ShapedOp, idOf: (term: Term) => number): string {
  let key = name;
  for (const slot in inputs) key += ` ${slot}:${operandsOf({ held: inputs[slot] }).map(idOf)}`;
  for (const attr in attrs) key += ` ${attr}=${keyOf(attrs[attr])}`;
  return key;
}
