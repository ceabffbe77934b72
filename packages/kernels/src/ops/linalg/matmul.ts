import { cast, type Tensor, type TensorSpec } from '@isotensor/core';
import { type Shape, sizeFromShape } from '@isotensor/core/backend';
import { BatchMatMul, FusedMatMul, type Transposes } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { constant, type Float, fold } from '../../language';
import { broadcast, param, portable, restrided, type View, viewOf } from '../../portable';
import type { Epilogue } from '../../schedules';
import { epilogueParam, NO_EPILOGUE, scheduledProduct, withEpilogue } from './epilogue';

const rowsByColumns = portable(
  'matMul',
  { a: param.tensor, b: param.tensor, epilogue: epilogueParam },
  ({ a, b, epilogue }, { at, dtype }) => {
    const batch = at.slice(0, -2);
    const [row, column] = at.slice(-2);
    const sum = fold(a.shape[at.length - 1], constant(a.type, 0), (partial, k) =>
      a.at(...batch, row, k).mulAdd(b.at(...batch, k, column), partial),
    );
    return dtype === 'float32' ? epilogue(sum as Float, column) : sum;
  },
);

export const solveMatMul = scheduledProduct('matMul', (problem, output) =>
  rowsByColumns(output, problem, [...problem.a.shape.slice(0, -1), ...problem.b.shape.slice(-1)]),
);

/** The same matrices, with rows for columns. */
export function transposed(view: View): View {
  const swapped = (list: Shape): Shape => [
    ...list.slice(0, -2),
    list[list.length - 1],
    list[list.length - 2],
  ];
  return restrided(view, swapped(view.shape), swapped(view.strides));
}

function matrices(x: Tensor, shape: Shape, transpose: boolean): View {
  return transpose ? transposed(viewOf(x, shape)) : viewOf(x, shape);
}

function multiply(
  a: Tensor,
  b: Tensor,
  { transposeA, transposeB }: Transposes,
  epilogue: Epilogue,
  output: TensorSpec,
): Tensor {
  const batch = output.shape.slice(0, -2);
  const matrix = b.shape.slice(-2);
  // A batch that shares one `b` is one tall matrix.
  if (!transposeA && sizeFromShape(b.shape.slice(0, -2)) === 1) {
    const tall = viewOf(a, [sizeFromShape(a.shape.slice(0, -1)), a.shape[a.rank - 1]]);
    return solveMatMul({ a: tall, b: matrices(b, matrix, transposeB), epilogue }, output);
  }
  const [left, right] = [matrices(a, a.shape, transposeA), matrices(b, b.shape, transposeB)].map((view) =>
    broadcast(view, [...batch, ...view.shape.slice(-2)]),
  );
  return solveMatMul({ a: left, b: right, epilogue }, output);
}

defineKernel(BatchMatMul, ({ a, b }, attrs, output) =>
  a.dtype === b.dtype
    ? multiply(a, b, attrs, NO_EPILOGUE, output)
    : multiply(cast(a, output.dtype), cast(b, output.dtype), attrs, NO_EPILOGUE, output),
);

defineKernel(FusedMatMul, (inputs, attrs, output) =>
  withEpilogue(inputs, attrs, output.shape[output.shape.length - 1], false, (epilogue) =>
    multiply(inputs.a, inputs.b, attrs, epilogue, output),
  ),
);
