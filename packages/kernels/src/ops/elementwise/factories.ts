import type { Tensor } from '@isotensor/core';
import { defineKernelOf } from '../../kernel';
import type { Float, Int, Value } from '../../language';
import { type Elementwise, elementwise, type ElementwiseBody } from '../../portable';

/** By the name of their op, for chains to be composed of. */
export const bodies = new Map<string, ElementwiseBody>();

/** As `elementwise`, for an op that may also be part of a chain. */
export function linkable(name: string, body: ElementwiseBody): Elementwise {
  bodies.set(name, body);
  return elementwise(name, body);
}

/** The kernel of a unary op. `x` arrives in the result's dtype, unless that is bool. */
export function unary(name: string, body: (x: Value) => Value): void {
  const map = linkable(name, ([x], _, dtype) => body(dtype === 'bool' ? x : x.to(dtype)));
  defineKernelOf<{ x: Tensor }>(name, ({ x }, _, output) => map(output, [x]));
}

/** The kernel of a binary op. Both operands arrive in the widest of their dtypes and the result's. */
export function binary(name: string, body: (a: Value, b: Value) => Value): void {
  const map = linkable(name, ([a, b], _, dtype) => {
    const types = [a.type, b.type, dtype];
    const type = types.includes('float32') ? 'float32' : types.includes('int32') ? 'int32' : 'bool';
    return body(a.to(type), b.to(type));
  });
  defineKernelOf<{ a: Tensor; b: Tensor }>(name, ({ a, b }, _, output) => map(output, [a, b]));
}

/** The kernel of a unary op that computes in float32, whatever the dtype of its operand. */
export function floatMap(name: string, body: (x: Float) => Value): void {
  unary(name, (x) => body(x.to('float32')));
}

/** The kernel of a binary op with one formula for float32 and another for int32. */
export function binaryByType(
  name: string,
  onFloats: (a: Float, b: Float) => Float,
  onInts: (a: Int, b: Int) => Int,
): void {
  binary(name, (a, b) =>
    a.type === 'float32' ? onFloats(a as Float, b as Float) : onInts(a as Int, b as Int),
  );
}
