// What finite differences and random inputs do not reach: kinks, poles, branch cuts and mixed dtypes.
import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';

const values = (f) => tf.tidy(() => Array.from(f().dataSync(), (value: number) => value + 0));
const near = (numbers) =>
  numbers.map((number) => (Number.isFinite(number) ? expect.closeTo(number, 5) : number));
const slope = (f, x) => values(() => tf.grad(f)(x));
const ints = (numbers) => tf.tensor(numbers, undefined, 'int32');

test('masks block the gradient and do not throw', () => {
  const mask = (x) => tf.logicalXor(tf.logicalNot(tf.less(x, 0)), tf.logicalOr(tf.isNaN(x), tf.equal(x, 3)));
  expect(slope((x) => tf.mul(x, mask(x)), [-1, 2, 3])).toEqual([0, 1, 0]);
  expect(slope((x) => tf.where(mask(x), tf.square(x), x), [-1, 2, 3])).toEqual([1, 4, 1]);
});

test('a cast that drops fractions is flat', () => {
  expect(slope((x) => tf.mul(x, tf.cast(x, 'int32')), [2.5])).toEqual([2]);
  expect(slope((x) => tf.mul(x, tf.cast(x, 'bool')), [2.5])).toEqual([1]);
});

test('every derivative of a whole power is finite at 0', () => {
  const derivatives = [tf.grad((x) => tf.pow(x, 2))];
  while (derivatives.length < 4) derivatives.push(tf.grad(derivatives.at(-1)));
  expect(derivatives.flatMap((f) => values(() => f(0)))).toEqual([0, 2, 0, 0]);
});

test('gradients are finite where the functions are', () => {
  expect(slope((b) => tf.divNoNan(3, b), [0, 1])).toEqual([0, -3]);
  expect(slope((x) => tf.abs(tf.complex(x, x)), [0, 1e30])).toEqual(near([0, Math.SQRT2]));
  expect(slope((x) => tf.mul(tf.asinh(x), 1e30), [1e30])).toEqual(near([1]));
  for (const f of [tf.softplus, tf.gelu, (x) => tf.gelu(x, true)])
    expect(slope(f, [-1e30, 1e30])).toEqual(near([0, 1]));
});

test('gradients of whole numbers are worked out in floats', () => {
  expect(values(() => tf.grad((x) => tf.square(x))(ints([2 ** 30])))).toEqual([2 ** 31]);
  expect(values(() => tf.grad((a) => tf.div(a, ints([4])))(ints([9])))).toEqual([0.25]);
});

test('the sign of an imaginary zero picks the side of a branch cut', () => {
  const onCut = (re) => tf.complex([re, re], [0, -0]);
  expect(values(() => tf.sqrt(onCut(-4)))).toEqual([0, 2, 0, -2]);
  expect(values(() => tf.log(onCut(-1)))).toEqual(near([0, Math.PI, 0, -Math.PI]));
  expect(values(() => tf.acos(onCut(2)))).toEqual(near([0, -Math.acosh(2), 0, Math.acosh(2)]));
});

test('complex functions have their limits at 0 and where a part overflows', () => {
  expect(values(() => tf.pow(tf.complex(0, 0), tf.complex([0, 2], [0, 1])))).toEqual([1, 0, 0, 0]);
  expect(values(() => tf.div(tf.complex(1, -1), tf.complex([0, Infinity], [0, 0])))).toEqual([
    Infinity,
    -Infinity,
    0,
    0,
  ]);
  expect(values(() => tf.exp(tf.complex(100, 0)))).toEqual([Infinity, 0]);
  expect(values(() => tf.tanh(tf.complex(-500, 1)))).toEqual(near([-1, 0]));
  expect(values(() => tf.sigmoid(tf.complex([-500, 500], [1, 1])))).toEqual(near([0, 0, 1, 0]));
});

test('a real operand mixes with a complex one', () => {
  const z = () => tf.complex([0], [2]);
  expect(values(() => tf.div(ints([4]), z()))).toEqual([0, -2]);
  expect(values(() => tf.pow(z(), ints([2])))).toEqual(near([-4, 0]));
  expect(values(() => tf.pow(Math.E, z()))).toEqual(near([Math.cos(2), Math.sin(2)]));
  expect(values(() => tf.where([true, false], z(), 7))).toEqual([0, 2, 7, 0]);
  expect(values(() => tf.equal(tf.complex([1, 1], [0, 1]), 1))).toEqual([1, 0]);
});

test.each([
  ['Hypot', (x) => tf.abs(tf.complex(x, tf.mul(x, 0.5)))],
  ['Gelu', (x) => tf.concat([tf.gelu(x), tf.gelu(x, true)])],
  ['DivNoNan', (x) => tf.divNoNan(2, x)],
  ['AddN', (x) => tf.addN([x, x, x])],
  ['LogicalXor', (x) => tf.logicalXor(tf.less(x, 0), tf.isInf(x))],
])('a backend without %s gets the same answers from plainer ops', (name, f) => {
  const compute = () => values(() => f(tf.tensor([-Infinity, -1.5, 0, 0.5, 2, Infinity, NaN])));
  const [entry, expected] = [tf.getKernel(name, 'cpu'), compute()];
  tf.unregisterKernel(name, 'cpu');
  try {
    expect(compute()).toEqual(near(expected));
  } finally {
    tf.registerKernel(entry);
  }
});
