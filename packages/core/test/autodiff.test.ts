import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { expectThrowsCleanly, expectValues, growth, withKernel } from './support';

const nth = (order, f) => (order === 0 ? f : tf.grad(nth(order - 1, f)));

afterEach(tf.disposeVariables);

describe('grad', () => {
  test.each([
    ['x⁴', (x) => x.square().square(), (x) => [4 * x ** 3, 12 * x ** 2, 24 * x]],
    ['x eˣ', (x) => x.mul(x.exp()), (x) => [1, 2, 3].map((n) => (x + n) * Math.exp(x))],
    ['sin', (x) => x.sin(), (x) => [Math.cos(x), -Math.sin(x), -Math.cos(x)]],
    ['1/x', (x) => tf.div(1, x), (x) => [-(x ** -2), 2 * x ** -3, -6 * x ** -4]],
    ['3x', (x) => x.mul(3), () => [3, 0, 0]],
    ['x', (x) => x, () => [1, 0, 0]],
  ])('of %s to third order leaves only its result', (_, f, derivatives) => {
    derivatives(1.5).forEach((expected, i) => {
      expect(growth(() => expectValues(nth(i + 1, f)(1.5), [expected], 1e-4))).toEqual([1, 1, 4]);
    });
  });

  test('weighs the result by dy, which can itself be differentiated by', () => {
    expectValues(tf.grad(tf.square)([1, 2], [10, 100]), [20, 400]);
    expectValues(tf.grad((dy) => tf.grad(tf.square)([1, 2], dy))([5, 5]), [2, 4]);
  });

  test('an inner gradient does not confuse its argument with the outer one', () => {
    expectValues(tf.grad((x) => x.mul(tf.grad((y) => x.add(y))(x)))(3), [1]);
    expectValues(tf.grad((x) => tf.grad((y) => x.mul(y).mul(y))(x))(3), [12]);
  });

  test('one tensor passed twice is two arguments, and one without effect gets zeros', () => {
    const x = tf.scalar(3);
    expectValues(tf.stack(tf.grads((a, b, c) => a.mul(b.square()).mul(c.greater(0)))([x, x, x])), [9, 18, 0]);
  });

  test('a mixed second derivative may be zero', () => {
    const byA = (a, b) => tf.grads((p, q) => p.square().add(q))([a, b])[0];
    expectValues(tf.stack(tf.grads(byA)([3, 4])), [2, 0]);
  });

  test('a captured tensor stands for an argument that f ignores, and is otherwise a constant', () => {
    const w = tf.scalar(3).variable();
    expectValues(tf.grad(() => w.square())(w), [6]);
    expectValues(tf.grad(() => tf.grad(() => w.pow(3))(w))(w), [18]);
    const withoutGradient = () => tf.engine().runKernel('Opaque', { w });
    withKernel(
      'Opaque',
      ({ inputs }) => inputs.w.neg(),
      () => expectValues(tf.grad((x) => x.mul(withoutGradient()))(w), [-3]),
    );
  });

  test('f may tidy and dispose what it makes', () => {
    const f = (x) => {
      const inner = tf.tidy(() => x.square().mul(x));
      const result = inner.square();
      inner.dispose();
      return result;
    };
    expectValues(tf.grad(f)(2), [192]);
  });

  test('a comparison blocks the flow', () => {
    expectValues(tf.grad((x) => x.mul(x.greater(0).toFloat()))([-1, 2]), [0, 1]);
    expectValues(tf.grad((x) => x.greater(0).toFloat())([-1, 2]), [0, 0]);
  });

  test('unused outputs of an op count as zeros', () => {
    expectValues(tf.grad((x) => x.split(3)[1].mul(2))([1, 2, 3]), [0, 2, 0]);
  });

  test('a long chain needs no deep stack', () => {
    const chain = (x) => Array.from({ length: 20_000 }).reduce((y) => y.add(x), x);
    expectValues(tf.grad(chain)(1), [20_001]);
  });

  test('valueAndGrad and valueAndGrads give the value too', () => {
    const { value, grad } = tf.valueAndGrad(tf.square)(tf.scalar(3));
    const both = tf.valueAndGrads(tf.mul)([tf.scalar(2), tf.scalar(5)]);
    expectValues(tf.stack([value, grad, both.value, ...both.grads]), [9, 6, 10, 5, 2]);
  });

  test.each([
    ['f throws', () => tf.grad((x) => x.exp().reshape([5]))([1]), /do not fit/],
    ['an inner f throws', () => nth(3, (x) => x.exp().reshape([5]))([1]), /do not fit/],
    ['f gives no tensor', () => tf.grad((x) => [x.exp()])([1]), /must return a tensor/],
    ['f ignores x', () => tf.grad(() => tf.ones([1]))([1]), /does not depend/],
    ['dy has another shape', () => tf.grad(tf.exp)([1], [1, 2]), /dy must have the shape/],
    ['f never reads an argument', () => tf.grads((a) => a.exp())([1, 2]), /no op inside f reads argument 1/],
    [
      'dy is no float',
      () => tf.tidy(() => tf.grad(tf.exp)([1], tf.ones([1], 'int32'))),
      /dy must be float32/,
    ],
    ['all is bool', () => tf.grad(tf.logicalNot)([true]), /no gradient/],
    ['f is no function', () => tf.grad(5), /expected a function/],
  ])('when %s, nothing leaks and recording stops', (_, f, message) => {
    expectThrowsCleanly(f, message);
    expect(tf.engine().isTapeOn()).toBe(false);
    expectValues(tf.grad(tf.square)(3), [6]);
  });
});

describe('variableGrads', () => {
  test('follows the trainable variables that f uses', () => {
    const [a, b] = [tf.scalar(2).variable(true, 'a'), tf.scalar(3).variable(false, 'b')];
    tf.scalar(4).variable(true, 'unused');
    const f = () => a.square().mul(b);
    const { value, grads } = tf.variableGrads(f);
    expect(Object.keys(grads)).toEqual(['a']);
    expectValues(tf.stack([value, grads.a]), [12, 12]);
    expect(tf.variableGrads(f, [a, b]).grads.b).toBeNull();
  });

  test('uses the value that a variable had when it was read', () => {
    const v = tf.scalar(3).variable(true, 'v');
    const { grads } = tf.variableGrads(() => {
      const y = v.square();
      v.assign(tf.scalar(100));
      return y;
    });
    expectValues(grads.v, [6]);
  });

  test('reaches through a gradient, as a gradient penalty does', () => {
    const w = tf.scalar(3).variable(true, 'w');
    expectValues(
      tf.variableGrads(() =>
        tf
          .grad((x) => x.square().mul(w))(2)
          .square(),
      ).grads.w,
      [96],
    );
  });

  test('refuses a result that is no scalar', () => {
    const v = tf.ones([2]).variable();
    expectThrowsCleanly(() => tf.variableGrads(() => v.exp()), /must return a scalar/);
  });
});

describe('customGrad', () => {
  const cube = tf.customGrad((x, save) => {
    save([x]);
    return { value: x.mul(x).mul(x), gradFunc: (dy, [saved]) => dy.mul(saved.square()).mul(3) };
  });
  const exp = tf.customGrad((x, save) => {
    const value = x.exp();
    save([value]);
    return { value, gradFunc: (dy, [saved]) => dy.mul(saved) };
  });
  const cosThroughSine = tf.customGrad((x, save) => {
    save([x.sin()]);
    return { value: x.cos(), gradFunc: (dy, [sine]) => dy.mul(sine).neg() };
  });

  test.each([
    ['its input', cube, [8, 12, 12, 6]],
    ['its result', exp, Array(4).fill(Math.exp(2))],
    ['a value in between', cosThroughSine, [Math.cos(2), -Math.sin(2), -Math.cos(2), Math.sin(2)]],
  ])('that saves %s is right to third order', (_, f, expected) => {
    const x = tf.scalar(2);
    expected.forEach((value, order) => {
      expect(growth(() => expectValues(nth(order, f)(x), [value]))).toEqual([1, 1, 4]);
    });
  });

  test('replaces the gradient, also of a function that returns its input', () => {
    const reversed = tf.customGrad((x) => ({ value: x, gradFunc: (dy) => dy.neg() }));
    expectValues(tf.grad((x) => reversed(x).mul(2).add(x.mul(5)))(1), [3]);
  });

  test('gives one gradient for each input', () => {
    const swapped = tf.customGrad((a, b) => ({ value: a.add(b), gradFunc: (dy) => [dy.mul(2), dy.mul(3)] }));
    expectValues(tf.stack(tf.grads(swapped)([1, 1])), [2, 3]);
  });

  test.each([
    ['f throws', (x, save) => save([x.exp()]) ?? x.reshape([5]), /do not fit/],
    ['f gives no gradFunc', (x) => ({ value: x.exp() }), /must return \{value, gradFunc\}/],
    ['gradFunc throws', (x) => ({ value: x.exp(), gradFunc: (dy) => dy.neg().reshape([5]) }), /do not fit/],
    ['gradFunc gives too many', (x) => ({ value: x.exp(), gradFunc: (dy) => [dy, dy] }), /must give 1/],
  ])('leaks nothing when %s', (_, f, message) => {
    expectThrowsCleanly(() => tf.grad((x) => tf.customGrad(f)(x.exp()).exp())([1]), message);
  });
});
