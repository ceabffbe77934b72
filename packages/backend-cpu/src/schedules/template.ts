import type { Int } from '@isotensor/kernels';
import { Routine, target } from '../routine';
import { type Frame, traceRoutine } from '../vector/routine-source';
import type { Target } from '../vector/target';

/** What the code of a schedule depends on: modes and tile shapes, never a tensor's sizes. */
type Variant<V> = { [K in keyof V]: string | number | boolean };

/** Addresses, sizes and strides, all int32. The length of a list is part of the variant. */
type Args<A> = { [K in keyof A]: number | readonly number[] };

/** The arguments as the code of a schedule sees them. */
export type Seen<A> = { [K in keyof A]: A[K] extends number ? Int : Int[] };

/** Runs `items` independent items of about `cycles` each. */
export type Template<V, A> = (variant: V, args: A, items: number, cycles: number) => void;

const MAX_VARIANTS = 128;

/** A family of routines, each compiled when it is first needed. */
export function template<V extends Variant<V>, A extends Args<A>>(
  name: string,
  trace: (variant: V, args: Seen<A>, frame: Frame, target: Target) => void,
): Template<V, A> {
  const routines = new Map<string, Routine>();
  let names: (keyof A)[] | undefined;

  const compile = (key: string, variant: V, args: A, order: (keyof A)[]): Routine => {
    const source = traceRoutine(`${name} ${key}`, (frame) => {
      const seen = order.map((arg) => {
        const value: number | readonly number[] = args[arg];
        return [arg, typeof value === 'number' ? frame.int() : value.map(() => frame.int())];
      });
      trace(variant, Object.fromEntries(seen) as Seen<A>, frame, target());
    });
    if (routines.size >= MAX_VARIANTS) routines.clear();
    const routine = new Routine(source);
    routines.set(key, routine);
    return routine;
  };

  return (variant, args, items, cycles) => {
    names ??= Object.keys(args) as (keyof A)[];
    const words: number[] = [];
    let key = '';
    for (const field in variant) key += `${variant[field]} `;
    for (const arg of names) {
      const value: number | readonly number[] = args[arg];
      if (typeof value === 'number') words.push(value);
      else {
        words.push(...value);
        key += `[${value.length}]`;
      }
    }
    const routine = routines.get(key) ?? compile(key, variant, args, names);
    for (let i = 0; i < words.length; i++) routine.setArgument(i, words[i]);
    routine.run(items, cycles);
  };
}

const scratch = new DataView(new ArrayBuffer(4));

/** A float as an argument. The code takes it back with `bitsAs`. */
export function floatBits(value: number): number {
  scratch.setFloat32(0, value);
  return scratch.getInt32(0);
}

/** Strides in elements as strides in bytes. */
export function inBytes(strides: readonly number[]): number[] {
  return strides.map((stride) => 4 * stride);
}
