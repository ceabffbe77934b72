import * as tf from '@isotensor/core';
import { broadcastShapes } from '@isotensor/core/backend';
import { attribute, input } from '../params';
import { type Emit, type Operand, type OpRow, rows } from '../row';
import { constant, dataFormat, truncatedQuotient, unary } from './fragments';

const pair = { a: input.tensor(0), b: input.tensor(1) };

function binary(tfOpNames: string, type = tfOpNames.split(' ')[0], overflows?: ('a' | 'b')[]): OpRow[] {
  return rows(tfOpNames, { params: pair, overflows, lower: ({ a, b }, emit) => emit(type, [a, b]) });
}

const growing = (tfOpNames: string, type?: string): OpRow[] => binary(tfOpNames, type, ['a', 'b']);

/** Zero wherever `factor` is, whatever the formula gives there. */
function zeroWith(
  factor: 'a' | 'b',
  tfOpName: string,
  formula: (emit: Emit, a: Operand, b: Operand) => Operand,
): OpRow[] {
  return rows(tfOpName, {
    params: pair,
    lower(args, emit) {
      const zero = emit('ZerosLike', [args[factor]]);
      return emit('Select', [emit('Equal', [args[factor], zero]), zero, formula(emit, args.a, args.b)]);
    },
  });
}

/** Made of `a + b` and of the bits that both have. Wrapping around cancels out. */
function bitwise(tfOpName: string, sharedTimes: number): OpRow[] {
  return rows(tfOpName, {
    params: pair,
    lower({ a, b }, emit) {
      const shared = emit('Multiply', [emit('BitwiseAnd', [a, b]), constant(emit, sharedTimes, 'int32')]);
      return emit('Sub', [emit('Add', [a, b]), shared]);
    },
  });
}

function equality(type: 'Equal' | 'NotEqual'): OpRow[] {
  const fits = (m = 1, n = 1): boolean => m === n || m === 1 || n === 1;
  return rows(type, {
    params: { ...pair, isStrict: attribute.bool('incompatible_shape_error', true) },
    needsShapes: ({ isStrict }) => !isStrict,
    lower: ({ a, b }, emit) => emit(type, [a, b]),
    run: ({ a, b }) =>
      a.shape.every((size, axis) => fits(size, b.shape[axis - a.rank + b.rank]))
        ? (type === 'Equal' ? tf.equal : tf.notEqual)(a, b)
        : tf.scalar(type === 'NotEqual'),
  });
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
  growing('Add AddV2'),
  growing('Sub'),
  growing('Mul', 'Multiply'),
  binary('FloorDiv'),
  binary('FloorMod', 'Mod'),
  binary('Maximum'),
  binary('Minimum'),
  growing('Pow'),
  growing('SquaredDifference'),
  rows('AddN', {
    params: { xs: input.tensors(0) },
    overflows: ['xs'],
    lower: ({ xs }, emit) => emit('AddN', { xs }),
  }),
  rows('BiasAdd BiasAddV1', {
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
  rows('TruncateDiv', {
    params: { ...pair, dtype: attribute.dtype('T', 'int32') },
    lower({ a, b, dtype }, emit) {
      if (dtype === 'int32') return truncatedQuotient(emit, a, b);
      const quotient = emit('RealDiv', [a, b]);
      return emit('Multiply', [emit('Sign', [quotient]), emit('Floor', [emit('Abs', [quotient])])]);
    },
  }),
  zeroWith('b', 'MulNoNan', (emit, a, b) => emit('Multiply', [a, b])),
  zeroWith('a', 'Xdivy', (emit, a, b) => emit('RealDiv', [a, b])),
  zeroWith('a', 'Xlogy', (emit, a, b) => emit('Multiply', [a, emit('Log', [b])])),
  zeroWith('a', 'Xlog1py', (emit, a, b) => emit('Multiply', [a, emit('Log1p', [b])])),
  rows('DivNoNan', { params: pair, run: ({ a, b }) => tf.divNoNan(a, b) }),
  rows('Mod TruncateMod', { params: pair, lower: ({ a, b }, emit) => truncatedRemainder(emit, a, b) }),
].flat();

const SAME_IN_CORE =
  'Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Elu Erf Erfc Exp Expm1 Floor IsFinite IsInf IsNan Log Log1p ' +
  'Reciprocal Relu Relu6 Round Rsqrt Selu Sigmoid Sign Sin Sinh Softplus Sqrt Tan Tanh Real Imag';

export const basicMath = [
  ...SAME_IN_CORE.split(' ').map((name) => unary(name)),
  ...['Abs', 'Neg', 'Square'].map((name) => unary(name, name, ['x'])),
  unary('Inv', 'Reciprocal'),
  rows('Angle', { params: { x: input.tensor(0) }, run: ({ x }) => tf.angle(x) }),
  rows('Softsign', {
    params: { x: input.tensor(0) },
    lower: ({ x }, emit) =>
      emit('RealDiv', [x, emit('Add', [emit('Abs', [x]), constant(emit, 1, 'float32')])]),
  }),
  unary('ComplexAbs', 'Abs'),
  unary('Rint', 'Round'),
  binary('Atan2'),
  rows('Complex', {
    params: pair,
    run({ a, b }) {
      const shape = [...broadcastShapes(a.shape, b.shape)];
      return tf.complex(tf.broadcastTo(a, shape), tf.broadcastTo(b, shape));
    },
  }),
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
  equality('Equal'),
  equality('NotEqual'),
  bitwise('BitwiseOr', 1),
  bitwise('BitwiseXor', 2),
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
