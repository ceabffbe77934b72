// A kernel of a schedule. Its arguments are a plain record, whose structure picks the variant of its code.
import type { DataId, Tensor, TensorSpec } from '@isotensor/core';
import { adopt, bufferOf, type DeviceDataType, sizeFromShape } from '@isotensor/core/backend';
import { currentDevice } from '../../device';
import type { Float, Int, ScalarType } from '../../language';
import type { View } from '../../portable';
import { type Variant, Variants } from '../../portable/variants';
import type { Sized } from '../memory/pool';
import type { WorkgroupBackend } from './backend';
import { type Frame, traceWorkgroup } from './frame';
import type { Memory } from './instructions';
import type { Access, Traits, WorkgroupSource } from './source';

/** A buffer as an argument. Bools are seen as the integers that they are stored as. */
export class Bound<T extends ScalarType = ScalarType> {
  readonly dataId: DataId;
  readonly type: T;

  constructor(
    x: Tensor | View,
    readonly access: Access = 'read',
  ) {
    this.dataId = 'offset' in x ? x.dataId : bufferOf(x);
    this.type = (x.dtype === 'float32' ? 'float32' : 'int32') as T;
  }
}

/** A float as an argument. A plain number is an int32. */
export class Real {
  constructor(readonly number: number) {}
}

/** Known while tracing, as strings and booleans are: one of a few choices, never a tensor's size. */
export class Fixed<T> {
  constructor(readonly choice: T) {}
}

/** The arguments as the code of a kernel sees them. */
export type Seen<A> = A extends number
  ? Int
  : A extends string | boolean | undefined
    ? A
    : A extends Real
      ? Float
      : A extends Fixed<infer T>
        ? T
        : A extends Bound<infer T>
          ? Memory<T>
          : { -readonly [K in keyof A]: Seen<A[K]> };

const device = (): WorkgroupBackend<Sized> => currentDevice() as WorkgroupBackend<Sized>;

export const traits = (): Traits => device().traits;

/** A tensor for a kernel to fill. */
export function allocate({ shape, dtype }: TensorSpec): Tensor {
  return adopt({ dataId: device().allocate(sizeFromShape(shape), dtype as DeviceDataType), shape, dtype });
}

type Step = Variant<WorkgroupSource>;

/** Lays an argument out for a launch, and follows its structure through the trie. */
function lay(argument: unknown, from: Step, numbers: number[], buffers: DataId[]): Step {
  if (typeof argument === 'number' || argument instanceof Real) {
    numbers.push(typeof argument === 'number' ? argument : argument.number);
    return from;
  }
  if (typeof argument !== 'object') return from.with(argument);
  if (argument instanceof Fixed) return from.with(argument.choice);
  if (argument instanceof Bound) {
    buffers.push(argument.dataId);
    return from.with(argument.type);
  }
  let step = from;
  const record = argument as Record<string, unknown>;
  for (const name in record) step = lay(record[name], step.with(name), numbers, buffers);
  return step.with(null);
}

/** Takes up what `lay` put down. */
function receive(argument: unknown, frame: Frame): unknown {
  if (typeof argument === 'number') return frame.int();
  if (typeof argument !== 'object') return argument;
  if (argument instanceof Real) return frame.float();
  if (argument instanceof Fixed) return argument.choice;
  if (argument instanceof Bound) return frame.buffer(argument.type, argument.access);
  if (Array.isArray(argument)) return argument.map((item) => receive(item, frame));
  return Object.fromEntries(
    Object.entries(argument as object).map(([name, item]) => [name, receive(item, frame)]),
  );
}

export interface Grid {
  /** Threads in a group. */
  readonly threads: number;
  readonly groups: number;
}

/** Enough groups of `threads` for `count` threads. */
export function gridFor(count: number, threads = 64): Grid {
  return { threads, groups: Math.ceil(count / threads) };
}

export function workgroupKernel<A extends object>(
  name: string,
  body: (args: Seen<A>, frame: Frame) => void,
): (grid: Grid, args: A) => void {
  const variants = new Variants<WorkgroupSource>();
  return ({ threads, groups }, args) => {
    const [numbers, buffers]: [number[], DataId[]] = [[], []];
    const { warp } = traits();
    const variant = lay(args, variants.root.with(threads).with(warp), numbers, buffers);
    const source =
      variant.code ??
      variants.remember(
        variant,
        traceWorkgroup(name, threads, (frame) => body(receive(args, frame) as Seen<A>, frame)),
      );
    device().launch(source, groups, buffers, numbers);
  };
}
