import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { counts, expectThrowsCleanly, expectValues, growth } from './support';

const z = () => tf.complex([1, 2, 3], [4, 5, 6]);

test('complex takes tensors or arrays; its data interleaves, and its parts are float32', async () => {
  for (const value of [z(), tf.complex(tf.tensor([1, 2, 3]), tf.tensor([4, 5, 6]))]) {
    expect([value.dtype, value.shape]).toEqual(['complex64', [3]]);
    expect([...(await value.data())]).toEqual([1, 4, 2, 5, 3, 6]);
    expect([tf.real(value).dtype, tf.imag(value).dtype]).toEqual(['float32', 'float32']);
    expectValues(tf.real(value), [1, 2, 3]);
    expectValues(tf.imag(value), [4, 5, 6]);
  }
});

test('parts of unequal shapes are refused', () => {
  const message = 'real and imag shapes, 2 and 3, must match in call to tf.complex()';
  expectThrowsCleanly(() => tf.complex([1, 2], [1, 2, 3]), message);
});

describe('memory', () => {
  const [re, im, a, b] = [tf.tensor([1, 2, 3]), tf.tensor([4, 5, 6]), z(), z()];

  test.each([
    ['complex of tensors', () => tf.complex(re, im), [3, 1, 0]],
    ['complex of arrays', z, [3, 3, 24]],
    ['add', () => a.add(b), [3, 3, 24]],
    ['real', () => tf.real(a), [1, 0, 0]],
    ['imag', () => tf.imag(a), [1, 0, 0]],
    ['reshape', () => a.reshape([3, 1]), [1, 0, 0]],
    ['clone', () => a.clone(), [1, 0, 0]],
  ])('%s', (_, make, expected) => {
    const before = counts();
    let result;
    expect(growth(() => (result = make()))).toEqual(expected);
    result.dispose();
    expect(counts()).toEqual(before);
  });

  test('a complex tensor outlives its parts, and its last view frees them', () => {
    const before = counts();
    const parts = [tf.tensor([1, 2]), tf.tensor([3, 4])];
    const whole = tf.complex(...parts);
    const view = whole.reshape([2, 1]);
    tf.dispose([parts, whole]);
    expectValues(view, [1, 3, 2, 4]);
    const part = tf.imag(view);
    view.dispose();
    expect(part.arraySync()).toEqual([[3], [4]]);
    part.dispose();
    expect(counts()).toEqual(before);
  });

  test('tidy spares the parts of its result, and no more', () => {
    expect(
      growth(() =>
        expectValues(
          tf.tidy(() => z().mul(z()).slice(0, 1)),
          [-15, 8],
        ),
      ),
    ).toEqual([3, 3, 8]);
  });
});

describe('ops', () => {
  const c = (re, im) => tf.complex(re, im);
  const row = () => c([1, 0], [1, 2]);

  test.each([
    ['add, broadcast', () => c([[1], [2]], [[0], [0]]).add(row()), [2, 1, 1, 2, 3, 1, 2, 2]],
    ['sub', () => row().sub(1), [0, 1, -1, 2]],
    ['mul', () => row().mul(c(0, 1)), [-1, 1, -2, 0]],
    ['div', () => row().div(c(0, 1)), [1, -1, 2, 0]],
    ['pow', () => row().pow(c(2, 0)), [0, 2, -4, 0]],
    ['exp', () => c(0, Math.PI).exp(), [-1, 0]],
    ['log', () => c(0, 1).log(), [0, Math.PI / 2]],
    ['sqrt', () => c(-4, 0).sqrt(), [0, 2]],
    ['abs', () => c(3, -4).abs(), [5]],
    ['angle', () => row().angle(), [Math.PI / 4, Math.PI / 2]],
    ['conj', () => row().conj(), [1, -1, 0, -2]],
    ['equal', () => row().equal(c(1, 1)), [1, 0]],
    ['where', () => row().where([false, true], c(7, 8)), [7, 8, 0, 2]],
    ['sum', () => row().sum(), [1, 3]],
    ['prod', () => row().prod(), [-2, 2]],
    ['matMul', () => row().as2D(1, 2).matMul(row().as2D(2, 1)), [-4, 2]],
    ['einsum', () => tf.einsum('i,i->', row(), row()), [-4, 2]],
    ['gather', () => row().gather([1, 1]), [0, 2, 0, 2]],
    ['pad', () => row().pad([[1, 0]]), [0, 0, 1, 1, 0, 2]],
    ['scatterND', () => tf.scatterND([[1], [1]], row(), [2]), [0, 0, 1, 3]],
    [
      'fft of length 3, batched',
      () =>
        c(
          [
            [1, 1, 1],
            [1, 0, 0],
          ],
          tf.zeros([2, 3]),
        ).fft(),
      [3, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0],
    ],
  ])('%s', (_, f, expected) => {
    expect(growth(() => tf.tidy(() => expectValues(f(), expected)))).toEqual([0, 0, 0]);
  });

  test.each(['relu', 'floor', 'max', 'argMax', 'softmax'])('%s has no complex meaning, and throws', (op) => {
    const value = z();
    expectThrowsCleanly(() => tf[op](value), new RegExp(`${op}.*complex64`));
  });

  test('gradients are conjugated', () => {
    expectValues(tf.grad((x) => x.mul(c(2, 3)))(c(1, 1)), [2, -3]);
    expectValues(tf.grad((x) => x.square())(c(1, 2), c(0, 1)), [4, 2]);
    expectValues(tf.grad((x) => x.abs())(c(3, 4)), [0.6, 0.8]);
    expectValues(tf.grad((x) => tf.imag(x.mul(c(2, 3))))(1), [3]);
  });
});
