import type { DataType } from '../tensor/dtype';
import type { Tensor, TensorSpec } from '../tensor/tensor';
import type { Attr } from './attr';

/** A named input or output of an op. */
export interface Slot {
  readonly doc?: string;
  /** Holds any number of tensors. */
  readonly list?: boolean;
  /** An input that may be left out. */
  readonly optional?: boolean;
  /** The dtypes that an input takes. All of them, unless given. */
  readonly dtypes?: readonly DataType[];
}

export type Slots = Record<string, Slot>;
export type Attrs = Record<string, Attr>;

type Holding<S extends Slot, T> = S extends { list: true } ? T[] : 'list' extends keyof S ? T | T[] : T;
type OptionalSlots<S extends Slots> = {
  [K in keyof S]: S[K] extends { optional: true } ? K : never;
}[keyof S];

/** One `T` for each slot, or a list of them. */
export type Filled<S extends Slots, T = Tensor> = {
  [K in Exclude<keyof S, OptionalSlots<S>>]: Holding<S[K], T>;
} & { [K in OptionalSlots<S>]?: Holding<S[K], T> };

type ValueOf<A> = A extends Attr<infer T> ? T : never;
type RequiredAttrs<A extends Attrs> = { [K in keyof A]: A[K]['required'] extends true ? K : never }[keyof A];

/** The attributes with their defaults filled in. */
export type AttrValues<A extends Attrs> = { [K in keyof A]: ValueOf<A[K]> };

/** The attributes as a caller gives them. */
export type GivenAttrs<A extends Attrs> = { [K in RequiredAttrs<A>]: ValueOf<A[K]> } & {
  [K in Exclude<keyof A, RequiredAttrs<A>>]?: ValueOf<A[K]> | null;
};

type IsSingle<O extends Slots> = {
  [K in keyof O]: O[K] extends { list: true } ? false : [keyof O] extends [K] ? true : false;
}[keyof O];

/** One `T` for an op with a single output; otherwise all its outputs in a flat list. */
export type Results<O extends Slots, T = Tensor> = string extends keyof O
  ? T | T[]
  : IsSingle<O> extends true
    ? T
    : T[];

/** Computes an op out of other ops. */
export type Lowering<I extends Slots, O extends Slots, A extends Attrs> = (
  inputs: Filled<I>,
  attrs: AttrValues<A>,
  opName: string,
) => Results<O>;

/** For each input that has one, its gradient. `saved` holds the op's inputs and outputs by name. */
export type Gradients<I extends Slots, O extends Slots, A extends Attrs> = {
  [K in keyof I]?: (
    dy: Results<O>,
    saved: Filled<I> & Filled<O>,
    attrs: AttrValues<A>,
  ) => Holding<I[K], Tensor>;
};

/** All that is known about an op, apart from its kernels. */
export interface OpConfig<I extends Slots = Slots, O extends Slots = Slots, A extends Attrs = Attrs> {
  /** Also the name of its kernels and of its gradient. */
  readonly name: string;
  readonly doc?: string;
  readonly inputs: I;
  readonly outputs: O;
  readonly attrs?: A;
  /** Checks the shapes, and gives those of the outputs. Left out where they depend on values. */
  readonly infer?: (inputs: Filled<I, TensorSpec>, attrs: AttrValues<A>) => Results<O, TensorSpec>;
  /** Checks that need more than `infer` can give: of values, such as indices, or where there is no `infer`. */
  readonly check?: (inputs: Filled<I>, attrs: AttrValues<A>) => void;
  /**
   * No gradient flows to an input that is left out, so `{}` blocks the flow. Without `gradient`, the op is
   * differentiated through `decompose`, or not at all.
   */
  readonly gradient?: NoInfer<Gradients<I, O, A>>;
  /** The plainer ops that it stands for. They run where a backend has no kernel for it. */
  readonly decompose?: NoInfer<Lowering<I, O, A>>;
  /** Runs in place of the kernel when an input or the result is complex64, and is differentiated like any other code. */
  readonly complex?: NoInfer<Lowering<I, O, A>>;
  /** Runs in place of the kernel when an input or the result holds strings. */
  readonly string?: NoInfer<Lowering<I, O, A>>;
}
