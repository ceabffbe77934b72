import { checkRank } from '../tensor/shape';
import type { Tensor } from '../tensor/tensor';
import { reshape } from './views';

/** Runs `op` on a batch of the given rank. A lone item goes in as a batch of one, and comes out alone. */
export function inBatch<T extends Tensor>(
  x: Tensor,
  rank: number,
  op: (batch: Tensor) => Tensor,
  name = 'x',
): T {
  if (x.rank === rank) return op(x) as T;
  checkRank(name, x.shape, rank - 1, rank);
  const y = op(reshape(x, [1, ...x.shape]));
  return reshape(y, y.shape.slice(1)) as T;
}
