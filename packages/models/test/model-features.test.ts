import * as tf from '@isotensor/core';
import { inspectModel, registerOp, unregisterOp } from '@isotensor/models';
import {
  constant,
  define,
  func,
  int,
  loadNodes,
  loadWith,
  modelJson,
  node,
  placeholder,
  runOn,
  shapeAttr,
} from './graph-builder';

let model;
afterEach(() => {
  model?.dispose();
  expect(tf.memory().numTensors).toBe(0);
});

const x = placeholder('x');

describe('gradients', () => {
  const slope = (output, at, name = 'x', others = () => ({})) =>
    tf.tidy(() =>
      tf
        .grad((value) => model.runSync({ ...others(), [name]: value }, [output])[output].sum())(tf.tensor(at))
        .arraySync(),
    );

  test('flow to inputs and to fed weights, and stop at StopGradient', async () => {
    model = await loadNodes([
      x,
      constant('w', 5),
      node('still', 'StopGradient', 'x'),
      node('both', 'Mul', 'x still'),
      node('y', 'Mul', 'both w'),
    ]);
    expect(slope('y', 3)).toBe(15);
    expect(slope('still', 3)).toBe(0);
    expect(slope('y', 5, 'w', () => ({ x: tf.scalar(3) }))).toBe(9);
  });

  test('flow through lists, computed shapes and groups', async () => {
    model = await loadNodes([
      x,
      constant('any', int(-1)),
      node('list', 'TensorListFromTensor', 'x any'),
      node('again', 'TensorListStack', 'list any'),
      node('shape', 'Shape', 'x'),
      node('same', 'Reshape', 'again shape'),
      constant('filter', [
        [
          [
            [1, 10],
            [100, 1000],
          ],
        ],
      ]),
      node('y', 'Conv2D', 'same filter', { strides: [1, 1, 1, 1], padding: 'VALID' }),
    ]);
    expect(slope('y', [[[[1, 2, 3, 4]]]])).toEqual([[[[1, 100, 10, 1000]]]]);
  });

  test('are refused by PreventGradient', async () => {
    model = await loadNodes([x, node('y', 'PreventGradient', 'x')]);
    expect(() => slope('y', 3)).toThrow('the model forbids a gradient');
  });
});

describe('onNode', () => {
  const nodes = [
    x,
    constant('axis', int(3)),
    node('pool', 'MaxPool', 'x', {
      ksize: [1, 1, 1, 2],
      strides: [1, 1, 1, 1],
      padding: 'VALID',
      data_format: 'NCHW',
    }),
    node('halves', 'Split', 'axis pool', { num_split: 2 }),
    node('y', 'PartitionedCall', 'halves:1', { f: func('negate') }),
  ];
  const functions = [define('negate', 'v', [node('minus', 'Neg', 'v')], 'minus:y:0')];

  test('hears of each node once, however many ops it stands for', async () => {
    model = await loadWith(functions, nodes);
    const heard = [];
    const onNode = ({ name, op, outputs }) => heard.push([name, op, outputs.map((y) => [...y.dataSync()])]);
    tf.tidy(() => void model.runSync({ x: tf.tensor([[[[1, 2, 3]]]]) }, undefined, { onNode }));
    expect(heard).toEqual([
      ['pool', 'MaxPool', [[2, 3]]],
      ['halves', 'Split', [[2], [3]]],
      ['y/minus', 'Neg', [[-3]]],
      ['y', 'PartitionedCall', [[-3]]],
    ]);
  });

  test('stops the run by throwing, and nothing leaks', async () => {
    model = await loadWith(functions, nodes);
    const input = tf.ones([1, 1, 1, 3]);
    const onNode = () => {
      throw new Error('enough');
    };
    await expect(model.run({ x: input }, undefined, { onNode })).rejects.toThrow(/^enough$/);
    input.dispose();
  });
});

test('a missing input is called by its name in the signature', async () => {
  model = await loadNodes([x, node('y', 'Neg', 'x')], { signature: { inputs: { pixels: { name: 'x:0' } } } });
  await expect(model.run({})).rejects.toThrow("run: the outputs need 'pixels'");
});

test('inspectModel describes a model that cannot run', async () => {
  const nodes = [
    x,
    constant('w', [1, 2, 3]),
    constant('label', 'né'),
    node('a', 'Foo', 'x w'),
    node('b', 'Foo', 'a:1'),
    node('y', 'Cast', 'b', { DstT: 'DT_UINT8' }),
  ];
  const files = { 'model.json': new TextEncoder().encode(JSON.stringify(modelJson(nodes))) };
  expect(await inspectModel(files)).toEqual({
    format: 'TensorFlow.js graph model',
    inputs: [{ name: 'x', dtype: 'float32' }],
    outputs: [{ name: 'y' }],
    weights: { count: 2, elements: 4, bytes: 15 },
    ops: { Foo: 2, Cast: 1 },
    unsupported: [{ op: 'Foo', reason: 'the op Foo is not supported', nodes: ['a', 'b'] }],
  });
});

describe('registerOp', () => {
  afterEach(() => unregisterOp('Mine'));

  test('gives the op its inputs and plain attributes, inside functions too', async () => {
    const run = jest.fn(([v], { factor }) => [v, tf.mul(tf.add(v, 1), factor)]);
    registerOp('Mine', { outputs: ['same', 'scaled'], run });
    const attrs = {
      factor: 2.5,
      sizes: [1, 2],
      mode: 'fast',
      T: 'DT_FLOAT',
      flag: false,
      shape: shapeAttr([-1]),
      _note: 1,
    };
    model = await loadWith(
      [define('f', 'v', [node('m', 'Mine', 'v', attrs)], 'm:scaled:0')],
      [x, node('y', 'f', 'x')],
    );
    expect(await runOn(model, { x: 3 })).toEqual({ y: 10 });
    expect(run.mock.calls[0][1]).toEqual({
      factor: 2.5,
      sizes: [1, 2],
      mode: 'fast',
      T: 'float32',
      flag: false,
      shape: [-1],
    });
    expect(
      tf.tidy(() =>
        tf
          .grad((x) => model.runSync({ x }).y)(tf.scalar(3))
          .arraySync(),
      ),
    ).toBe(2.5);
    expect(() => registerOp('Mine', { run })).toThrow("'Mine' is registered already");
  });

  test.each([
    [([v]) => [v, v], 'there are 2 results for 1 outputs'],
    [async ([v]) => tf.neg(v), 'must return tensors, and cannot be async'],
  ])('refuses wrong results (%#)', async (run, message) => {
    registerOp('Mine', { run });
    model = await loadNodes([x, node('y', 'Mine', 'x')]);
    await expect(runOn(model, { x: 3 })).rejects.toThrow(message);
  });
});

test.each(['a watcher', "a user's op"])('a model that %s disposes ends its run first', async (who) => {
  const quit = () => model.dispose();
  registerOp('Quit', { run: ([x]) => (who === 'a watcher' || quit(), x) });
  model = await loadNodes([x, constant('w', [2, 3]), node('q', 'Quit', 'x'), node('y', 'Mul', 'q w')]);
  unregisterOp('Quit');
  const options = who === 'a watcher' ? { onNode: quit } : {};
  const run = () => tf.tidy(() => model.runSync({ x: tf.tensor([1, 2]) }, ['y'], options).y.arraySync());
  expect(run()).toEqual([2, 6]);
  expect(tf.memory().numBytesCached).toBe(0);
  expect(run).toThrow('the model is disposed');
});
