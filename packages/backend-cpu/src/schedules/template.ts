import type { Int } from '@isotensor/kernels';
import { type Variant, Variants } from '@isotensor/kernels/internal';
import { Routine } from '../routine';
import { target } from '../tier';
import { type Frame, traceRoutine } from '../vector/routine-source';
import type { Target } from '../vector/target';

/** What the code of a schedule depends on: modes and tile shapes, never a tensor's sizes. Objects go by identity. */
type Choices<V> = { [K in keyof V]: string | number | boolean | object | undefined };

type Argument = number | readonly number[] | { readonly [name: string]: Argument };

/** Addresses, sizes and strides, all int32, alone, in lists or in records. A list's length is part of the variant. */
type Args<A> = { [K in keyof A]: A[K] extends number | readonly number[] ? A[K] : Args<A[K]> };

/** The arguments as the code of a schedule sees them. */
export type Seen<A> = {
  [K in keyof A]: A[K] extends number ? Int : A[K] extends readonly number[] ? Int[] : Seen<A[K]>;
};

/** Runs `items` independent items of about `cycles` each. */
export type Template<V, A> = (variant: V, args: A, items: number, cycles: number) => void;

/** The numbers of the launch that is being made. */
const words: number[] = [];
let wordCount = 0;

/**
 * Lays an argument out in `words`. The names in a record are part of the variant too, so that it does not
 * matter in which order a caller wrote them.
 */
function lay(argument: Argument, from: Variant<Routine>): Variant<Routine> {
  if (typeof argument === 'number') {
    words[wordCount++] = argument;
    return from;
  }
  if (Array.isArray(argument)) {
    for (let i = 0; i < argument.length; i++) words[wordCount++] = argument[i];
    return from.with(argument.length);
  }
  let branch = from;
  for (const name in argument) branch = lay((argument as Record<string, Argument>)[name], branch.with(name));
  return branch;
}

/** Takes up what `lay` put down. */
function receive(argument: Argument, frame: Frame): unknown {
  if (typeof argument === 'number') return frame.int();
  if (Array.isArray(argument)) return argument.map(() => frame.int());
  return Object.fromEntries(Object.entries(argument).map(([name, item]) => [name, receive(item, frame)]));
}

/** A family of routines, each compiled when it is first needed. It starts afresh when it is full. */
export function template<V extends Choices<V>, A extends Args<A>>(
  name: string,
  trace: (variant: V, args: Seen<A>, frame: Frame, target: Target) => void,
): Template<V, A> {
  const routines = new Variants<Routine>();

  const compile = (variant: V, args: A): Routine => {
    const label = [name, ...Object.values(variant).filter((choice) => Object(choice) !== choice)].join(' ');
    return new Routine(
      traceRoutine(label, (frame) =>
        trace(variant, receive(args as Argument, frame) as Seen<A>, frame, target()),
      ),
    );
  };

  return (variant, args, items, cycles) => {
    let branch = routines.root.with(target());
    for (const field in variant) branch = branch.with(field).with(variant[field]);
    wordCount = 0;
    branch = lay(args as Argument, branch);
    const routine = branch.code ?? routines.remember(branch, compile(variant, args));
    for (let i = 0; i < wordCount; i++) routine.setWord(i, words[i]);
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
