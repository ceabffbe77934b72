import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { counts, expectValues } from './support';

const pause = (value?, ms = 1) => new Promise((resolve) => setTimeout(resolve, ms, value));

let before;
beforeEach(() => (before = counts()[0]));
const newTensors = () => counts()[0] - before;

test('frees what was made on both sides of a wait, but not the result or what is kept', async () => {
  const { y } = await tf.tidyAsync(async (scope) => {
    const x = tf.tensor([1, 2]).add(1);
    const [first] = await scope.wait(x.data());
    tf.keep(x.neg());
    await scope.wait(pause());
    return { y: x.mul(first).add(await scope.wait(10)) };
  });
  expectValues(y, [14, 16]);
  expect(newTensors()).toBe(2);
});

test.each([
  ['throws at once', () => tf.ones([2]).reshape([3])],
  [
    'throws later',
    async (scope) =>
      tf
        .ones([2])
        .add(await scope.wait(pause(1)))
        .reshape([3]),
  ],
  [
    'waits for a failure',
    async (scope) => [tf.ones([2]), await scope.wait(Promise.reject(new Error('no fit')))],
  ],
])('frees everything when the function %s', async (_, body) => {
  await expect(tf.tidyAsync(body)).rejects.toThrow(/fit/);
  expect(newTensors()).toBe(0);
});

test('a catch block is in the scope', async () => {
  await tf.tidyAsync(async (scope) => {
    try {
      await scope.wait(Promise.reject(new Error('failed')));
    } catch {
      tf.ones([2]);
    }
  });
  expect(newTensors()).toBe(0);
});

test('overlapping scopes and plain tasks keep their own tensors, however they interleave', async () => {
  const ticks = async (count) => {
    for (let i = 0; i < count; i++) await null;
  };
  const strangers = [];
  const stranger = async () => {
    for (let i = 0; i < 200; i++) strangers.push(tf.scalar(await i));
  };
  const task = (n) =>
    tf.tidyAsync(async (scope) => {
      let sum = tf.scalar(0);
      for (let i = 0; i < n; i++)
        sum = sum.add(tf.scalar(n)).add((await scope.wait(ticks((n * i) % 5))) ?? 0);
      return sum;
    });
  const sizes = [1, 2, 3, 5, 7, 11];
  const [, ...sums] = await Promise.all([stranger(), ...sizes.map(task)]);
  expect(sums.map((sum) => sum.arraySync())).toEqual(sizes.map((n) => n * n));
  expect(strangers.filter((tensor) => tensor.isDisposed)).toEqual([]);
  expect(newTensors()).toBe(sizes.length + strangers.length);
});

test('new tensors that a promise delivers join the scope; older ones and variables do not', async () => {
  const older = tf.scalar(1);
  let delivered;
  await tf.tidyAsync(async (scope) => {
    const inner = tf.tidyAsync(async (own) => tf.scalar(await own.wait(pause(2))));
    const plain = pause().then(() => [tf.scalar(3), older, older.variable()]);
    delivered = (await scope.wait(Promise.all([inner, plain]))).flat();
  });
  expect(delivered.map((tensor) => tensor.isDisposed)).toEqual([true, true, false, false]);
});

test('a tensor that reaches two scopes lives until both have ended', async () => {
  const shared = pause().then(() => tf.scalar(5));
  const use = (ms) =>
    tf.tidyAsync(async (scope) => {
      const x = await scope.wait(shared);
      await scope.wait(pause(undefined, ms));
      return x.arraySync();
    });
  expect(await Promise.all([use(1), use(10)])).toEqual([5, 5]);
  expect(newTensors()).toBe(0);
});

test('an inner scope does not free a tensor of the outer one that it is given', async () => {
  await tf.tidyAsync(async (outer) => {
    const x = tf.scalar(1);
    await outer.wait(tf.tidyAsync(async (inner) => void (await inner.wait(pause(x)))));
    expect(x.isDisposed).toBe(false);
  });
  expect(newTensors()).toBe(0);
});

test('after a bare await, tensors stay alive until the next wait opens the scope again', async () => {
  const made = [];
  await tf.tidyAsync(async (scope) => {
    await pause();
    made.push(tf.scalar(1));
    await scope.wait(pause());
    made.push(tf.scalar(2));
  });
  expect(made.map((tensor) => tensor.isDisposed)).toEqual([false, true]);
});

test('a wait that outlasts its scope opens nothing', async () => {
  let late;
  await tf.tidyAsync((scope) => void (late = scope.wait(pause()).then(() => tf.scalar(1))));
  expectValues(await late, [1]);
});

test('works inside a tidy, which does not see its tensors', async () => {
  const { pending } = tf.tidy(() => ({
    pending: tf.tidyAsync(async (scope) => tf.scalar(2).add(await scope.wait(pause(1)))),
  }));
  expectValues(await pending, [3]);
  expect(newTensors()).toBe(1);
});

test('refuses what is no function', async () => {
  await expect(tf.tidyAsync(5)).rejects.toThrow(/expected a function/);
});
