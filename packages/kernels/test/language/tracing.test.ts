import * as tf from '@isotensor/core';
import { elementwise, float, int, local, loop, param, portable, select, when } from '@isotensor/kernels';
import { target } from '../../../backend-cpu/src/tier';
import { valuesOn } from './devices';

const run = (body, x = tf.tensor([1, 2])) =>
  portable('probe', { x: param.tensor }, ({ x }, { at: [i] }) => body(x, i))(x, { x });

/** What `make` gives inside a loop or a branch, smuggled out of it. */
function escaped(enclose, make) {
  let made;
  enclose((counter) => (made = make(counter)));
  return made;
}
const inLoop = (body) => loop(3, body);

beforeEach(() => tf.setBackend('cpu'));
afterEach(() => jest.restoreAllMocks());

describe('a mistake in a kernel is refused while it is traced', () => {
  const outside = 'used outside of the loop or branch';
  test.each([
    ['a value after its loop', (x, i) => escaped(inLoop, () => x.at(i)).add(1), outside],
    ['a value of a loop as the result', (x, i) => escaped(inLoop, () => x.at(i)), outside],
    ['a counter after its loop', (x) => x.at(escaped(inLoop, (counter) => counter)), outside],
    [
      'a counter as a later bound',
      () =>
        loop(
          escaped(inLoop, (counter) => counter),
          () => {},
        ),
      outside,
    ],
    [
      'a value after its branch',
      (x, i) =>
        escaped(
          (body) => when(i.eq(0), body),
          () => x.at(i),
        ).neg(),
      outside,
    ],
    ['a local read after its loop', () => escaped(inLoop, () => local(float(0))).get(), outside],
    ['a local set after its loop', () => escaped(inLoop, () => local(float(0))).set(float(1)), outside],
    ['a sum of mixed types', (x, i) => x.at(i).add(i), 'Expected float32, but found int32'],
    ['a choice of mixed types', (x, i) => select(i.eq(0), i, x.at(i)), 'Expected int32, but found float32'],
    ['a local that changes type', (x, i) => local(int(0)).set(x.at(i)), 'Expected int32, but found float32'],
    ['a float as a coordinate', (x, i) => x.at(x.at(i)), 'Expected int32, but found float32'],
    ['a float as a bound', (x, i) => loop(x.at(i), () => {}), 'Expected int32, but found float32'],
    ['an integer as a condition', (_, i) => when(i, () => {}), 'Expected bool, but found int32'],
    ['a fraction beside an integer', (_, i) => i.mul(0.5), 'Expected int32, but found 0.5'],
    ['an operation that the type lacks', (_, i) => i.sqrt(), 'no sqrt of int32'],
    ['too many coordinates', (x, i) => x.at(i, i), 'Expected 1 coordinates, but found 2'],
    ['a loop that would never end', () => loop({ to: 3, step: 0 }, () => {}), 'step must be a whole number'],
    ["JavaScript's own operators", (x, i) => float(x.at(i) * 2), 'Use its methods'],
    ['no result', () => {}, 'Expected a value of the kernel language, but found undefined'],
  ])('%s', (_, body, message) => {
    const x = tf.tensor([1, 2]);
    const before = tf.memory().numDataBuffers;
    expect(() => run(body, x)).toThrow(message);
    expect(tf.memory().numDataBuffers).toBe(before);
    expect(run((x, i) => x.at(i).neg()).arraySync()).toEqual([-1, -2]);
  });

  test('a value of another kernel', () => {
    let stolen;
    run((x, i) => (stolen = x.at(i)));
    expect(() => run(() => stolen)).toThrow(outside);
  });

  test('arithmetic outside of a kernel', () => {
    expect(() => float(1).add(2)).toThrow('only inside a kernel');
  });

  test('a dtype that no device holds', () => {
    expect(() => run((x, i) => x.at(i), tf.complex([1], [2]))).toThrow('not complex64');
    expect(() => run((x, i) => x.at(i), tf.tensor(['a']))).toThrow('not string');
  });
});

test.each([-1, 1])('the JavaScript backend refuses a load that is out of range by %d', (shift) => {
  expect(() => valuesOn('js', () => run((x, i) => x.at(i.add(shift))))).toThrow(
    /probe loads element (-1|2) of/,
  );
});

test('a tensor of another backend moves to the one that runs the kernel', () => {
  const x = tf.tensor([1, 2]);
  const doubled = elementwise('doubled', ([a]) => a.mul(2));
  expect(valuesOn('js', () => doubled(x, [x]))).toEqual([2, 4]);
  expect(valuesOn('cpu', () => run((x, i) => x.at(i).neg(), x))).toEqual([-1, -2]);
});

describe('a new shape compiles nothing', () => {
  function modulesCompiledBy(action) {
    const spy = jest.spyOn(target(), 'compile');
    tf.tidy(action);
    const count = spy.mock.calls.length;
    spy.mockRestore();
    return count;
  }

  test('nor does a new number, but a new rank, dtype or constant does', () => {
    const params = { x: param.tensor, shift: param.int, negate: param.constant() };
    const body = jest.fn(({ x, shift, negate }, { at }) =>
      (negate ? shift.neg() : shift).add(x.at(...at).to('int32')),
    );
    const kernel = portable('shifted', params, body);
    const call = ({ shape = [2, 3], dtype = 'float32', shift = 1, negate = false }) => {
      const x = tf.tensor(new Array(tf.util.sizeFromShape(shape)).fill(1), shape, dtype);
      return modulesCompiledBy(() => {
        const values = kernel({ shape, dtype: 'int32' }, { x, shift, negate }).dataSync();
        expect(new Set(values)).toEqual(new Set([negate ? 1 - shift : 1 + shift]));
      });
    };
    expect([{}, { shape: [7, 1] }, { shape: [1, 130] }, { shift: 9 }].map(call)).toEqual([1, 0, 0, 0]);
    expect([{ shape: [6] }, { dtype: 'bool' }, { negate: true }, {}].map(call)).toEqual([1, 1, 1, 0]);
    expect(body).toHaveBeenCalledTimes(4);
  });

  test('in an elementwise kernel, nor does a new rank', () => {
    const scaled = elementwise('scaled', ([a, b], [scale]) => a.add(b).mul(scale));
    const operands = [[5], [], [2, 3], [2, 1, 3, 1, 4]].map((shape) => tf.ones(shape));
    expect(operands.map((x, i) => modulesCompiledBy(() => scaled(x, [x, x], [i])))).toEqual([1, 0, 0, 0]);
  });

  test('in a chain of built-in ops', () => {
    const chain = (rows, columns) => () => {
      const x = tf.ones([rows, columns]);
      tf.tanh(x.mul(tf.range(0, columns)).add(1))
        .greater(x)
        .where(x.greater(0), tf.zerosLike(x).greater(0));
    };
    expect(modulesCompiledBy(chain(2, 3))).toBeGreaterThan(0);
    expect([chain(5, 7), chain(64, 33), chain(3, 1000)].map(modulesCompiledBy)).toEqual([0, 0, 0]);
  });
});
