import { describeValue } from '../engine/errors';
import { Tensor } from '../tensor/tensor';

/**
 * Logs the values of a tensor. `verbose` adds its dtype and shape.
 * @example print(tensor([1, 2]), true); // dtype: float32 rank: 1 shape: [2] values: [1, 2]
 */
export function print(x: Tensor, verbose = false): void {
  if (!(x instanceof Tensor)) throw new Error(`print: x must be a tensor, but found ${describeValue(x)}`);
  console.log(x.toString(verbose));
}
