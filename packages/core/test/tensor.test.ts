import { inspect } from 'node:util';
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { expectThrowsCleanly, expectValues, growth } from './support';

describe('values', () => {
  test('are copied on the way in and on the way out', () => {
    const [values, shape] = [Float32Array.of(1, 2), [2]];
    const x = tf.tensor(values, shape);
    values[0] = shape[0] = x.dataSync()[1] = 9;
    expect([x.shape, x.arraySync()]).toEqual([[2], [1, 2]]);
  });

  test('null is NaN among floats, as after JSON, and is refused elsewhere', () => {
    expectValues(tf.tensor(JSON.parse(JSON.stringify([1, NaN]))), [1, NaN]);
    expect(() => tf.tensor([1, null], [2], 'int32')).toThrow(/found null/);
    expect(() => tf.tensor([1, undefined])).toThrow(/found undefined/);
  });

  test('strings keep their bytes', async () => {
    const x = tf.tensor(['\uFEFFé', '']);
    expect(x.arraySync()).toEqual(['\uFEFFé', '']);
    expect(tf.util.decodeString((await x.bytes())[0])).toBe('\uFEFFé');
  });
});

describe('toString', () => {
  test.each([
    [
      () =>
        tf.tensor([
          [1.5, 20],
          [-300, NaN],
        ]),
      '[[1.5 , 20 ],\n     [-300, NaN]]',
    ],
    [() => tf.tensor([1e-12, 0.1, -Infinity, 0]), '[1e-12, 0.1, -Infinity, 0]'],
    [() => tf.complex([1, 2], [3, -4]), '[1 + 3j, 2 - 4j]'],
    [() => tf.tensor([true, false]), '[true, false]'],
    [() => tf.tensor(['a']), "['a']"],
    [() => tf.range(0, 21), '[0, 1, 2, ..., 18, 19, 20]'],
    [() => tf.zeros([0]), '[]'],
  ])('%s', (make, expected) => expect(String(make())).toBe(`Tensor\n    ${expected}`));

  test('logs and JSON show a summary', () => {
    const x = tf.ones([2, 3]);
    expect(inspect({ x })).toBe('{ x: Tensor float32 [2,3] }');
    expect(JSON.stringify(x)).toBe('{"shape":[2,3],"dtype":"float32","isDisposed":false}');
  });

  test('print logs it, with the dtype and the shape if asked', () => {
    const log = jest.spyOn(console, 'log').mockImplementation(() => {});
    tf.scalar(2, 'int32').print(true);
    expect(log.mock.calls).toEqual([['Tensor\n  dtype: int32\n  rank: 0\n  shape: []\n  values:\n    2']]);
    log.mockRestore();
  });
});

describe('a buffer', () => {
  test('is a copy that can be changed by location', async () => {
    const x = tf.tensor([
      [1, 2, 3],
      [4, 5, 6],
    ]);
    const buffer = await x.buffer();
    buffer.set(buffer.get(1, 2) * 10, 0, 1);
    const y = buffer.toTensor();
    buffer.set(0, 0, 0);
    expectValues(y, [1, 60, 3, 4, 5, 6]);
    expect(x.bufferSync().get(0, 1)).toBe(2);
    expect([buffer.indexToLoc(5), buffer.locToIndex([1, 0])]).toEqual([[1, 2], 3]);
  });

  test('holds scalars and strings', () => {
    expect(tf.scalar(3).bufferSync().get()).toBe(3);
    const words = tf.buffer([2], 'string');
    words.set('b', 1);
    expect(words.toTensor().arraySync()).toEqual(['', 'b']);
  });

  test('refuses a location outside it, values that do not fit, and complex64', () => {
    for (const location of [[0, 2], [-1, 0], [0.5, 0], [1], [0, 0, 0]]) {
      expect(() => tf.buffer([2, 2]).set(1, ...location)).toThrow(/no element at/);
    }
    expect(() => tf.buffer([2], 'float32', new Float32Array(3))).toThrow(/needs 2 values/);
    expect(() => tf.buffer([2], 'complex64')).toThrow(/complex64/);
  });
});

describe('chained methods', () => {
  test('put the tensor where their op wants it', () => {
    const [a, b] = [tf.tensor([1, 2]), tf.tensor([3, 4])];
    expectValues(a.where([true, false], b), [1, 4]);
    expectValues(a.concat(b).concat([[5], [6]]), [1, 2, 3, 4, 5, 6]);
    expect(a.stack(b, 1).arraySync()).toEqual([
      [1, 3],
      [2, 4],
    ]);
    expect(a.as3D(1, 2, 1).resizeNearestNeighbor([1, 4]).flatten().arraySync()).toEqual([1, 1, 2, 2]);
    expect(growth(() => a.toInt())).toEqual([1, 1, 8]);
    expectThrowsCleanly(() => a.asScalar(), /do not fit shape \[\]/);
  });
});

test('expectArraysClose tells NaN, infinities, lengths and nesting apart', () => {
  const { expectArraysClose } = tf.test_util;
  expectArraysClose(Float32Array.of(0.1, NaN, Infinity, 1), [0.1, NaN, Infinity, true]);
  for (const pair of [
    [[1], [1.01]],
    [[NaN], [0]],
    [[NaN], [Infinity]],
    [[1], [1, 1]],
    [[[1, 2]], [1, 2]],
    [['1'], [1]],
  ]) {
    expect(() => expectArraysClose(...pair)).toThrow(/^Expected/);
  }
});

test('nextFrame lets the event loop turn', async () => {
  const turned = jest.fn();
  setImmediate(turned);
  await tf.nextFrame();
  expect(turned).toHaveBeenCalled();
});
