import type { DataType, NamedAttrs, Tensor } from '@isotensor/core';
import type { Attrs, AttrValues } from '@isotensor/core/backend';
import type { Operand, Operands } from '../op-slots';

export type { Operand, Operands };

/**
 * What a row is written against. While a model loads, it adds core's ops to the program. A row that asks for a
 * shape or a dtype that is not known by then is called again in every run, with a builder that computes.
 */
export interface Builder {
  op(type: string, inputs: Operands, attrs?: NamedAttrs): Operand;
  ops(count: number, type: string, inputs: Operands, attrs?: NamedAttrs): Operand[];
  constant(values: readonly number[], shape: readonly number[], dtype: DataType): Operand;
  scalar(value: number, dtype?: DataType): Operand;
  /** Of a constant, these two give a constant. */
  reshape(x: Operand, shape: readonly number[]): Operand;
  transpose(x: Operand, perm: readonly number[]): Operand;
  shape(x: Operand): readonly number[];
  dtype(x: Operand): DataType;
  isConstant(x: Operand): boolean;
  /** The rank as far as the file tells it. Whatever relies on it must fail if it is wrong. */
  likelyRank(x: Operand): number | undefined;
  /** Whether this NCHW tensor is computed as NHWC, so that `toChannelsLast` costs nothing. */
  isChannelsLast(x: Operand): boolean;
  toChannelsLast(x: Operand): Operand;
  /** The NCHW tensor that an NHWC one stands for. It is computed only if some op needs that form. */
  fromChannelsLast(x: Operand): Operand;
}

export const TO_CHANNELS_LAST = [0, 2, 3, 1];
/** Also where each axis of NCHW lies in NHWC. */
export const FROM_CHANNELS_LAST = [0, 3, 1, 2];

/** `values` is an optional input that sets an op up: the numbers of all the tensors in its slot. */
export type InputKind = 'one' | 'optional' | 'list' | 'values';

export type InputKinds = Readonly<Record<string, InputKind>>;

/** Inputs and attributes, under Paddle's names. */
export type Args<I extends InputKinds, A extends Attrs, T = Operand> = AttrValues<A> & {
  readonly [Slot in keyof I]: {
    one: T;
    optional: T | undefined;
    list: T[];
    values: readonly number[] | undefined;
  }[I[Slot]];
};

interface RowSpec<I extends InputKinds, A extends Attrs> {
  readonly inputs: I;
  /** The slots that it computes, `Out` unless given. Only the last may hold a list. */
  readonly outputs?: readonly string[];
  readonly attrs?: A;
  /** Attributes that cannot change its result. Any other that is not among `attrs` is refused. */
  readonly ignored?: readonly string[];
  /** Whether it wants its first input as NHWC. It then sees that as its layout, and gives its first output so. */
  readonly takesImage?: (rank: number | undefined, attrs: AttrValues<A>) => boolean;
  /** Before version 2.5, Paddle gave a vector of one element where it now gives a scalar. */
  readonly mayGiveScalar?: boolean;
  lower?(args: Args<I, A>, g: Builder): Operand | Operand[];
  /** In place of `lower`, for an op that always depends on shapes or values. */
  run?(args: Args<I, A, Tensor>): Tensor | Tensor[];
}

/** All that is known about one op of Paddle. */
export interface PaddleRow extends Pick<RowSpec<InputKinds, Attrs>, 'inputs' | 'ignored' | 'mayGiveScalar'> {
  readonly type: string;
  readonly outputs: readonly string[];
  readonly attrs: Attrs;
  readonly takesImage?: (rank: number | undefined, attrs: NamedAttrs) => boolean;
  readonly lower?: (args: NamedAttrs, g: Builder) => Operand | Operand[];
  readonly run?: (args: NamedAttrs) => Tensor | Tensor[];
}

/** One row for each of the types, which are separated by spaces. */
export function rows<const I extends InputKinds, A extends Attrs = Record<never, never>>(
  types: string,
  spec: RowSpec<I, A>,
): PaddleRow[] {
  return types.split(' ').map((type) => ({ type, outputs: ['Out'], attrs: {}, ...spec }) as PaddleRow);
}
