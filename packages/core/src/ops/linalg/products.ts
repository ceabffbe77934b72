import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { checkRank } from '../../tensor/shape';
import type { Tensor, Tensor1D, Tensor2D } from '../../tensor/tensor';
import { mul } from '../elementwise';
import { sum } from '../reduction';
import { reshape } from '../views';
import { product } from './matmul-definition';

/**
 * The product of two matrices, either of which may be transposed first. Axes before the last two are a batch,
 * and broadcast.
 * @example matMul([[1, 2]], [[3], [4]]).print(); // [[11]]
 */
export const matMul = publicOp(
  'matMul',
  <T extends Tensor>(a: TensorInput, b: TensorInput, transposeA = false, transposeB = false): T =>
    product(toTensor(a, 'a'), toTensor(b, 'b'), transposeA, transposeB) as T,
);

/**
 * The product of two vectors or matrices: a sum over the last axis of `t1` and the first of `t2`.
 * @example dot([1, 2], [3, 4]).print(); // 11
 */
export const dot = publicOp('dot', (t1: TensorInput, t2: TensorInput): Tensor => {
  const [a, b] = [toTensor(t1, 't1'), toTensor(t2, 't2')];
  if (a.rank > 2 || b.rank > 2 || a.rank === 0 || a.shape[a.rank - 1] !== b.shape[0]) {
    fail(`t1 and t2 must be vectors or matrices of one inner size, but are [${a.shape}] and [${b.shape}]`);
  }
  // A sum is more accurate than a matrix product over a long axis.
  if (a.rank === 1 && b.rank === 1) return sum(mul(a, b));
  const y = matMul(a.rank === 1 ? reshape(a, [1, a.size]) : a, b.rank === 1 ? reshape(b, [b.size, 1]) : b);
  return reshape(y, [...a.shape.slice(0, -1), ...b.shape.slice(1)]);
});

/**
 * The matrix of the products of each element of `v1` with each of `v2`.
 * @example outerProduct([1, 2], [3, 4]).print(); // [[3, 4], [6, 8]]
 */
export const outerProduct = publicOp(
  'outerProduct',
  (v1: TensorInput<Tensor1D>, v2: TensorInput<Tensor1D>): Tensor2D => {
    const [a, b] = [toTensor(v1, 'v1'), toTensor(v2, 'v2')];
    checkRank('v1', a.shape, 1);
    checkRank('v2', b.shape, 1);
    return mul(reshape(a, [a.size, 1]), b);
  },
);
