// What host kernels build their results with. Their sizes come from values, so a few bytes can ask for terabytes.
import { broadcastTo, concat, gather, type Tensor } from '@isotensor/core';
import { fromValues, type Shape } from '@isotensor/core/backend';
import { checkAmount, MAX_HOST_NUMBERS } from '@isotensor/core/internal';

export function allocate<T>(kind: new (length: number) => T, length: number): T {
  checkAmount(length, MAX_HOST_NUMBERS, 'elements');
  return new kind(length);
}

export function ints(values: Int32Array | readonly number[], shape: Shape = [values.length]): Tensor {
  return fromValues(ArrayBuffer.isView(values) ? values : Int32Array.from(values), shape, 'int32');
}

/** The rows of `values` at `sources`, where `values.shape[0]` names a row of `fallback`. Any dtype, on its device. */
export function gatherOr(values: Tensor, sources: Tensor, fallback: Tensor): Tensor {
  return gather(concat([values, broadcastTo(fallback, values.shape.with(0, 1))]), sources);
}
