// What host kernels build their results with. Their sizes come from values, so a few bytes can ask for terabytes.
import { broadcastTo, concat, gather, type Tensor } from '@isotensor/core';
import { fail, fromValues, type Shape } from '@isotensor/core/backend';

const MAX_NUMBERS = 2 ** 28;

/** Refuses a result that would exhaust the process, before any of it is made. */
export function checkAmount(amount: number, most: number, unit: string): void {
  if (!(amount <= most)) fail(`the result would have ${amount} ${unit}, and at most ${most} are allowed`);
}

export function allocate<T>(kind: new (length: number) => T, length: number): T {
  checkAmount(length, MAX_NUMBERS, 'elements');
  return new kind(length);
}

export function ints(values: Int32Array | readonly number[], shape: Shape = [values.length]): Tensor {
  return fromValues(ArrayBuffer.isView(values) ? values : Int32Array.from(values), shape, 'int32');
}

/** The rows of `values` at `sources`, where `values.shape[0]` names a row of `fallback`. Any dtype, on its device. */
export function gatherOr(values: Tensor, sources: Tensor, fallback: Tensor): Tensor {
  return gather(concat([values, broadcastTo(fallback, values.shape.with(0, 1))]), sources);
}
