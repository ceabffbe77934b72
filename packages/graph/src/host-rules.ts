// The ops of shape arithmetic, on plain numbers. Each gives exactly what its kernel does, or declines.
import type { DataType, NamedAttrs, TensorSpec } from '@isotensor/core';
import { resolveAxis, type Shape, sizeFromShape, stridesOf } from '@isotensor/core/backend';
import { sliceOrigin, stridedBox } from '@isotensor/core/internal';

export interface HostTensor extends TensorSpec {
  readonly values: ArrayLike<number>;
}

/** The elements of all the outputs, one output after the other. The call has been checked. */
export type HostRule = (
  operands: readonly HostTensor[],
  attrs: NamedAttrs,
  first: TensorSpec,
) => number[] | undefined;

const elements = (shape: Shape, element: (at: number) => number): number[] =>
  Array.from({ length: sizeFromShape(shape) }, (_, at) => element(at));

/** The elements of `x` at `origin + steps * position`, for each position in `sizes`. */
function box(x: HostTensor, sizes: Shape, origin: readonly number[], steps: readonly number[]): number[] {
  const [from, to] = [stridesOf(x.shape), stridesOf(sizes)];
  const along = (at: number, axis: number): number =>
    (origin[axis] + steps[axis] * (Math.floor(at / to[axis]) % sizes[axis])) * from[axis];
  return elements(sizes, (at) => x.values[sizes.reduce((offset, _, axis) => offset + along(at, axis), 0)]);
}

function broadcast(x: HostTensor, to: Shape): number[] {
  const shape = to.map((_, axis) => x.shape[axis - to.length + x.shape.length] ?? 1);
  const steps = shape.map((size) => Number(size > 1));
  return box({ ...x, shape }, to, Array(to.length).fill(0), steps);
}

type Formula = (...operands: number[]) => number | boolean;

/** For operands of one dtype. NaN declines. */
function elementwise(formulas: Partial<Record<DataType, Formula>>): HostRule {
  return (operands, _, { shape }) => {
    const formula = formulas[operands[0].dtype];
    if (!formula || operands.some(({ dtype }) => dtype !== operands[0].dtype)) return undefined;
    const columns = operands.map((x) => broadcast(x, shape));
    const values = elements(shape, (at) => Number(formula(...columns.map((column) => column[at]))));
    return values.some(Number.isNaN) ? undefined : values;
  };
}

const numeric = (formula: Formula): HostRule => elementwise({ int32: formula, float32: formula });
const isUniform = (xs: readonly HostTensor[], { dtype }: TensorSpec): boolean =>
  xs.every((x) => x.dtype === dtype);

const join: HostRule = (xs, { axis }, result) => {
  if (!isUniform(xs, result)) return undefined;
  const rows = sizeFromShape(result.shape.slice(0, resolveAxis(axis as number, result.shape.length)));
  const lists = xs.map(({ values }) => Array.from(values));
  const row = (i: number): number[] =>
    lists.flatMap((list) => list.slice((i * list.length) / rows, ((i + 1) * list.length) / rows));
  return sizeFromShape(result.shape) === 0 ? [] : Array.from({ length: rows }, (_, i) => row(i)).flat();
};

/** Over all of an int32 tensor. */
function reduction(combine: (a: number, b: number) => number): HostRule {
  return ([{ dtype, values }], _, { shape }) =>
    dtype === 'int32' && values.length > 0 && sizeFromShape(shape) === 1
      ? [Array.from(values).reduce((a, b) => combine(a, b))]
      : undefined;
}

const CASTS: Partial<Record<DataType, Formula>> = {
  float32: (x) => x,
  int32: (x) => (Math.abs(x) < 2 ** 31 ? Math.trunc(x) : NaN),
  bool: (x) => x !== 0,
};

export const HOST_RULES: Record<string, HostRule> = {
  Add: numeric((a, b) => a + b),
  Sub: numeric((a, b) => a - b),
  Multiply: elementwise({ int32: Math.imul, float32: (a, b) => a * b }),
  RealDiv: elementwise({ float32: (a, b) => a / b }),
  FloorDiv: elementwise({ int32: (a, b) => (b === 0 ? NaN : Math.floor(a / b)) }),
  Mod: elementwise({ int32: (a, b) => ((a % b) + b) % b }),
  Maximum: numeric(Math.max),
  Minimum: numeric(Math.min),
  Neg: numeric((x) => -x),
  Abs: numeric(Math.abs),
  Floor: elementwise({ float32: Math.floor }),
  Ceil: elementwise({ float32: Math.ceil }),
  Equal: numeric((a, b) => a === b),
  NotEqual: numeric((a, b) => a !== b),
  Less: numeric((a, b) => a < b),
  LessEqual: numeric((a, b) => a <= b),
  Greater: numeric((a, b) => a > b),
  GreaterEqual: numeric((a, b) => a >= b),
  LogicalAnd: elementwise({ bool: (a, b) => a && b }),
  LogicalOr: elementwise({ bool: (a, b) => a || b }),
  LogicalNot: elementwise({ bool: (x) => !x }),
  Cast: (xs, attrs, result) => elementwise({ [xs[0].dtype]: CASTS[result.dtype] })(xs, attrs, result),
  Select([condition, ...choices], _, result) {
    if (!isUniform(choices, result)) return undefined;
    const [chosen, a, b] = [condition, ...choices].map((x) => broadcast(x, result.shape));
    return chosen.map((isTrue, at) => (isTrue ? a[at] : b[at]));
  },

  Sum: reduction((a, b) => a + b),
  Prod: reduction(Math.imul),
  Max: reduction(Math.max),
  Min: reduction(Math.min),
  All: ([{ values }], _, { shape }) =>
    sizeFromShape(shape) === 1 ? [Number(Array.from(values).every(Boolean))] : undefined,

  Fill: (_, { value }, { shape }) => (value === 0 || value === 1 ? elements(shape, () => value) : undefined),
  ZerosLike: (_, __, { shape }) => elements(shape, () => 0),
  Range: (_, { start, stop, step }, { shape }) =>
    (step as number) > 0 && (start as number) <= (stop as number)
      ? elements(shape, (at) => (start as number) + at * (step as number))
      : undefined,

  Pack: join,
  Concat: join,
  Unpack: ([x]) => (x.shape.length === 1 ? Array.from(x.values) : undefined),
  BroadcastTo: ([x], _, { shape }) => broadcast(x, shape),
  Slice: ([x], attrs, { shape }) =>
    box(x, shape, sliceOrigin(x.shape, attrs.begin as number[]), Array(shape.length).fill(1)),
  StridedSlice([x], attrs) {
    const { origin, steps, sizes } = stridedBox(x.shape, attrs as Parameters<typeof stridedBox>[1]);
    return box(x, sizes, origin, steps);
  },
  GatherV2([x, indices]) {
    const values = Array.from(indices.values, (index) => x.values[index]);
    return x.shape.length === 1 && values.every((value) => value !== undefined) ? values : undefined;
  },
};
