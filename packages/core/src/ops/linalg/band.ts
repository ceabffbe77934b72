import { describeValue, fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { peek, type TensorInput, toTensor } from '../../tensor/make';
import { type Scalar, Tensor } from '../../tensor/tensor';
import { checkMinRank } from '../arguments';
import { range, scalar, zeros } from '../creation';
import { less, lessEqual, logicalAnd, logicalOr, neg, sub, where } from '../elementwise';
import { reshape } from '../views';

type Count = number | Tensor;

/** Which elements of a matrix lie on its diagonal, or on so many below and above it. A negative count is all. */
export function inBand(rows: number, columns: number, lower: Count, upper: Count): Tensor {
  const below = sub(reshape(range(0, rows, 1, 'int32'), [rows, 1]), range(0, columns, 1, 'int32'));
  const within = (distance: Tensor, given: Count): Tensor => {
    const count = toTensor(given, 'count', 'int32');
    return logicalOr(less(count, scalar(0, 'int32')), lessEqual(distance, count));
  };
  return logicalAnd(within(below, lower), within(neg(below), upper));
}

function checkCount(name: string, count: Count, most: number): void {
  if (count instanceof Tensor && (count.rank > 0 || count.dtype !== 'int32')) {
    fail(`${name} must be an int32 scalar, but is ${count.dtype} [${count.shape}]`);
  }
  // A count that only a GPU holds is not read back. Too large a one keeps the whole triangle.
  const value = count instanceof Tensor ? (peek(count)?.[0] ?? 0) : count;
  if (!Number.isInteger(value) || value > most) {
    fail(`${name} must be a whole number up to ${most}, but is ${describeValue(value)}`);
  }
}

/**
 * Keeps the diagonal of each matrix with `numLower` diagonals below it and `numUpper` above, and makes the rest
 * zero. A negative number keeps that whole triangle.
 * @example linalg.bandPart([[1, 2], [3, 4]], -1, 0).print(); // [[1, 0], [3, 4]]
 */
export const bandPart = publicOp(
  'linalg.bandPart',
  <T extends Tensor>(a: TensorInput<T>, numLower: number | Scalar, numUpper: number | Scalar): T => {
    const x = toTensor(a, 'a');
    const [rows, columns] = checkMinRank('a', x.shape, 2).slice(-2);
    checkCount('numLower', numLower, rows);
    checkCount('numUpper', numUpper, columns);
    return where(inBand(rows, columns, numLower, numUpper), x, zeros([], x.dtype)) as T;
  },
);
