// Addresses in the heap. One that a loop steps along becomes a pointer, made before the loop, and the loop's index.
import { constantOf, type Loop, type Value } from '@isotensor/kernels';
import { Address, HEAP, type Reg } from '../machine';
import type { Place, Selector } from './selector';

export interface OpenLoop {
  readonly loop: Loop;
  /** The counter less its start. */
  readonly index: Reg;
  /** Runs once, if the loop runs at all. */
  readonly entry: Place;
  readonly pointers: { readonly sum: Sum; readonly reg: Reg }[];
}

/** By their counters and by their bodies. */
export type Loops = Map<object, OpenLoop>;

/** A constant, plus multiples of some values, modulo 2³². */
interface Sum {
  constant: number;
  readonly terms: Map<Value, number>;
}

/** Longer sums are left as they are, which also bounds the time that is spent on them. */
const MAX_STEPS = 32;

/** An address in terms of the counter and of values from before the loop, if it can be put so. */
function sumOf(address: Value, loop: Loop): Sum | undefined {
  const sum: Sum = { constant: 0, terms: new Map() };
  let steps = 0;
  const add = (value: Value, times: number): boolean => {
    const { 0: a, 1: b } = value.args;
    const number = constantOf(value);
    const right = constantOf(b);
    if (number !== undefined) sum.constant = (sum.constant + Math.imul(number, times)) | 0;
    else if (value === loop.counter || value.block !== loop.body)
      sum.terms.set(value, ((sum.terms.get(value) ?? 0) + times) | 0);
    else if (++steps > MAX_STEPS) return false;
    else if (value.op === 'add' || value.op === 'sub')
      return add(a, times) && add(b, value.op === 'add' ? times : -times);
    else if (right === undefined) return false;
    else if (value.op === 'shl') return add(a, times << right);
    else return value.op === 'mul' && add(a, Math.imul(times, right));
    return true;
  };
  return add(address, 1) ? sum : undefined;
}

function differInConstant(a: Sum, b: Sum): boolean {
  let isAlike = a.terms.size === b.terms.size;
  a.terms.forEach((times, value) => (isAlike &&= b.terms.get(value) === times));
  return isAlike;
}

function firstAddress(s: Selector, { constant, terms }: Sum, { counter, start }: Loop): Reg {
  let word: Reg | undefined;
  terms.forEach((times, term) => {
    const value = term === counter ? start : term;
    if (constantOf(value) === 0) return;
    const product = times === 1 ? s.scalar(value) : s.w('imul.imm', s.scalar(value), times);
    word = word ? s.w('add', word, product) : product;
  });
  if (!word) word = s.w('mov.imm', constant);
  else if (constant !== 0) word = s.w('add.imm', word, constant);
  return s.make('pointer', 'lea.64', new Address(HEAP, 0, word));
}

/**
 * Where a load or a store is. Words wrap and pointers do not, so this is only right because an access that runs in
 * every turn of its loop has a real address in the first one.
 */
export function addressOf(s: Selector, access: Value): Address {
  const address = access.args[0];
  const offset = access.immediate as number;
  const mayBeSkipped = access.op === 'cpu.storeFirst';
  const open = mayBeSkipped ? undefined : s.loops.get(access.block as object);
  const sum = open && sumOf(address, open.loop);
  const scale = open && sum?.terms.get(open.loop.counter);
  if (!open || !sum || !scale || ![1, 2, 4, 8].includes(scale))
    return new Address(HEAP, offset, s.scalar(address));

  const distanceTo = (other: Sum): number => (sum.constant - other.constant) | 0;
  let pointer = open.pointers.find(
    (known) => differInConstant(known.sum, sum) && Math.abs(distanceTo(known.sum)) < 2 ** 20,
  );
  if (!pointer) {
    pointer = { sum, reg: s.at(open.entry, () => firstAddress(s, sum, open.loop)) };
    open.pointers.push(pointer);
  }
  return new Address(pointer.reg, offset + distanceTo(pointer.sum), open.index, scale);
}
