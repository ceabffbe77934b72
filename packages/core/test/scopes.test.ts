import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { expectThrowsCleanly, expectValues, growth } from './support';

describe('tidy', () => {
  test('frees all but its result', () => {
    expect(
      growth(() =>
        expectValues(
          tf.tidy('named', () => tf.ones([2]).add(1).mul(3)),
          [6, 6],
        ),
      ),
    ).toEqual([1, 1, 8]);
  });

  test('finds results in arrays, objects, maps, sets and cycles', () => {
    const made = [];
    const make = () => made[made.push(tf.scalar(made.length)) - 1];
    tf.tidy(() => {
      const result = { list: [[make()]], map: new Map([[0, make()]]), set: new Set([make()]), none: null };
      result.self = result;
      make();
      return result;
    });
    expect(made.map((tensor) => tensor.isDisposed)).toEqual([false, false, false, true]);
  });

  test('hands its result to the scope around it, but not an older tensor that it returns', () => {
    const older = tf.scalar(1);
    expect(growth(() => tf.tidy(() => void tf.tidy(() => [older, older.neg()])))).toEqual([0, 0, 0]);
  });

  test('leaves kept tensors and variables alone', () => {
    let survivors;
    tf.tidy(() => void tf.tidy(() => (survivors = [tf.keep(tf.scalar(1)), tf.scalar(2).variable()])));
    expectValues(tf.stack(survivors), [1, 2]);
  });

  test('frees everything when its function throws', () => {
    expectThrowsCleanly(() => tf.tidy(() => tf.ones([2]).add(tf.ones([3]))), /do not broadcast/);
  });

  test('refuses what is no function, and an async one', () => {
    expect(() => tf.tidy('name')).toThrow(/expected a function/);
    expectThrowsCleanly(() => tf.tidy(async () => tf.ones([2])), /tidyAsync/);
  });

  test('can be opened and closed by hand', () => {
    const grown = growth(() => {
      tf.engine().startScope();
      tf.engine().endScope(tf.ones([2]).neg());
    });
    expect(grown).toEqual([1, 1, 8]);
    expect(() => tf.engine().endScope()).toThrow(/no scope/);
  });
});

describe('disposing', () => {
  test('a buffer goes with the last tensor that views it', () => {
    const x = tf.tensor([1, 2]);
    const view = x.clone();
    const held = tf.backend().numDataIds();
    expect(growth(() => tf.dispose([x, x]))).toEqual([-1, 0, 0]);
    expect(growth(() => x.dispose())).toEqual([0, 0, 0]);
    expect(growth(() => tf.dispose({ view }))).toEqual([-1, -1, -8]);
    expect(tf.backend().numDataIds()).toBe(held - 1);
  });

  test('using disposes at the end of the block, also on a throw', () => {
    const f = () => {
      using x = tf.ones([2]);
      using y = x.variable();
      return y.reshape([3]);
    };
    expectThrowsCleanly(f, /do not fit/);
  });

  test('a disposed tensor throws on every use', async () => {
    const x = tf.tensor([1, 2]);
    x.dispose();
    for (const use of [() => x.dataSync(), () => x.clone(), () => x.variable(), () => tf.grad(tf.neg)(x)]) {
      expectThrowsCleanly(use, /disposed/);
    }
    expectThrowsCleanly(() => tf.add([1, 2], x), /^add: .*\[2\] is disposed/);
    await expect(x.data()).rejects.toThrow(/disposed/);
  });

  test('values that were asked for arrive although the tensor goes', async () => {
    const reads = tf.tidy(() => [tf.tensor([1, 2]).array(), tf.complex([1], [2]).array()]);
    tf.fill([2], 9);
    expect(await Promise.all(reads)).toEqual([
      [1, 2],
      [1, 2],
    ]);
  });

  test('strings are counted by their bytes', () => {
    let text;
    expect(growth(() => (text = tf.tensor(['é', 'abc'])))).toEqual([1, 1, 5]);
    expect(tf.memory().unreliable).toBe(true);
    text.dispose();
    expect(tf.memory().unreliable).toBe(false);
  });
});

describe('a failed op', () => {
  test.each([
    [() => tf.add([1, 2], [1, 2, 3]), /^add: shapes \[2\] and \[3\]/],
    [() => tf.add([1, 2], null), /^add: b must be a tensor.*null/],
    [() => tf.concat([[1], [[2]]]), /^concat: /],
    [() => tf.tensor([[1], [2, 3]]), /^tensor: .*ragged/],
    [() => tf.gather([1, 2], [2]), /^gather: /],
    [() => tf.zeros([2 ** 20, 2 ** 20]), /^zeros: .*at most/],
  ])('names itself, leaks nothing, and the engine goes on: %s', (f, message) => {
    const held = tf.backend().numDataIds();
    expectThrowsCleanly(f, message);
    expect(tf.backend().numDataIds()).toBe(held);
    expectValues(tf.add(1, 2), [3]);
  });
});

describe('variables', () => {
  afterEach(tf.disposeVariables);

  test('assign shares the new values and frees the old ones', () => {
    const v = tf.tidy(() => tf.tensor([1, 2]).variable());
    expect(growth(() => tf.tidy(() => v.assign(v.add(1))))).toEqual([0, 0, 0]);
    const snapshot = v.clone();
    v.assign(v);
    v.assign(v.mul(2));
    expectValues(snapshot, [2, 3]);
    expectValues(v, [4, 6]);
  });

  test('assign refuses another shape, another dtype and a disposed tensor', () => {
    const v = tf.variable(tf.tensor([1, 2]), true, 'v');
    const gone = tf.tensor([3, 4]);
    gone.dispose();
    expect(() => v.assign(tf.ones([3]))).toThrow(/'v' is float32 \[2\].*\[3\]/);
    expect(() => v.assign(tf.ones([2], 'int32'))).toThrow(/int32/);
    expect(() => v.assign(gone)).toThrow(/disposed/);
    expectValues(v, [1, 2]);
  });

  test('a name is taken until its variable is disposed', () => {
    const x = tf.scalar(1);
    x.variable(true, 'taken');
    expectThrowsCleanly(() => x.variable(true, 'taken', 'int32'), /'taken'/);
    expect(growth(tf.disposeVariables)).toEqual([-1, 0, 0]);
    expect(x.variable(true, 'taken', 'int32').dtype).toBe('int32');
  });
});
