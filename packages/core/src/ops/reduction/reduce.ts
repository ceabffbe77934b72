import { slot } from '../../definition/slots';
import { sizeFromShape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { complex, imag, real } from '../complex';
import { asFloat, countingBools, inexact, withDataType } from '../data-types';
import { add, div, divNoNan, equal, exp, isFinite, log, mul, sub, where } from '../elementwise';
import { broadcastTo } from '../movement';
import { complexProduct, productOfOthers } from './composed-products';
import { reductionOp, type ReductionOp } from './factories';

/**
 * The sum along some axes, or along all. Bools are counted, and int32 wraps.
 * @example sum([[1, 2], [3, 4]], 1).print(); // [3, 7]
 */
export const sum: ReductionOp = reductionOp('sum', {
  takes: slot.numeric,
  gives: countingBools,
  gradient: (dy, x) => broadcastTo(dy, x.shape),
  complex: (z, axes) => complex(sum(real(z), axes), sum(imag(z), axes)),
});

/**
 * The mean along some axes, or along all. That of integers is float32, and that of nothing is NaN.
 * @example mean([[1, 2], [3, 4]], 0).print(); // [2, 3]
 */
export const mean: ReductionOp = reductionOp('mean', {
  takes: slot.numeric,
  gives: inexact,
  gradient: (dy, x, axes) => broadcastTo(div(dy, sizeFromShape(axes.map((axis) => x.shape[axis]))), x.shape),
  complex: (z, axes) => complex(mean(real(z), axes), mean(imag(z), axes)),
});

/**
 * The product along some axes, or along all.
 * @example prod([[1, 2], [3, 4]], 1).print(); // [2, 12]
 */
export const prod: ReductionOp = reductionOp('prod', {
  takes: slot.numeric,
  gives: countingBools,
  gradient: (dy, x, axes) => mul(dy, productOfOthers(asFloat(x), axes)),
  complex: (z, axes) => axes.reduce(complexProduct, z),
});

function shareAmongTies(dy: Tensor, x: Tensor, axes: number[], y: Tensor): Tensor {
  const ties = withDataType(equal(x, y), 'float32');
  return mul(ties, div(dy, sum(ties, axes, true)));
}

/**
 * The greatest element along some axes, or along all. NaN passes through. Ties share the gradient.
 * @example max([[1, 4], [3, 2]], 1).print(); // [4, 3]
 */
export const max: ReductionOp = reductionOp('max', {
  takes: slot.real,
  axesAttr: 'reductionIndices',
  gradient: shareAmongTies,
});

/**
 * The least element along some axes, or along all. NaN passes through. Ties share the gradient.
 * @example min([[1, 4], [3, 2]], 1).print(); // [1, 2]
 */
export const min: ReductionOp = reductionOp('min', {
  takes: slot.real,
  gradient: shareAmongTies,
});

/**
 * Whether all elements along some axes, or along all, are true.
 * @example all([[true, false], [true, true]], 1).print(); // [false, true]
 */
export const all: ReductionOp = reductionOp('all', { takes: slot.bool });

/**
 * Whether any element along some axes, or along all, is true.
 * @example any([[true, false], [false, false]], 1).print(); // [true, false]
 */
export const any: ReductionOp = reductionOp('any', { takes: slot.bool });

/**
 * `log(sum(exp(x)))` along some axes, or along all, without overflow.
 * @example logSumExp([1000, 1000]).print(); // 1000.6932
 */
export const logSumExp: ReductionOp = reductionOp('logSumExp', {
  takes: slot.real,
  gives: () => 'float32',
  decompose(x, axes) {
    const values = asFloat(x);
    const greatest = max(values, axes, true);
    const shift = where(isFinite(greatest), greatest, 0);
    return add(log(sum(exp(sub(values, shift)), axes, true)), shift);
  },
  gradient(dy, x, axes, y) {
    // The weights would sum to 1 but for the rounding of `y`, which is coarse where `y` is large.
    // A row of nothing but -Infinity is masked: it gets zeros, and spreads no NaN to what it shares.
    const weights = exp(sub(x, where(equal(y, -Infinity), 0, y)));
    return mul(weights, divNoNan(dy, sum(weights, axes, true)));
  },
});
