import type { Tensor } from '@isotensor/core';
import type { Float, Int, ScalarType } from '../language';
import type { Input, Launch, Signature } from './signature';
import { asView, type View } from './view';

/** A parameter of a portable kernel. The caller gives a `Given`, and the kernel's code sees a `Seen`. */
export interface Param<Given = never, Seen = unknown> {
  pass(launch: Launch, given: Given): void;
  receive(signature: Signature, given: Given): Seen;
}

export type Params = Record<string, Param>;
export type GivenArgs<P extends Params> = { [K in keyof P]: Parameters<P[K]['pass']>[1] };
export type SeenArgs<P extends Params> = { [K in keyof P]: ReturnType<P[K]['receive']> };

function tensor<T extends ScalarType>(): Param<Tensor | View, Input<T>> {
  return {
    pass: (launch, x) => launch.view(asView(x)),
    receive: (signature, x) => signature.view(asView(x)) as Input<T>,
  };
}

const int: Param<number, Int> = {
  pass: (launch, n) => launch.number(n),
  receive: (signature) => signature.int(),
};
const float: Param<number, Float> = { pass: int.pass, receive: (signature) => signature.float() };

function list<Given, Seen>(item: Param<Given, Seen>): Param<readonly Given[], Seen[]> {
  return {
    pass(launch, items) {
      launch.constant(items.length);
      for (const given of items) item.pass(launch, given);
    },
    receive: (signature, items) => items.map((given) => item.receive(signature, given)),
  };
}

function optional<Given, Seen>(item: Param<Given, Seen>): Param<Given | undefined, Seen | undefined> {
  return {
    pass(launch, given) {
      launch.constant(given === undefined);
      if (given !== undefined) item.pass(launch, given);
    },
    receive: (signature, given) => (given === undefined ? undefined : item.receive(signature, given)),
  };
}

function constant<T>(): Param<T, T> {
  return { pass: (launch, value) => launch.constant(value), receive: (_, value) => value };
}

/** The kinds of parameter. Only a `constant`, a dtype, a rank or the length of a list makes new code. */
export const param = {
  /** A tensor or a view of any real dtype. */
  tensor: tensor<ScalarType>(),
  floatTensor: tensor<'float32'>(),
  intTensor: tensor<'int32'>(),
  boolTensor: tensor<'bool'>(),
  int,
  float,
  ints: list(int),
  floats: list(float),
  list,
  optional,
  /** Known while tracing: a choice among a few modes, never a size. Objects go by identity. */
  constant,
};
