import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput } from '../../definition/slots';
import { describeValue, fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import type { DataType } from '../../tensor/dtype';
import { encodeString, inferDataType } from '../../tensor/host-data';
import { fromValues } from '../../tensor/make';
import type { Rank, ScalarLike, ShapeMap } from '../../tensor/rank';
import { sizeFromShape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { complex } from '../complex';
import { checkAmount, MAX_STRINGS } from '../limits';

const isScalarLike = (value: unknown): boolean => ['number', 'boolean', 'string'].includes(typeof value);

/** One value everywhere. */
export const Fill = defineOp({
  name: 'Fill',
  inputs: {},
  outputs: oneOutput,
  attrs: {
    shape: attr.ints(),
    value: attr.custom<ScalarLike>('a number, a boolean or a string', isScalarLike),
    dtype: attr.dtype().optional(),
  },
  infer(_, { shape, value, dtype = inferDataType(value) }) {
    if ((dtype === 'string') !== (typeof value === 'string')) fail(`${describeValue(value)} is no ${dtype}`);
    return { shape, dtype };
  },
  complex: (_, { shape, value }): Tensor => complex(fill([...shape], value, 'float32'), zeros([...shape])),
  string(_, { shape, value }) {
    checkAmount(sizeFromShape(shape), MAX_STRINGS, 'strings');
    const values = new Array<Uint8Array>(sizeFromShape(shape)).fill(encodeString(value as string));
    return fromValues(values, shape, 'string');
  },
});

/**
 * A tensor with one value everywhere.
 * @example fill([2], 7).print(); // [7, 7]
 */
export const fill = publicOp(
  'fill',
  <R extends Rank>(shape: Readonly<ShapeMap[R]>, value: ScalarLike, dtype?: DataType): Tensor<R> =>
    Fill.call({}, { shape, value, dtype: dtype ?? inferDataType(value) }) as Tensor<R>,
);

/**
 * A tensor of zeros.
 * @example zeros([2]).print(); // [0, 0]
 */
export const zeros = publicOp(
  'zeros',
  <R extends Rank>(shape: Readonly<ShapeMap[R]>, dtype?: DataType): Tensor<R> => fill(shape, 0, dtype),
);

/**
 * A tensor of ones.
 * @example ones([2]).print(); // [1, 1]
 */
export const ones = publicOp(
  'ones',
  <R extends Rank>(shape: Readonly<ShapeMap[R]>, dtype?: DataType): Tensor<R> => fill(shape, 1, dtype),
);
