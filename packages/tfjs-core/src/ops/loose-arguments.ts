// TensorFlow.js checks few arguments, and apps have come to spell them in ways that core refuses.
import { Tensor } from '@isotensor/core';
import { inferDataType } from '@isotensor/core/internal';
import { sharedState } from '../shared-state';

type Respelling = (value: unknown, args: unknown[]) => unknown;

/** One axis may come in a list, as in `argMax(x, [-1])`. */
export const axis: Respelling = (value) => (Array.isArray(value) && value.length === 1 ? value[0] : value);

/** A switch may be 0 or 1. */
export const flag: Respelling = (value) => (typeof value === 'number' ? value !== 0 : value);

/** Sizes and axes may be what `dataSync` gave. */
export const ints: Respelling = (value) =>
  ArrayBuffer.isView(value) ? Array.from(value as Int32Array) : value;

/** A slice may begin between two elements, as the centre crop of an odd size does. */
export const corner: Respelling = (value, args) => {
  const whole = (place: unknown): unknown =>
    typeof place === 'number' && place > 0 ? Math.floor(place) : place;
  const places = ints(value, args);
  return Array.isArray(places) ? places.map(whole) : whole(places);
};

function isNumeric(value: unknown): boolean {
  if (!Array.isArray(value)) return typeof value !== 'string' && value != null;
  for (let i = 0; i < value.length; i++)
    if (typeof value[i] !== 'number' && !isNumeric(value[i])) return false;
  return true;
}

function toNumbers(value: unknown): unknown {
  if (Array.isArray(value)) return Array.from(value, toNumbers);
  return isNumeric(value) ? value : Number(value);
}

/** Among numbers, a string counts as the number that it spells, null as 0, and a gap as NaN. */
export const valuesOfDtypeAt =
  (position: number): Respelling =>
  (value, args) =>
    value == null || isNumeric(value) || (args[position] ?? inferDataType(value)) === 'string'
      ? value
      : toNumbers(value);

export const values = valuesOfDtypeAt(2);

type Operation = (...args: never[]) => unknown;

function respelling<F extends Operation>(op: F, respellings: (Respelling | null)[], name: string): F {
  function wrapper(this: unknown, ...args: unknown[]): unknown {
    const count = Math.min(args.length, respellings.length);
    for (let i = 0; i < count; i++) args[i] = respellings[i]?.(args[i], args) ?? args[i];
    return op.apply(this, args as never[]);
  }
  return Object.defineProperty(wrapper, 'name', { value: name }) as unknown as F;
}

/** The op, with its first arguments respelt. A null leaves that argument alone. */
export function loose<F extends Operation>(op: F, ...respellings: (Respelling | null)[]): F {
  return respelling(op, respellings, op.name);
}

/**
 * As `loose`, and the tensors' method of the same name takes those spellings too. Core has the same tensors, so
 * only respellings of what core refuses may be given here.
 */
export function looseChained<F extends Operation>(op: F, ...respellings: (Respelling | null)[]): F {
  const { name } = op;
  const methods = Tensor.prototype as unknown as Record<string, Operation>;
  // The tensor is the op's first argument, or else the first of its list.
  const afterTensor = name === 'concat' || name === 'stack' ? respellings : respellings.slice(1);
  methods[name] = sharedState(`method ${name}`, () => respelling(methods[name], afterTensor, name));
  return loose(op, ...respellings);
}
