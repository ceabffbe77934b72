import { Tensor } from '@isotensor/core';
import type { Value } from '../scope';

/** The one number that steers a branch or a loop. Unless the host holds it, this waits for the device. */
export function readScalar(value: Value, what: string): number {
  if (!(value instanceof Tensor) || value.dtype === 'string') throw new Error(`${what} must be a number`);
  if (value.size !== 1) throw new Error(`${what} must be one value, but has shape [${value.shape}]`);
  return value.dataSync()[0];
}
