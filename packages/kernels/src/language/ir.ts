// What a kernel is once it has been traced: statements in blocks, over typed values. Emitters read this.
import type { Value } from './value';

export type ScalarType = 'float32' | 'int32' | 'uint32' | 'bool';

/**
 * All that an emitter has to translate. Every operation is total, and means the same on every device:
 * - integers wrap; `div` truncates, and `div` and `rem` by zero give 0; a shift's count is taken modulo 32;
 * - `min` and `max` give NaN if either operand is; `atLeast(x, y)` is `x < y ? y : x`, `atMost` its mirror;
 * - `round` goes to even; `mulAdd` may round once or twice; `rounded` is a fence against reassociation;
 * - `convert` of a float to an integer truncates and saturates, with 0 for NaN; between integers it wraps; to
 *   bool it is true for all but zero. The bits of a NaN are not fixed.
 */
export type Operation =
  | ('constant' | 'argument' | 'coordinate' | 'counter' | 'load' | 'read')
  | ('add' | 'sub' | 'mul' | 'div' | 'neg' | 'abs' | 'min' | 'max' | 'atLeast' | 'atMost' | 'mulAdd')
  | ('sqrt' | 'floor' | 'ceil' | 'trunc' | 'round' | 'rounded')
  | ('rem' | 'mulHigh' | 'shl' | 'shr' | 'leadingZeros' | 'and' | 'or' | 'xor' | 'not')
  | ('eq' | 'ne' | 'lt' | 'le' | 'select' | 'convert' | 'bitcast');

/** An operation that only one kind of device has, such as `cpu.shuffle`. Only its own schedules use it. */
export type Intrinsic = `${string}.${string}`;

/** A mutable register. Its first `assign` declares it, for the rest of that block. */
export interface Register<T extends ScalarType = ScalarType> {
  readonly type: T;
  readonly vector: boolean;
}

export type Statement =
  | { readonly kind: 'value'; readonly value: Value }
  | { readonly kind: 'assign'; readonly register: Register; readonly value: Value }
  | {
      readonly kind: 'when';
      readonly condition: Value<'bool'>;
      readonly body: Block;
      readonly otherwise?: Block;
    }
  | Loop;

/** Runs `body` for each `counter` from `start`, in steps, while it is less than `end`. Nothing may overflow. */
export interface Loop {
  readonly kind: 'loop';
  readonly counter: Value<'int32'>;
  readonly start: Value<'int32'>;
  readonly end: Value<'int32'>;
  readonly step: number;
  readonly body: Block;
}

/** A value may be used in its own block, after its statement, and in the blocks inside that. */
export interface Block {
  readonly statements: Statement[];
  open: boolean;
}

/** A portable kernel: `result` is the output element at the `coordinate`s. It has no other effect. */
export interface KernelSource {
  readonly name: string;
  /** The rank of the grid, at least 1. The output is the grid in row-major order. */
  readonly rank: number;
  /** The element type of each buffer that a `load` names. */
  readonly buffers: readonly ScalarType[];
  /** The type of each `argument`. The first `rank` are the sizes of the grid. */
  readonly arguments: readonly ('float32' | 'int32')[];
  readonly body: Block;
  readonly result: Value;
}
