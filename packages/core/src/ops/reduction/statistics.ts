import { describeValue, fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { checkShapeLike, reducedShape, resolveAxes, resolveAxis } from '../../tensor/shape';
import type { Scalar, Tensor } from '../../tensor/tensor';
import { checkFlag, toFloat } from '../arguments';
import { imag, real } from '../complex';
import { asFloat } from '../data-types';
import {
  abs,
  add,
  div,
  greater,
  less,
  mul,
  pow,
  sqrt,
  square,
  squaredDifference,
  sub,
  where,
} from '../elementwise';
import { reshape } from '../views';
import type { Axes } from './factories';
import { max, mean, min, sum } from './reduce';

function squaredMagnitude(x: Tensor): Tensor {
  return x.dtype === 'complex64' ? add(square(real(x)), square(imag(x))) : square(x);
}

/**
 * The mean and the variance along some axes, or along all. The variance divides by the count.
 * @example moments([1, 2, 3, 4]).variance.print(); // 1.25
 */
export const moments = publicOp(
  'moments',
  (x: TensorInput, axis?: Axes, keepDims = false): { mean: Tensor; variance: Tensor } => {
    const values = toTensor(x, 'x');
    const centre = mean(values, axis, true);
    const squares =
      values.dtype === 'complex64'
        ? squaredMagnitude(sub(values, centre))
        : squaredDifference(values, centre);
    const variance = mean(squares, axis, keepDims);
    return { mean: reshape(centre, variance.shape), variance };
  },
);

/**
 * The root of the sum of squares along some axes, or along all.
 * @example euclideanNorm([3, 4]).print(); // 5
 */
export const euclideanNorm = publicOp(
  'euclideanNorm',
  (x: TensorInput, axis?: Axes, keepDims = false): Tensor => {
    const values = asFloat(toTensor(x, 'x'));
    // A power of two scales exactly. These keep the squares, and their sum, in the normal range of float32.
    const largest = max(abs(values), axis, true);
    const scale = where(greater(largest, 2 ** 48), 2 ** -80, where(less(largest, 2 ** -40), 2 ** 88, 1));
    const length = sqrt(sum(squaredMagnitude(mul(values, scale)), axis, keepDims));
    return div(length, reshape(scale, length.shape));
  },
);

/**
 * A norm of the vectors along one axis, of all elements as one vector, or of the matrices in two axes.
 *
 * | `ord` | of a vector | of a matrix |
 * |---|---|---|
 * | `'euclidean'`, `'fro'` | the root of the sum of squares | the same |
 * | `2` | the root of the sum of squares | refused |
 * | `1` | the sum of the magnitudes | the greatest such sum of a column |
 * | `Infinity`, `-Infinity` | the greatest or least magnitude | the greatest or least sum of a row |
 * @example norm([3, -4], 1).print(); // 7
 */
export const norm = publicOp(
  'norm',
  (x: TensorInput, ord?: number | 'euclidean' | 'fro', axis?: Axes, keepDims = false): Tensor => {
    const values = toTensor(x, 'x');
    const axes = resolveAxes(axis, values.rank);
    const given = [axis ?? []].flat().map((each) => resolveAxis(each, values.rank));
    if (given.length > Math.min(axes.length, 2))
      fail(`axis must be one or two distinct axes, but is [${axis}]`);
    const isMatrix = given.length === 2;
    if (ord == null || ord === 'euclidean' || ord === 'fro' || (ord === 2 && !isMatrix)) {
      return euclideanNorm(values, axes, keepDims);
    }
    if (ord !== 1 && ord !== Infinity && ord !== -Infinity) {
      const orders = `1, ${isMatrix ? '' : '2, '}Infinity, -Infinity, 'euclidean' or 'fro'`;
      fail(`ord must be ${orders}, but is ${describeValue(ord)}`);
    }
    const extreme = ord < 0 ? min : max;
    if (!isMatrix) return (ord === 1 ? sum : extreme)(abs(values), axes, keepDims);
    const sums = sum(abs(values), given[ord === 1 ? 0 : 1], true);
    return reshape(extreme(sums, axes), reducedShape(values.shape, axes, keepDims));
  },
);

/**
 * The average `v`, moved towards `x` by the share `1 - decay`. `zeroDebias` makes up for a start from zero,
 * and needs the number of the `step`, from 1.
 * @example movingAverage([0], [10], 0.5, undefined, false).print(); // [5]
 */
export const movingAverage = publicOp(
  'movingAverage',
  <T extends Tensor>(
    v: TensorInput<T>,
    x: TensorInput<T>,
    decay: number | Scalar,
    step?: number | Scalar | null,
    zeroDebias = true,
  ): T => {
    const [average, value, kept] = [toTensor(v, 'v'), toTensor(x, 'x'), toFloat(decay, 'decay')];
    checkShapeLike('x', value.shape, 'v', average.shape);
    checkFlag('zeroDebias', zeroDebias);
    const steps = zeroDebias && toFloat(step ?? fail('zeroDebias needs a step'), 'step');
    const share = steps ? div(sub(1, kept), sub(1, pow(kept, steps))) : sub(1, kept);
    return add(average, mul(sub(value, average), share));
  },
);
