// What the public functions of the windowed ops share.
import { fail } from '../../engine/errors';
import type { Tensor } from '../../tensor/tensor';
import { reshape } from '../views';
import type { PerAxis } from './sliding';

/** Runs `op` on a batch of the given rank. A lone item goes in as a batch of one, and comes out alone. */
export function inBatch<T extends Tensor>(x: Tensor, rank: number, op: (batch: Tensor) => Tensor): T {
  if (x.rank === rank) return op(x) as T;
  if (x.rank !== rank - 1) fail(`x must have rank ${rank - 1} or ${rank}, but has shape [${x.shape}]`);
  const y = op(reshape(x, [1, ...x.shape]));
  return reshape(y, y.shape.slice(1)) as T;
}

function exceedsOne(value: PerAxis | undefined): boolean {
  return Array.isArray(value) ? value.some(exceedsOne) : (value as number) > 1;
}

/** The kernels can do both at once, but code written for TensorFlow.js counts on this refusal. */
export function checkStridedOrDilated(strides: PerAxis | undefined, dilations: PerAxis | undefined): void {
  if (exceedsOne(strides) && exceedsOne(dilations)) {
    fail(`strides or dilations must be 1, but they are [${strides}] and [${dilations}]`);
  }
}
