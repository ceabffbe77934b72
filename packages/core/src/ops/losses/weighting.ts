import { describeValue, fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import type { TensorInput } from '../../tensor/make';
import type { Tensor } from '../../tensor/tensor';
import { toFloat } from '../arguments';
import { withDataType } from '../data-types';
import { div, divNoNan, mul, notEqual } from '../elementwise';
import { sum } from '../reduction/reduce';
import { clone } from '../views';

/** How the weighted losses become a result. A division by 0 gives 0. */
export enum Reduction {
  /** They stay as they are. */
  NONE,
  /** Their sum, divided by the sum of the weights. */
  MEAN,
  SUM,
  /** Their sum, divided by the number of weights that are not 0. The default. */
  SUM_BY_NONZERO_WEIGHTS,
}

/** Broadcasts with the losses. */
export type Weights = TensorInput | null;

/**
 * Multiplies losses by their weights, and reduces them.
 * @example losses.computeWeightedLoss([1, 2, 9], [1, 1, 0]).print(); // 1.5
 */
export const computeWeightedLoss = publicOp(
  'computeWeightedLoss',
  <T extends Tensor, O extends Tensor>(
    losses: TensorInput<T>,
    weights?: Weights,
    reduction: Reduction = Reduction.SUM_BY_NONZERO_WEIGHTS,
  ): O => {
    if (typeof Reduction[reduction] !== 'string') fail(`${describeValue(reduction)} is not a Reduction`);
    const values = toFloat(losses, 'losses');
    const factors = weights == null ? undefined : toFloat(weights, 'weights');
    const weighted = factors ? mul(values, factors) : clone(values);
    if (reduction === Reduction.NONE) return weighted as O;
    const total = sum<O>(weighted);
    if (reduction === Reduction.SUM || weighted.size === 0) return total;
    if (!factors) return div(total, weighted.size);
    const counted = reduction === Reduction.MEAN ? factors : withDataType(notEqual(factors, 0), 'float32');
    return divNoNan(total, mul(sum(counted), weighted.size / factors.size));
  },
);
