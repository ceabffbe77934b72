import { attr, type DataType, range } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { clampToInt32 } from '../../stored-numbers';
import { type Builder, type Operand, rows } from '../row';
import { dtypeCode, dtypeFrom } from './fragments';

const numbers = attr.floats().default([]);
const float32 = dtypeCode.default(5);

const fillAttrs = {
  shape: attr.ints().default([]),
  dtype: float32,
  value: attr.float().default(0),
  /** The value once more, with all its digits. */
  str_value: attr.string().default(''),
};

const NAMED_NUMBERS = new Map(
  Object.entries({ inf: Infinity, '-inf': -Infinity, nan: NaN, True: 1, False: 0 }),
);

function fillValue({ value, str_value: text }: { value: number; str_value: string }): number {
  if (text === '') return value;
  if (!NAMED_NUMBERS.has(text) && Number.isNaN(Number(text))) throw new Error('str_value is not a number');
  return NAMED_NUMBERS.get(text) ?? Number(text);
}

function asElement(value: number, dtype: DataType): number {
  return dtype === 'int32' ? clampToInt32(Math.trunc(value)) : dtype === 'bool' ? Number(value !== 0) : value;
}

function filled(g: Builder, shape: readonly number[], given: number, dtype: DataType): Operand {
  const value = asElement(given, dtype);
  // Single numbers mostly set other ops up, which can take them in if they are constants.
  return sizeFromShape(shape) === 1
    ? g.constant([value], shape, dtype)
    : g.op('Fill', {}, { shape, value, dtype });
}

function needed(name: string, values: readonly number[] | undefined): number {
  if (values?.length !== 1) throw new Error(`the input ${name} must be one number`);
  return values[0];
}

export const creationRows = [
  rows('fill_constant', {
    inputs: { ValueTensor: 'values', ShapeTensor: 'values', ShapeTensorList: 'values' },
    attrs: fillAttrs,
    lower: ({ ValueTensor, ShapeTensor, ShapeTensorList, shape, dtype, ...args }, g) =>
      filled(
        g,
        ShapeTensor ?? ShapeTensorList ?? shape,
        ValueTensor?.[0] ?? fillValue(args),
        dtypeFrom(dtype),
      ),
  }),
  rows('fill_constant_batch_size_like', {
    inputs: { Input: 'one' },
    attrs: { ...fillAttrs, input_dim_idx: attr.int().default(0), output_dim_idx: attr.int().default(0) },
    lower: ({ Input, shape, dtype, input_dim_idx, output_dim_idx, ...args }, g) =>
      filled(g, shape.with(output_dim_idx, g.shape(Input)[input_dim_idx]), fillValue(args), dtypeFrom(dtype)),
  }),
  rows('fill_any_like fill_zeros_like', {
    inputs: { X: 'one' },
    attrs: { value: fillAttrs.value, dtype: dtypeCode.default(-1) },
    lower: ({ X, value, dtype }, g) =>
      filled(g, g.shape(X), value, dtype < 0 ? g.dtype(X) : dtypeFrom(dtype)),
  }),
  rows('assign_value', {
    inputs: {},
    attrs: {
      shape: attr.ints(),
      dtype: float32,
      values: numbers,
      bool_values: numbers,
      fp32_values: numbers,
      fp64_values: numbers,
      int32_values: numbers,
      int64_values: numbers,
    },
    lower({ shape, dtype: code, ...lists }, g) {
      const [values = [], dtype] = [Object.values(lists).find(({ length }) => length > 0), dtypeFrom(code)];
      return g.constant(
        values.map((value) => asElement(value, dtype)),
        shape,
        dtype,
      );
    },
  }),
  rows('range', {
    inputs: { Start: 'one', End: 'one', Step: 'one' },
    run({ Start, End, Step }) {
      const [start, stop, step] = [Start, End, Step].map((x) => x.dataSync()[0]);
      return range(start, stop, step, Start.dtype as 'float32' | 'int32');
    },
  }),
  rows('linspace', {
    inputs: { Start: 'values', Stop: 'values', Num: 'values' },
    attrs: { dtype: float32 },
    lower({ Start, Stop, Num, dtype }, g) {
      const span = { start: needed('Start', Start), stop: needed('Stop', Stop), num: needed('Num', Num) };
      return g.op('Cast', [g.op('LinSpace', {}, span)], { dtype: dtypeFrom(dtype) });
    },
  }),
  rows('one_hot_v2', {
    inputs: { X: 'one', depth_tensor: 'values' },
    attrs: { depth: attr.int().default(-1), dtype: float32 },
    // An index out of range gives zeros either way, where Paddle may stop.
    ignored: ['allow_out_of_range'],
    lower: ({ X, depth_tensor, depth, dtype }, g) =>
      g.op('OneHot', [X], { depth: depth_tensor?.[0] ?? depth, dtype: dtypeFrom(dtype) }),
  }),
].flat();
