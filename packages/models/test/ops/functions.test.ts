import * as tf from '@isotensor/core';
import { constant, define, evaluate, func, int, loadWith, node, placeholder, runOn } from '../graph-builder';
import { FUNCTIONAL_OPS } from './op-cases';

const used = new Set();
let model;

async function load(functions, nodes, rest?) {
  for (const { op } of [...nodes, ...functions.flatMap(({ nodeDef }) => nodeDef)]) used.add(op);
  return (model = await loadWith(functions, nodes, rest));
}

afterEach(() => {
  model?.dispose();
  expect(tf.memory().numTensors).toBe(0);
});

const x = placeholder('x');
const n = placeholder('n', 'int32');
const call = (name, callee, input) =>
  node(name, 'PartitionedCall', input, { f: func(callee), config_proto: '', Tin: { list: {} } });
const branching = (name, input, ifTrue, ifFalse, op = 'If') =>
  node(name, op, input, { then_branch: func(ifTrue), else_branch: func(ifFalse) });
const looping = (name, input, cond, body, op = 'While') =>
  node(name, op, input, { cond: func(cond), body: func(body), parallel_iterations: 10 });
const unary = (op) => define(op.toLowerCase(), 'v', [node('y', op, 'v')], 'y:y:0');
const only = (...names) => ({
  signature: { outputs: Object.fromEntries(names.map((name) => [name, { name }])) },
});

describe('calls', () => {
  const best = define(
    'best',
    'v k',
    [node('top', 'TopKV2', 'v k'), node('parts', 'Unpack', 'top:values:0', { num: 2 })],
    'top:indices:0 parts:output:1 v',
  );

  test('find outputs by their names, and their nodes can be fed and fetched', async () => {
    const stateful = { ...call('c', 'best', 'x two'), op: 'StatefulPartitionedCall' };
    await load([best], [x, constant('two', int(2)), stateful]);
    expect(await runOn(model, { x: [5, 9, 7] }, ['c', 'c:1', 'c:2', 'c/top'])).toEqual({
      c: [1, 2],
      'c:1': 7,
      'c:2': [5, 9, 7],
      'c/top': [9, 7],
    });
    expect(await runOn(model, { 'c/top': [3, 4] }, ['c:1'])).toEqual({ 'c:1': 4 });
  });

  test("may have the function's name for an op, and names that the graph has too", async () => {
    const second = define(
      'second',
      'v',
      [constant('v', int(2)), node('b', 'best', 'v v:output:0')],
      'b:out1:0',
    );
    await load([best, second], [x, node('c', 'second', 'x'), node('c/b', 'Neg', 'c')]);
    expect(await runOn(model, { x: [5, 9, 7] })).toEqual({ 'c/b': -7 });
  });

  test('share the constants of a function', async () => {
    const shift = define('shift', 'v', [constant('w', [1, 2]), node('y', 'AddV2', 'v w:output:0')], 'y:z:0');
    await load([shift], [x, call('a', 'shift', 'x'), call('b', 'shift', 'a')]);
    expect(tf.memory().numDataBuffers).toBe(1);
    expect(await runOn(model, { x: 10 })).toEqual({ b: [12, 14] });
  });

  test('run their effects, in a branch of TensorFlow 1 only if it is taken', async () => {
    const nodes = [
      constant('no', false),
      node('check', 'Assert', 'no:output:0 no:output:0'),
      constant('y', 1),
    ];
    await load(
      [define('failing', 'v', nodes, 'y:output:0', ['check'])],
      [
        x,
        placeholder('p', 'bool'),
        node('s', 'Switch', 'x p'),
        call('c', 'failing', 's:1'),
        node('y', 'Merge', 'c s'),
      ],
    );
    expect(await runOn(model, { x: 3, p: false })).toEqual({ y: 3 });
    await expect(runOn(model, { x: 3, p: true })).rejects.toThrow("node 'c/check': the assertion failed");
  });

  test('may be nested 3,000 deep', async () => {
    const chain = Array.from({ length: 3000 }, (_, i) =>
      define(`f${i}`, 'v', [call('c', i < 2999 ? `f${i + 1}` : 'neg', 'v')], 'c:output:0'),
    );
    await load([...chain, unary('Neg')], [x, call('y', 'f0', 'x')]);
    expect(await runOn(model, { x: 2 })).toEqual({ y: -2 });
  });

  test('that double at each level load without being written out', async () => {
    const twice = (i) => [call('a', `f${i + 1}`, 'v'), call('b', `f${i + 1}`, 'a:output:0')];
    const levels = Array.from({ length: 40 }, (_, i) => define(`f${i}`, 'v', twice(i), 'b:output:0'));
    await load(
      [...levels, define('f40', 'v', [node('y', 'Neg', 'v')], 'y:y:0')],
      [x, call('all', 'f0', 'x'), call('few', 'f37', 'x')],
      only('few'),
    );
    expect(await runOn(model, { x: 2 })).toEqual({ few: 2 });
  });

  test.each([
    [call('y', 'absent', 'x'), "the graph has no function called 'absent'"],
    [call('y', 'neg', 'x x'), 'the body must have 2 inputs and 1 outputs, but has 1 and 1'],
    [node('y', 'PartitionedCall', 'x', { f: func('neg'), novel: 1 }), 'the attribute novel is not supported'],
    [
      call('y', 'dangling', 'x'),
      "the function 'dangling': it reads 'w:y:0', but has no node or argument called so",
    ],
    [call('y', 'misnamed', 'x'), "it reads 'u:z:0', an output that is not supported"],
    [call('y', 'misreturned', 'x'), "it returns 'u:z:0', an output that is not supported"],
  ])('are refused when they do not fit (%#)', async (y, message) => {
    const functions = [
      unary('Neg'),
      define('dangling', 'v', [], 'w:y:0'),
      define('misnamed', 'v', [node('u', 'Unique', 'v'), node('y', 'Neg', 'u:z:0')], 'y:y:0'),
      define('misreturned', 'v', [node('u', 'Unique', 'v')], 'u:z:0'),
    ];
    await expect(loadWith(functions, [x, y])).rejects.toThrow(message);
  });
});

describe('branches', () => {
  test.each([
    [true, -3],
    [int(0), 9],
    [0.5, -3],
    ['', 9],
    [[false], -3],
    [[], 9],
  ])('If takes %j as TensorFlow does', async (p, y) => {
    await load(
      [unary('Neg'), unary('Square')],
      [x, constant('p', p), branching('y', 'p x', 'neg', 'square'), node('truth', 'ToBool', 'p')],
    );
    expect(await runOn(model, { x: 3 })).toEqual({ y, truth: Number(y < 0) });
  });

  test.each(['Case', 'StatelessCase'])('%s takes the last for an index out of range', async (op) => {
    const branches = { list: { func: ['neg', 'square', 'sqrt'].map((name) => ({ name })) } };
    await load(['Neg', 'Square', 'Sqrt'].map(unary), [x, n, node('y', op, 'n x', { branches })]);
    for (const [index, y] of [
      [0, -4],
      [1, 16],
      [2, 2],
      [3, 2],
      [-1, 2],
    ]) {
      expect(await runOn(model, { x: 4, n: int(index) })).toEqual({ y });
    }
  });

  const recursion = [
    define('total', 'k', [branching('pick', 'k k', 'more', 'same', 'StatelessIf')], 'pick:output:0'),
    define('same', 'k', [], 'k'),
    define(
      'more',
      'k',
      [
        constant('one', int(1)),
        node('less', 'Sub', 'k one:output:0'),
        call('rest', 'total', 'less:z:0'),
        node('y', 'AddV2', 'k rest:output:0'),
      ],
      'y:z:0',
    ),
  ];

  test('end a recursion, however deep', async () => {
    await load(recursion, [n, call('y', 'total', 'n')]);
    expect(await runOn(model, { n: int(5000) })).toEqual({ y: 12_502_500 });
  });

  test('a recursion without an end is an error, with a short message', async () => {
    await load([define('again', 'v', [call('c', 'again', 'v')], 'c:output:0')], [x, call('y', 'again', 'x')]);
    const { message } = await runOn(model, { x: 1 }).catch((error) => error);
    expect(message).toMatch(/calls may be nested at most 65536 deep$/);
    expect(message.length).toBeLessThan(3000);
  });
});

describe('loops', () => {
  const below = define('below', 'i limit v', [node('y', 'Less', 'i limit')], 'y:z:0');
  const counting = (name, nodes, next) =>
    define(
      name,
      'i limit v',
      [constant('one', int(1)), node('more', 'AddV2', 'i one:output:0'), ...nodes],
      `more:z:0 limit ${next}`,
    );
  const zero = constant('zero', int(0));

  test('nest, and can be differentiated through', async () => {
    await load(
      [
        below,
        counting(
          'outer',
          [zero, looping('loop', 'zero:output:0 i v', 'below', 'inner', 'StatelessWhile')],
          'loop:output:2',
        ),
        counting('inner', [node('y', 'AddV2', 'v v')], 'y:z:0'),
      ],
      [x, n, zero, looping('loop', 'zero n x', 'below', 'outer'), node('y', 'Square', 'loop:2')],
    );
    expect(await runOn(model, { x: 3, n: int(0) })).toEqual({ y: 9 });
    expect(await runOn(model, { x: 3, n: int(3) })).toEqual({ y: 24 ** 2 });
    const slope = tf.grad((x) => model.runSync({ x, n: tf.scalar(3, 'int32') }).y);
    expect(tf.tidy(() => slope(tf.scalar(3)).arraySync())).toBe(2 * 64 * 3);
  });

  test('fill a list, which is cut and grown again', async () => {
    await load(
      [below, counting('push', [node('y', 'TensorListPushBack', 'v i')], 'y:output_handle:0')],
      [
        ...[n, zero, constant('any', int(-1))],
        node('empty', 'EmptyTensorList', 'any any', { element_dtype: 'DT_INT32' }),
        looping('loop', 'zero n empty', 'below', 'push'),
        constant('length', int(270)),
        node('cut', 'TensorListResize', 'loop:2 length'),
        node('regrown', 'TensorListResize', 'cut n'),
        node('y', 'TensorListStack', 'regrown any'),
      ],
    );
    const y = Array.from({ length: 300 }, (_, i) => (i < 270 ? i : 0));
    expect(await runOn(model, { n: int(300) })).toEqual({ y });
  });

  test('only the unsupported ops that the outputs need are listed, from all functions at once', async () => {
    const odd = (op) => define(op.toLowerCase(), 'v', [node('y', op, 'v')], 'v y:out:1');
    const functions = [
      odd('Foo'),
      odd('Bar'),
      define('blank', 'v', [node('y', 'FakeParam', '', { shape: { shape: {} } })], 'v y:output:0'),
      below,
      counting('body', [node('y', 'Baz', 'v')], 'y:z:0'),
    ];
    const nodes = [
      x,
      n,
      zero,
      call('c', 'foo', 'x'),
      branching('b', 'n x', 'bar', 'blank'),
      looping('w', 'zero n x', 'below', 'body'),
    ];
    await load(functions, nodes, only('c', 'b', 'w'));
    expect(await runOn(model, { x: 5, n: int(2) })).toEqual({ c: 5, b: 5, w: 2 });
    const { message } = await loadWith(functions, nodes, only('c:1', 'b:1', 'w:2')).catch((error) => error);
    expect(message.split('\n  ').slice(1)).toEqual([
      "node 'c/y': the op Foo is not supported",
      "node 'bar/y': the op Bar is not supported",
      "node 'body/y': the op Baz is not supported",
    ]);
  });
});

test('FakeParam gives a dummy', async () => {
  expect(await evaluate([node('y', 'FakeParam', '', { dtype: 'DT_FLOAT' })], {})).toEqual({ y: 0 });
});

test('every row that needs functions is run here', () => {
  expect(FUNCTIONAL_OPS.filter((op) => !used.has(op))).toEqual([]);
});
