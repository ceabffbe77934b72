import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import { compile, Executor, Scope } from '@isotensor/graph';
import { counts, expectThrowsCleanly, expectValues } from '../../core/test/support';

const op = (type, inputs, outputs, attrs = {}) => ({
  type,
  inputs: inputs.split(' '),
  outputs: outputs.split(' '),
  attrs,
});

let atStart;
let executor;

function compiling(inputs, ops, outputs, constants = {}) {
  const scope = new Scope();
  for (const [name, value] of Object.entries(constants)) scope.createVariable(name).value = value;
  return (executor = new Executor({ inputs, ops, outputs }, scope, { compiles: true }));
}

const kernelsOf = async (run) =>
  (await tf.profile(run)).kernels.map(({ name }) => name).filter((name) => name !== 'Identity');

beforeEach(() => {
  atStart = counts();
  tf.engine().startScope();
});

afterEach(() => {
  executor.dispose();
  tf.engine().endScope();
  expect([...counts(), tf.memory().numBytesCached]).toEqual([...atStart, 0]);
});

test('what lies before and after a shape that depends on values is fused', async () => {
  compiling(
    ['x'],
    [
      op('Abs', 'x', 'a'),
      op('Floor', 'a', 'b'),
      op('Unique', 'b', 'c at'),
      op('Neg', 'c', 'd'),
      op('Add', 'd k', 'y'),
    ],
    ['y'],
    { k: tf.scalar(1) },
  );
  for (let i = 0; i < 2; i++) {
    expectValues(executor.run({ x: tf.tensor([1.5, -1, 3]) })[0], [0, -2]);
    expectValues(executor.run({ x: tf.tensor([1.5, -2, 3]) })[0], [0, -1, -2]);
  }
  const x = tf.tensor([1, 2, 3]);
  expect(await kernelsOf(() => executor.run({ x }))).toEqual([
    'FusedElementwise',
    'Unique',
    'FusedElementwise',
  ]);
});

test('a few whole numbers that a stretch has computed stay in it', async () => {
  const ops = [op('ArgMax', 'x', 'at'), op('Multiply', 'at k', 'a'), op('Add', 'a k', 'y')];
  compiling(['x'], ops, ['y'], { k: tf.scalar(2, 'int32') });
  const x = tf.range(0, 40);
  expectValues(executor.run({ x })[0], 80);
  expect(await kernelsOf(() => executor.run({ x }))).toEqual(['ArgMax', 'FusedElementwise']);
});

test('each run takes its own branch', () => {
  compiling(
    ['x', 'p'],
    [
      op('Switch', 'x p', 'no yes'),
      op('Neg', 'no', 'a'),
      op('Square', 'yes', 'b'),
      op('Merge', 'a b', 'y at'),
    ],
    ['y', 'at'],
  );
  for (const p of [true, false, true, false]) {
    const [y, at] = executor.run({ x: tf.scalar(3), p: tf.scalar(p) });
    expect([y.arraySync(), at.arraySync()]).toEqual(p ? [9, 1] : [-3, 0]);
  }
});

test('a fault is told with its node, and does no harm to later runs', () => {
  compiling(['x', 'at'], [op('Neg', 'x', 'a'), { ...op('GatherV2', 'a at', 'y'), name: 'pick' }], ['y']);
  const x = tf.range(0, 100);
  const [inside, outside] = [5, 100].map((at) => tf.fill([20], at, 'int32'));
  expectValues(executor.run({ x, at: inside })[0].max(), [-5]);
  expectThrowsCleanly(() => executor.run({ x, at: outside }), "node 'pick': GatherV2: indices must be in");
  expectValues(executor.run({ x, at: inside })[0].max(), [-5]);
});

test('folded weights are held once, however many shapes come', () => {
  const constants = { w: tf.ones([20, 20]), s: tf.range(0, 20) };
  compiling(['x'], [op('Multiply', 'w s', 'a'), op('BatchMatMul', 'x a', 'y')], ['y'], constants);
  for (let rows = 1; rows < 80; rows++)
    expectValues(executor.run({ x: tf.ones([rows, 20]) })[0].max(), [380]);
  expect(tf.memory().numBytesCached).toBe(4 * 20 * 20);
});

test('it can be differentiated, and traced as part of a function', () => {
  compiling(['x'], [op('Square', 'x', 'a'), op('Neg', 'a', 'y')], ['y']);
  const run = (x) => executor.run({ x })[0];
  expectValues(run(tf.scalar(3)), [-9]);
  const slope = compile(tf.grad(run));
  for (const x of [3, 4]) expectValues(slope(tf.scalar(x)), [-2 * x]);
  slope.dispose();
});
