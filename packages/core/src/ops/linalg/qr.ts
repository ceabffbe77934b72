import { fail } from '../../engine/errors';
import { tidy } from '../../engine/memory';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor, toTensors } from '../../tensor/make';
import type { Tensor, Tensor1D, Tensor2D } from '../../tensor/tensor';
import { checkFlag, checkMinRank } from '../arguments';
import { conj, real } from '../complex';
import { range } from '../creation';
import { asFloat, withDataType } from '../data-types';
import { abs, add, div, equal, greater, less, mul, sqrt, sub, where } from '../elementwise';
import { broadcastTo, slice, stack, transpose, unstack } from '../movement';
import { max, sum } from '../reduction';
import { clone, reshape } from '../views';
import { bandPart, inBand } from './band';
import { matMul } from './products';

/** The box of each matrix that starts at [row, column]. */
function box(x: Tensor, row: number, column: number, rows: number, columns: number): Tensor {
  const batch = x.shape.slice(0, -2);
  return slice(x, [...batch.map(() => 0), row, column], [...batch, rows, columns]);
}

/** Ones in place of zeros, which keeps NaN out of a quotient or a root, and out of its gradient. */
function orOne(x: Tensor): Tensor {
  return where(equal(x, 0), 1, x);
}

/** `x / |x|`, and `ofZero` at zero. */
function phase(x: Tensor, ofZero: number): Tensor {
  const nonZero = where(equal(x, 0), ofZero, x);
  return div(nonZero, abs(nonZero));
}

function normOfColumn(x: Tensor): Tensor {
  return sqrt(orOne(sum(real(mul(x, conj(x))), -2, true)));
}

/**
 * The unit normal of the mirror that takes column `j` of `r`, from row `j` down, onto the diagonal. It is zero
 * where there is nothing to reflect.
 */
function mirrorOf(r: Tensor, j: number, rowNumbers: Tensor): Tensor {
  const below = where(less(rowNumbers, j), 0, box(r, 0, j, rowNumbers.size, 1));
  // Scaled to the order of 1, so that no square overflows or vanishes.
  const largest = max(abs(below), -2, true);
  const column = div(below, orOne(largest));
  // Adding to the first element, never taking from it, avoids cancellation.
  const shift = mul(phase(box(column, j, 0, 1, 1), -1), where(greater(largest, 0), normOfColumn(column), 0));
  const normal = add(column, where(equal(rowNumbers, j), shift, 0));
  return div(normal, normOfColumn(normal));
}

/** Reflects the columns of `x`, and frees it. */
function reflected(x: Tensor, normal: Tensor): Tensor {
  const y = tidy(() => sub(x, mul(mul(normal, 2), matMul(conj(normal), x, true))));
  x.dispose();
  return y;
}

/**
 * Factors each matrix into `[q, r]`, where the columns of `q` are orthonormal and `r` is upper triangular, by
 * Householder reflections. Of a tall matrix, `q` has only as many columns as `x`, unless `fullMatrices` is set.
 * @example linalg.qr([[3], [4]])[0].print(); // [[-0.6], [-0.8]]
 */
export const qr = publicOp('linalg.qr', (x: TensorInput, fullMatrices = false): [Tensor, Tensor] => {
  const given = toTensor(x, 'x');
  const [rows, columns] = checkMinRank('x', given.shape, 2).slice(-2);
  checkFlag('fullMatrices', fullMatrices);
  const steps = Math.min(rows, columns);
  const inner = fullMatrices ? rows : steps;
  const rowNumbers = reshape(range(0, rows), [rows, 1]);

  let r = clone(asFloat(given));
  const normals: Tensor[] = [];
  for (let j = 0; j < steps; j++) {
    normals.push(tidy(() => mirrorOf(r, j, rowNumbers)));
    r = reflected(r, normals[j]);
  }
  const identity = withDataType(inBand(rows, inner, 0, 0), r.dtype);
  const q = normals.reduceRight(reflected, broadcastTo(identity, [...given.shape.slice(0, -1), inner]));
  return [q, bandPart(box(r, 0, 0, inner, columns), 0, -1)];
});

function orthonormalRows(x: Tensor): Tensor {
  if (x.rank !== 2 || x.shape[0] > (x.shape[1] as number)) {
    fail(`xs must be vectors, and no more of them than each has elements, but their shape is [${x.shape}]`);
  }
  const [q, r] = qr(transpose(x));
  const diagonal = sum(bandPart(r, 0, 0), 0);
  return transpose(mul(q, phase(diagonal, 1)));
}

/**
 * Makes vectors, or the rows of a matrix, orthonormal. Each keeps only the part that the ones before it lack.
 * @example linalg.gramSchmidt(tensor2d([[3, 4], [1, 0]])).print(); // [[0.6, 0.8], [0.8, -0.6]]
 */
export const gramSchmidt = publicOp('linalg.gramSchmidt', <T extends Tensor1D[] | Tensor2D>(xs: T): T => {
  if (!Array.isArray(xs)) return orthonormalRows(toTensor(xs as Tensor, 'xs')) as T;
  if (xs.length === 0) fail('xs must not be empty');
  return unstack(orthonormalRows(stack(toTensors(xs, 'xs')))) as T;
});
