import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { Executor, Operator, OpRegistry, Scope } from '@isotensor/graph';

const op = (type, inputs, outputs, more = {}) => ({
  type,
  inputs: inputs.split(' ').filter(Boolean),
  outputs: outputs.split(' '),
  ...more,
});
const executorOf = (ops, constants?) => new Executor({ inputs: ['x'], ops, outputs: ['y'] }, constants);
const chain = (length, type = 'Identity') =>
  Array.from({ length }, (_, i) => op(type, i ? `v${i}` : 'x', i === length - 1 ? 'y' : `v${i + 1}`));

function values(executor, feeds, fetches?) {
  const tensors = Object.fromEntries(Object.entries(feeds).map(([name, value]) => [name, tf.tensor(value)]));
  try {
    const results = executor.run(tensors, fetches);
    const arrays = results.map((result) => result.arraySync());
    tf.dispose(results);
    return arrays;
  } finally {
    expect(Object.values(tensors).some((tensor) => tensor.isDisposed)).toBe(false);
    tf.dispose(tensors);
  }
}

const spy = { inits: 0, alive: [] };
OpRegistry.register(
  tf.defineOp({ name: 'Spy', inputs: { x: {} }, outputs: { y: {} } }),
  class extends Operator {
    init() {
      spy.inits++;
    }
    run(scope) {
      spy.alive.push(tf.memory().numTensors);
      tf.scalar(0); // left lying about
      scope.createVariable(this.output('y')).value = scope.getVariable(this.input('x')).value;
    }
  },
);
tf.defineOp({
  name: 'Twins',
  inputs: { x: {} },
  outputs: { same: {}, twice: {} },
  decompose: ({ x }) => [x, tf.add(x, x)],
});

beforeEach(() => Object.assign(spy, { inits: 0, alive: [] }));
afterEach(() => expect(tf.memory().numTensors).toBe(0));

test('runs ops that come in any order, and reads constants', () => {
  const constants = new Scope();
  constants.createVariable('w').store(tf.scalar(3));
  const executor = executorOf([op('Multiply', 's w', 'y'), op('Add', 'x x', 's')], constants);
  expect(values(executor, { x: [1, 2] })).toEqual([[6, 12]]);
  expect(values(executor, { x: 1 }, ['w', 'x', 'y', 'y', 's'])).toEqual([3, 1, 6, 6, 2]);
  expect(values(executor, { x: 1, w: 5 })).toEqual([10]);
  expect(values(executor, { x: 1 })).toEqual([6]);
  constants.dispose();
});

test('prunes to the fetches, and stops at fed variables', () => {
  const executor = executorOf([op('Unknown', 'x', 'a'), op('Add', 'a a', 'y'), op('Unknown', 'y', 'z')]);
  expect(values(executor, { a: 4 })).toEqual([8]);
});

test('a fed output wins over the op that also computes it', () => {
  const executor = executorOf([op('Twins', 'x', 'a b'), op('Add', 'a b', 'y')]);
  expect(values(executor, { x: 1, a: 10 })).toEqual([12]);
});

test('frees each value after its last use', () => {
  expect(values(executorOf(chain(50, 'Spy')), { x: 7 })).toEqual([7]);
  expect(Math.max(...spy.alive)).toBe(2);
});

test('plans once for each set of feeds and fetches, and keeps only recent plans', () => {
  const executor = executorOf([...chain(1, 'Spy')]);
  values(executor, { x: 1, unused: 0 });
  values(executor, { unused: 0, x: 2 });
  expect(spy.inits).toBe(1);
  for (let i = 0; i < 100; i++) executor.prepare([`other${i}`], []);
  values(executor, { x: 1, unused: 0 });
  expect(spy.inits).toBe(2);
});

test('runs a program that is 100,000 ops deep', () => {
  expect(values(executorOf(chain(100_000).reverse()), { x: 5 })).toEqual([5]);
});

test('can be differentiated through', () => {
  const executor = executorOf([op('Multiply', 'x x', 's'), op('Spy', 's', 't'), op('Multiply', 't x', 'y')]);
  expect(
    tf.tidy(() =>
      tf
        .grad((x) => executor.run({ x })[0])(tf.scalar(2))
        .arraySync(),
    ),
  ).toBe(12);
});

test('names the node that fails, and leaks nothing', () => {
  const reshape = op('Reshape', 'a', 'b', { attrs: { shape: [5] }, name: 'squash' });
  const executor = executorOf([op('Add', 'x x', 'a'), reshape, op('Add', 'a b', 'y')]);
  expect(() => values(executor, { x: [1, 2] })).toThrow(/^node 'squash': Reshape: the 2 elements/);
});

test.each([
  [[op('Add', 'x y', 'a'), op('Add', 'a x', 'y')], /cycle: Add \(y\)/],
  [[op('Add', 'p q', 'y')], /for 'p' \(read by Add \(y\)\), 'q'/],
  [[], /'y' \(fetched\)/],
  [[op('Add', 'x x', 'y'), op('Identity', 'x', 'y')], /'y' is written twice/],
  [[op('Foo', 'x', 'a'), op('Foo', 'a', 'b'), op('Bar', 'b', 'y')], /Foo \(a\) and 1 more.*\n.*'Bar'/],
])('refuses a broken program before it runs (%#)', (ops, message) => {
  expect(() => executorOf(ops).prepare()).toThrow(message);
});

test('skips the branch that is not taken', () => {
  const executor = executorOf([
    op('Switch', 'x p', 'no yes'),
    op('Spy', 'x', 'a', { after: ['no'] }),
    op('Add', 'yes yes', 'b'),
    op('Merge', 'a b', 'y which'),
  ]);
  expect(values(executor, { x: 3, p: true }, ['y', 'which'])).toEqual([6, 1]);
  expect(spy.alive).toHaveLength(0);
  expect(values(executor, { x: 3, p: false }, ['y', 'which'])).toEqual([3, 0]);
  expect(() => values(executor, { x: 3, p: false }, ['y', 'b'])).toThrow(/'b' .* not taken/);
  expect(() => values(executor, { x: 3, p: [true, false] })).toThrow(/one value, but has shape \[2\]/);
});

test('a loop runs its body in flat memory, or not at all', () => {
  const inputs = ['n', 'total', 'step'];
  const ops = [op('Add', 'n step', 'n2'), op('Spy', 'n', 'seen'), op('Add', 'total seen', 'total2')];
  const attrs = {
    condition: { inputs, ops: [], outputs: ['n'] },
    body: { inputs, ops, outputs: ['n2', 'total2'] },
    input_format: [0, 2, 3],
  };
  const executor = executorOf([op('While', 'x zero step', 'last y', { attrs })]);
  expect(values(executor, { x: 100, zero: 0, step: -1 })).toEqual([5050]);
  expect(new Set(spy.alive).size).toBe(1);
  expect(values(executor, { x: 0, zero: 9, step: -1 })).toEqual([9]);
  expect(() => values(executor, { x: 2, zero: 0, step: [1, 1] })).toThrow(/While \(last, y\): a condition/);
});
