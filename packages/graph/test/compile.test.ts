import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import { compile } from '@isotensor/graph';
import { counts, expectThrowsCleanly, expectValues, growth, withKernel } from '../../core/test/support';

let atStart;
const made = [];
const compiled = (fn) => made[made.push(compile(fn)) - 1];

beforeEach(() => {
  atStart = counts();
  tf.engine().startScope();
});

afterEach(() => {
  for (const fast of made.splice(0)) fast.dispose();
  tf.engine().endScope();
  tf.disposeVariables();
  expect([...counts(), tf.memory().numBytesCached]).toEqual([...atStart, 0]);
});

describe('signatures', () => {
  test('tensors and plain values come and go in any nesting', () => {
    const fast = compiled(({ x, more: [map] }, scale) => ({
      ys: [x.mul(scale), new Map([['sum', x.add(map.get('y'))]])],
      size: x.size,
      same: x,
    }));
    for (const first of [1, 5]) {
      const x = tf.tensor([first, 2]);
      const { ys, size, same } = fast({ x, more: [new Map([['y', tf.scalar(1)]])] }, 3);
      expectValues(ys[0], [3 * first, 6]);
      expectValues(ys[1].get('sum'), [first + 1, 3]);
      expect(size).toBe(2);
      same.dispose();
      expect(x.isDisposed).toBe(false);
    }
  });

  test('a function is traced once for each shape, dtype and plain value', () => {
    const fn = jest.fn((x, k) => x.mul(k));
    const fast = compiled(fn);
    const calls = [
      [tf.ones([2]), 0],
      [tf.ones([2]), -0],
      [tf.ones([2]), NaN],
      [tf.ones([2, 1]), 0],
      [tf.ones([2], 'int32'), 0],
      [tf.ones([2]), [0]],
    ];
    for (const [x, k] of [...calls, ...calls]) expect(fast(x, k).dataSync()).toEqual(x.mul(k).dataSync());
    expect(fn).toHaveBeenCalledTimes(calls.length);
  });

  test('a call that is like the last but for one thing gets its own trace', () => {
    const fast = compiled((x, ...others) => x.add(others.length).reshape([x.size]));
    expectValues(fast(tf.ones([1])), [1]);
    expectValues(fast(tf.ones([2])), [1, 1]);
    expectValues(fast(tf.ones([2]), tf.ones([2])), [2, 2]);
    expectValues(fast(tf.ones([2], 'int32'), tf.ones([2])), [2, 2]);
    fast.dispose();
    expectValues(fast(tf.ones([2], 'int32'), tf.ones([2])), [2, 2]);
  });

  test('the cache is bounded, and keeps what is in use', () => {
    const fn = jest.fn((x) => x.add(tf.range(0, x.size)));
    const fast = compiled(fn);
    for (let size = 2; size < 100; size++) [1, size].forEach((n) => fast(tf.ones([n])));
    expect(fn).toHaveBeenCalledTimes(99);
    expect(tf.memory().numBytesCached).toBeLessThan(32 * 100 * 4);
  });

  test('complex numbers and strings pass', () => {
    const fast = compiled((z, text) => [z.mul(z), tf.concat([text, text])]);
    for (const word of ['a', 'b']) {
      const [square, texts] = fast(tf.complex([1], [word === 'a' ? 2 : 3]), tf.tensor([word]));
      expectValues(square, word === 'a' ? [-3, 4] : [-8, 6]);
      expect(texts.dataSync()).toEqual([word, word]);
    }
  });

  test('the tensors of an instance are not baked in', () => {
    class Batch {
      x = tf.scalar(1);
    }
    const batch = new Batch();
    const fast = compiled(({ x }) => Object.assign(new Batch(), { x: x.neg() }));
    expectValues(fast(batch).x, [-1]);
    batch.x = tf.scalar(2);
    expect(fast(batch)).toBeInstanceOf(Batch);
    expectValues(fast(batch).x, [-2]);
  });
});

describe('state', () => {
  test('variables are read and assigned in every call', () => {
    const [total, step] = [tf.variable(tf.zeros([2])), tf.variable(tf.scalar(1))];
    const fast = compiled((x) => {
      const before = total.reshape([2, 1]);
      total.assign(total.add(x.mul(step)));
      return [before, total.neg()];
    });
    fast(tf.tensor([1, 2]));
    step.assign(tf.scalar(10));
    const [before, after] = fast(tf.tensor([1, 2]));
    expectValues(before, [1, 2]);
    expectValues(after, [-11, -22]);
    expectValues(total, [11, 22]);
  });

  test('a variable that the function makes starts once, unless it disposes it', () => {
    let total;
    const fast = compiled((x) => {
      const local = tf.variable(x.mul(2));
      total ??= tf.variable(x.add(100));
      total.assign(total.add(local));
      local.dispose();
    });
    fast(tf.scalar(1));
    fast(tf.scalar(5));
    expectValues(total, [113]);
  });

  test.each([
    ['sgd', [0.1]],
    ['momentum', [0.1, 0.9, true]],
    ['adagrad', [0.1]],
    ['adadelta', [0.1]],
    ['rmsprop', [0.1, 0.9, 0.5, null, true]],
    ['adam', [0.1]],
    ['adamax', [0.1, 0.9, 0.99, null, 0.3]],
  ])('%s trains as it does eagerly', async (name, args) => {
    const [eager, fast] = [(fn) => fn, compiled].map((wrap) => {
      const w = tf.variable(tf.tensor([[1], [-2]]));
      const optimizer = tf.train[name](...args);
      const loss = (x) => () => x.matMul(w).tanh().sub(0.3).square().mean();
      const step = wrap((x) => [0, 1].map(() => optimizer.minimize(loss(x), true, [w])));
      return { w, optimizer, step };
    });
    for (let i = 0; i < 5; i++) {
      const x = tf.randomNormal([3, 2], 0, 1, 'float32', i);
      for (const { optimizer } of [eager, fast]) {
        if (i === 2) optimizer.setLearningRate(0.03);
        if (i === 2) optimizer.setMomentum?.(0.5);
        if (i === 3) await optimizer.setWeights(await optimizer.getWeights());
      }
      expectValues(fast.step(x)[1], eager.step(x)[1].dataSync());
      expectValues(fast.w, eager.w.dataSync());
    }
    expect(fast.optimizer.iterations).toBe(10);
    for (const { optimizer } of [eager, fast]) optimizer.dispose();
  });

  test('a variable that is frozen later is no longer trained', () => {
    const [a, b] = [tf.variable(tf.scalar(1)), tf.variable(tf.scalar(1))];
    const optimizer = tf.train.sgd(1);
    const step = compiled(() => optimizer.minimize(() => a.add(b)));
    step();
    b.trainable = false;
    step();
    expectValues(tf.stack([a, b]), [-1, 0]);
  });

  test('random numbers are fresh, unless they have a seed', () => {
    const draw = (x, seed) => [
      tf.randomUniform([64], 0, 1, 'float32', seed).add(x),
      tf.randomUniform([64], 0, 1, 'float32', seed).add(x),
      tf.multinomial([0, 0], 64, seed),
    ];
    const fast = compiled(draw);
    const values = (f, seed) => f(tf.scalar(0), seed).map((y) => `${y.dataSync()}`);
    expect(new Set([...values(fast), ...values(fast)]).size).toBe(6);
    for (let i = 0; i < 2; i++) expect(values(fast, 7)).toEqual(values(draw, 7));
  });

  test('captured tensors are kept alive', () => {
    const captured = tf.range(0, 100);
    const fast = compiled((x) => x.add(captured).sum());
    fast(tf.scalar(0));
    captured.dispose();
    expectValues(fast(tf.scalar(1)), [5050]);
  });

  test('a constant that the function keeps has its values afterwards', () => {
    let mask;
    const fast = compiled((x) => x.mul((mask ??= tf.keep(tf.range(1, 3)))));
    fast(tf.scalar(1));
    expectValues(fast(tf.ones([2])), [1, 2]);
    expectValues(mask, [1, 2]);
    mask.dispose();
  });

  test('a call leaves only its results', () => {
    const x = tf.ones([4]);
    const fast = compiled((x) => x.mul(tf.range(0, 4).exp()).add(1).softmax());
    for (let i = 0; i < 2; i++) expect(growth(() => fast(x))).toEqual([1, 1, 16]);
  });
});

describe('with the rest of the engine', () => {
  test('a compiled function can be differentiated, and called inside another', () => {
    const doubled = tf.customGrad((x) => ({ value: x.clone(), gradFunc: (dy) => dy.mul(2) }));
    const cube = compiled((x) => doubled(x.pow(3)));
    const outer = compiled((x) => tf.grad(cube)(x).add(cube(x)));
    expectValues(cube(tf.scalar(2)), [8]);
    expectValues(tf.grad(cube)(tf.scalar(2)), [24]);
    for (const x of [2, 3]) expectValues(outer(tf.scalar(x)), [6 * x * x + x ** 3]);
  });

  test('a kernel that is replaced runs from the next call on', () => {
    const fast = compiled((x) => x.neg().exp().add(1));
    expectValues(fast(tf.scalar(0)), [2]);
    withKernel(
      'Exp',
      () => tf.scalar(10),
      () => expectValues(fast(tf.scalar(0)), [11]),
    );
    expectValues(fast(tf.scalar(0)), [2]);
  });

  test('a kernel without a definition runs, for as long as its shapes stay', () => {
    const fast = compiled((x) => tf.engine().runKernel('Count', { x }).add(1));
    withKernel(
      'Count',
      ({ inputs: { x } }) => tf.range(x.dataSync()[0], x.dataSync()[1]),
      () => {
        expectValues(fast(tf.tensor([0, 2])), [1, 2]);
        expectValues(fast(tf.tensor([5, 7])), [6, 7]);
        const longer = tf.tensor([0, 3]);
        expectThrowsCleanly(() => fast(longer), "the kernel 'Count' gave other shapes");
      },
    );
  });

  test('constants can be read, and can decide shapes', () => {
    const fast = compiled((x) =>
      x.reshape([tf.unique(tf.range(0, 4).mod(2)).values.size, tf.ones([2]).sum().arraySync()]),
    );
    expect(fast(tf.ones([4])).shape).toEqual([2, 2]);
  });
});

describe('errors', () => {
  test.each([
    ['reading an argument', (x) => x.exp().dataSync(), 'cannot be read inside compile'],
    ['reading a variable', (_, w) => w.arraySync(), 'cannot be read inside compile'],
    ['a shape that depends on values', (x) => tf.unique(x), /^unique: .* inside compile/],
    ['a promise', async (x) => x, 'returned a promise'],
    ['a bad shape', (x, w) => (w.assign(w.neg()), x.add(tf.ones([3]))), /^add: .*\[2\].*\[3\]/],
  ])('%s is refused, and changes nothing', (_, fn, message) => {
    const [x, w] = [tf.ones([2]), tf.variable(tf.scalar(1))];
    expectThrowsCleanly(() => compiled(fn)(x, w), message);
    expectValues(w, [1]);
  });

  test('a run that fails leaves the variables and the optimizer as they were', () => {
    const table = tf.variable(tf.tensor([1, 2]));
    const optimizer = tf.train.sgd(1);
    const step = compiled((at) => optimizer.minimize(() => table.gather(at).sum()));
    step(tf.tensor1d([0], 'int32'));
    const outside = tf.tensor1d([2], 'int32');
    expectThrowsCleanly(() => step(outside), 'indices must be in [0, 2)');
    expect(optimizer.iterations).toBe(1);
    expectValues(table, [0, 2]);
  });

  test('a traced tensor that is kept cannot be used afterwards', () => {
    let kept;
    compiled((x) => void (kept = tf.keep(x.neg())))(tf.scalar(1));
    expect(() => kept.add(1)).toThrow('kept from inside a compiled function');
    kept.dispose();
  });

  test('a disposed argument, and what is no function, are refused', () => {
    const x = tf.ones([2]);
    x.dispose();
    expectThrowsCleanly(() => compiled(tf.neg)(x), 'is disposed');
    expect(() => compile(3 as never)).toThrow('expected a function');
  });
});
