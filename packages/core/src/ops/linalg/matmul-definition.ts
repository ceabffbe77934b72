// The matrix product, which the fused ops build on while they load. Imports no op: see lowering.ts.
import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, taking } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { broadcastShapes, type Shape, sizeFromShape } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import { gradientFor } from '../broadcasting';
import { commonDataType, withDataType } from '../data-types';
import { run } from '../lowering';

export interface Transposes {
  readonly transposeA: boolean;
  readonly transposeB: boolean;
}

export const transposeAttrs = {
  transposeA: attr.bool().default(false),
  transposeB: attr.bool().default(false),
};

export function productShape(
  { a: { shape: a }, b: { shape: b } }: Record<'a' | 'b', TensorSpec>,
  { transposeA, transposeB }: Transposes,
): Shape {
  if (a.length < 2 || b.length < 2) {
    fail(`a and b must have rank 2 or more, but are [${a}] and [${b}]. For vectors, use dot`);
  }
  const rows = a[a.length - (transposeA ? 1 : 2)];
  const depth = a[a.length - (transposeA ? 2 : 1)];
  const columns = b[b.length - (transposeB ? 2 : 1)];
  if (depth !== b[b.length - (transposeB ? 1 : 2)]) {
    const hint = depth === columns ? `. Did you mean transposeB = ${!transposeB}?` : '';
    const flip = (transposed: boolean): string => (transposed ? ' transposed' : '');
    fail(`inner sizes differ: a is [${a}]${flip(transposeA)}, b is [${b}]${flip(transposeB)}${hint}`);
  }
  if (a.length === 2 && b.length === 2) return [rows, columns];
  return [...broadcastShapes(a.slice(0, -2), b.slice(0, -2)), rows, columns];
}

/** The product of operands of any numeric dtypes. A real one stays real beside a complex one. */
export function product(a: Tensor, b: Tensor, transposeA: boolean, transposeB: boolean): Tensor {
  const common = commonDataType(a, b);
  const dtype = common === 'bool' ? 'int32' : common === 'complex64' ? 'float32' : common;
  const widened = (x: Tensor): Tensor => (x.dtype === 'complex64' ? x : withDataType(x, dtype));
  return BatchMatMul.call({ a: widened(a), b: widened(b) }, { transposeA, transposeB });
}

function complexMatMul({ a, b }: Record<'a' | 'b', Tensor>, { transposeA, transposeB }: Transposes): Tensor {
  const planes = (input: Tensor): Tensor[] =>
    input.dtype === 'complex64' ? [run('Real', { input }), run('Imag', { input })] : [input];
  const right = planes(b);
  const terms = planes(a).flatMap((left) =>
    right.map((plane) => product(left, plane, transposeA, transposeB)),
  );
  const [real, imag] =
    terms.length === 2
      ? terms
      : [run('Sub', { a: terms[0], b: terms[3] }), run('Add', { a: terms[1], b: terms[2] })];
  return run('Complex', { real, imag });
}

function conjugate(x: Tensor): Tensor {
  if (x.dtype !== 'complex64') return x;
  return run('Complex', {
    real: run('Real', { input: x }),
    imag: run('Neg', { x: run('Imag', { input: x }) }),
  });
}

/** A batch of matrices as one tall matrix. */
function stacked(x: Tensor): Tensor {
  return run('Reshape', { x }, { shape: [sizeFromShape(x.shape.slice(0, -1)), x.shape[x.rank - 1]] });
}

const operand = taking('float32', 'int32', 'complex64');

/** The products of matrices in the last two axes. The other axes broadcast. */
export const BatchMatMul = defineOp({
  name: 'BatchMatMul',
  inputs: { a: operand, b: operand },
  outputs: oneOutput,
  attrs: transposeAttrs,
  infer: (inputs, attrs) => ({
    shape: productShape(inputs, attrs),
    dtype: commonDataType(inputs.a, inputs.b),
  }),
  complex: complexMatMul,
  gradient: {
    a(dy, { a, b }, { transposeA, transposeB }): Tensor {
      const other = conjugate(b);
      return gradientFor(
        a,
        transposeA ? product(other, dy, transposeB, true) : product(dy, other, false, !transposeB),
      );
    },
    b(upstream, { a, b }, { transposeA, transposeB }): Tensor {
      // Weights that a batch shares get one product, not a product for each item and then their sum.
      const isShared = b.rank === 2 && a.rank > 2 && !transposeA;
      const [other, dy] = [conjugate(a), upstream].map((x) => (isShared ? stacked(x) : x));
      return gradientFor(
        b,
        transposeB ? product(dy, other, true, transposeA) : product(other, dy, !transposeA, false),
      );
    },
  },
});
