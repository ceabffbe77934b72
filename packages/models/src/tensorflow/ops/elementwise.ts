import * as tf from '@isotensor/core';
import { attribute, input } from '../params';
import { type Emit, type Operand, type OpRow, rows } from '../row';
import { dataFormat, truncatedQuotient, unary } from './fragments';

const pair = { a: input.tensor(0), b: input.tensor(1) };

function binary(tfOpNames: string, type = tfOpNames.split(' ')[0], ignored?: string[]): OpRow[] {
  return rows(tfOpNames, { params: pair, ignored, lower: ({ a, b }, emit) => emit(type, [a, b]) });
}

/** Has the sign of the dividend. */
function truncatedRemainder(emit: Emit, a: Operand, b: Operand): Operand {
  const magnitude = emit('Mod', [emit('Abs', [a]), emit('Abs', [b])]);
  const isNegative = emit('Less', [a, emit('ZerosLike', [a])]);
  return emit('Select', [isNegative, emit('Neg', [magnitude]), magnitude]);
}

/** `x` with axes of size 1 behind it, so that it lines up with `axis` of `whole`. */
function alongAxis(x: tf.Tensor, whole: tf.Tensor, axis: number): tf.Tensor {
  return tf.reshape(x, [...x.shape, ...whole.shape.slice(axis + x.rank).fill(1)]);
}

export const arithmetic = [
  binary('Add AddV2'),
  binary('Sub'),
  binary('Mul', 'Multiply'),
  binary('FloorDiv'),
  binary('FloorMod', 'Mod'),
  binary('Maximum'),
  binary('Minimum'),
  binary('Pow'),
  binary('SquaredDifference'),
  rows('AddN', { params: { xs: input.tensors(0) }, lower: ({ xs }, emit) => emit('AddN', { xs }) }),
  rows('BiasAdd', {
    dlOpName: 'add',
    params: { ...pair, dataFormat },
    needsShapes: ({ dataFormat }) => dataFormat === 'NCHW',
    lower: ({ a, b }, emit) => emit('Add', [a, b]),
    run: ({ a, b, dataFormat }) => tf.add(a, dataFormat === 'NCHW' ? alongAxis(b, a, 1) : b),
  }),
  rows('Div RealDiv', {
    params: { ...pair, dtype: attribute.dtype('T', 'float32') },
    lower: ({ a, b, dtype }, emit) =>
      dtype === 'int32' ? truncatedQuotient(emit, a, b) : emit('RealDiv', [a, b]),
  }),
  rows('DivNoNan', { params: pair, run: ({ a, b }) => tf.divNoNan(a, b) }),
  rows('Mod TruncateMod', { params: pair, lower: ({ a, b }, emit) => truncatedRemainder(emit, a, b) }),
].flat();

const SAME_IN_CORE =
  'Abs Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Elu Erf Exp Expm1 Floor IsFinite IsInf IsNan Log Log1p ' +
  'Neg Reciprocal Relu Relu6 Round Rsqrt Selu Sigmoid Sign Sin Sinh Softplus Sqrt Square Tan Tanh Real Imag';

export const basicMath = [
  ...SAME_IN_CORE.split(' ').map((name) => unary(name)),
  unary('ComplexAbs', 'Abs'),
  unary('Rint', 'Round'),
  binary('Atan2'),
  binary('Complex'),
  binary('Prelu'),
  rows('Conj', { params: { x: input.tensor(0) }, run: ({ x }) => tf.conj(x) }),
  rows('LeakyRelu', {
    params: { x: input.tensor(0), alpha: attribute.float('alpha', 0.2) },
    lower: ({ x, alpha }, emit) => emit('LeakyRelu', { x }, { alpha }),
  }),
  rows('ClipByValue', {
    params: { x: input.tensor(0), clipValueMin: input.tensor(1), clipValueMax: input.tensor(2) },
    lower: ({ x, clipValueMin, clipValueMax }, emit) =>
      emit('Maximum', [emit('Minimum', [x, clipValueMax]), clipValueMin]),
  }),
].flat();

const choice = { condition: input.tensor(0), a: input.tensor(1), b: input.tensor(2) };

export const logical = [
  // Shapes that do not broadcast are an error here, whatever this attribute says.
  ...['Equal', 'NotEqual'].map((name) => binary(name, name, ['incompatible_shape_error'])),
  ...['Greater', 'GreaterEqual', 'Less', 'LessEqual', 'LogicalAnd', 'LogicalOr', 'BitwiseAnd'].map((name) =>
    binary(name),
  ),
  unary('LogicalNot'),
  rows('Select', {
    dlOpName: 'where',
    params: choice,
    // A vector chooses whole rows.
    run: ({ condition, a, b }) => tf.where(alongAxis(condition, a, 0), a, b),
  }),
  rows('SelectV2', {
    dlOpName: 'where',
    params: choice,
    lower: ({ condition, a, b }, emit) => emit('Select', [condition, a, b]),
  }),
].flat();
