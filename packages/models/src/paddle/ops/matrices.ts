import { attr } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { type Builder, type Operand, rows } from '../row';
import { flag, times } from './fragments';

/** As in NumPy, a vector counts as a row on the left and as a column on the right. */
function product(g: Builder, a: Operand, b: Operand, transposeA: boolean, transposeB: boolean): Operand {
  if ([a, b].every((x) => (g.likelyRank(x) ?? 0) >= 2)) {
    return g.op('BatchMatMul', [a, b], { transposeA, transposeB });
  }
  const [isRow, isColumn] = [a, b].map((x) => g.shape(x).length === 1);
  const y = g.op('BatchMatMul', [isRow ? g.reshape(a, [1, -1]) : a, isColumn ? g.reshape(b, [-1, 1]) : b], {
    transposeA: transposeA && !isRow,
    transposeB: transposeB && !isColumn,
  });
  const shape = g.shape(y);
  const kept = shape.filter(
    (_, axis) => !(isRow && axis === shape.length - 2) && !(isColumn && axis === shape.length - 1),
  );
  return g.reshape(y, kept);
}

/** The product of two tensors that are each flattened into a matrix, before and from an axis. */
function flatProduct(g: Builder, a: Operand, aAxis: number, b: Operand, bAxis: number): Operand {
  const [left, right] = [g.shape(a), g.shape(b)];
  const asMatrix = (x: Operand, shape: readonly number[], axis: number): Operand =>
    g.reshape(x, [sizeFromShape(shape.slice(0, axis)), sizeFromShape(shape.slice(axis))]);
  const y = g.op('BatchMatMul', [asMatrix(a, left, aAxis), asMatrix(b, right, bAxis)]);
  return g.reshape(y, [...left.slice(0, aAxis), ...right.slice(bAxis)]);
}

const factors = { X: 'one', Y: 'one' } as const;
const columnAxis = attr.int().atLeast(1).default(1);

export const matrixRows = [
  rows('matmul', {
    inputs: factors,
    attrs: {
      transpose_X: flag(false),
      transpose_Y: flag(false),
      alpha: attr.float().default(1),
      head_number: attr.oneOf([1]).default(1),
    },
    mayGiveScalar: true,
    lower: ({ X, Y, transpose_X, transpose_Y, alpha }, g) =>
      times(g, product(g, X, Y, transpose_X, transpose_Y), alpha),
  }),
  rows('matmul_v2 bmm', {
    inputs: factors,
    attrs: { trans_x: flag(false), trans_y: flag(false) },
    mayGiveScalar: true,
    lower: ({ X, Y, trans_x, trans_y }, g) => product(g, X, Y, trans_x, trans_y),
  }),
  rows('mul', {
    inputs: factors,
    attrs: { x_num_col_dims: columnAxis, y_num_col_dims: columnAxis },
    lower: ({ X, Y, x_num_col_dims, y_num_col_dims }, g) =>
      flatProduct(g, X, x_num_col_dims, Y, y_num_col_dims),
  }),
  rows('fc', {
    inputs: { Input: 'one', W: 'one', Bias: 'optional' },
    attrs: {
      in_num_col_dims: columnAxis,
      activation_type: attr.oneOf(['', 'relu']).default(''),
      padding_weights: attr.oneOf([false]).default(false),
    },
    lower({ Input, W, Bias, in_num_col_dims, activation_type }, g) {
      const sums = flatProduct(g, Input, in_num_col_dims, W, 1);
      const y = Bias ? g.op('Add', [sums, g.reshape(Bias, [-1])]) : sums;
      return activation_type === 'relu' ? g.op('Relu', [y]) : y;
    },
  }),
  rows('einsum', {
    inputs: { Operands: 'list' },
    attrs: { equation: attr.string() },
    mayGiveScalar: true,
    lower: ({ Operands, equation }, g) => g.op('Einsum', { xs: Operands }, { equation }),
  }),
].flat();
