import * as tf from '@isotensor/core';
import { constant, evaluate, int, node, placeholder } from '../graph-builder';

afterEach(() => expect(tf.memory().numTensors).toBe(0));

const BEYOND = 'an integer lies beyond int32';
const T = 'DT_INT64';
const long = (name, value) =>
  node(name, 'Const', '', { value: { tensor: { dtype: T, tensorShape: {}, int64Val: [value] } } });
const huge = long('huge', '9223372036854775807');
const x = placeholder('x', 'int32');

test('a constant beyond int32 may be the end of a slice', async () => {
  const nodes = [
    x,
    huge,
    constant('one', int([1])),
    node('end', 'Pack', 'huge'),
    node('y', 'StridedSlice', 'x one end one'),
  ];
  expect(await evaluate(nodes, { x: int([4, 5, 6]) })).toEqual({ y: [5, 6] });
  await expect(evaluate(nodes, {}, ['end'])).rejects.toThrow(BEYOND);
});

test.each([
  [node('y', 'FloorMod', 'x huge')],
  [node('y', 'Identity', 'huge')],
  [node('y', 'Range', 'x huge x')],
  [node('y', 'Cast', 'huge', { DstT: 'DT_FLOAT' })],
])('and is refused anywhere else (%#)', async (y) => {
  await expect(evaluate([x, huge, y], { x: int(1) }, ['y'])).rejects.toThrow(BEYOND);
});

test('the largest int32 is not taken for one', async () => {
  const nodes = [x, long('most', '2147483647'), node('y', 'Sub', 'most x', { T })];
  expect(await evaluate(nodes, { x: int(1) })).toEqual({ y: 2 ** 31 - 2 });
  await expect(evaluate(nodes, { x: int(-1) })).rejects.toThrow(BEYOND);
});

test.each([
  ['AddV2', 'x x'],
  ['AddN', 'x x'],
  ['Mul', 'x x'],
  ['Pow', 'x x'],
  ['Square', 'x'],
  ['Sum', 'x axis'],
  ['Mean', 'x axis'],
  ['Prod', 'x axis'],
  ['Cumsum', 'x axis'],
  ['MatMul', 'x x'],
  ['SegmentSum', 'x ids'],
])('%s wraps in int32, and fails in int64', async (op, input) => {
  const graph = (T) => [
    x,
    constant('axis', int(0)),
    constant('ids', int([0, 0])),
    node('y', op, input, { T }),
  ];
  const filled = (value) => ({
    x: int([
      [value, value],
      [value, value],
    ]),
  });
  expect(await evaluate(graph(T), filled(3), ['y'])).toEqual(
    await evaluate(graph('DT_INT32'), filled(3), ['y']),
  );
  await expect(evaluate(graph('DT_INT32'), filled(2 ** 30), ['y'])).resolves.toBeDefined();
  await expect(evaluate(graph(T), filled(2 ** 30), ['y'])).rejects.toThrow(BEYOND);
});

test.each([
  [2 ** 31, { SrcT: 'DT_FLOAT', DstT: T }],
  [int(-1), { SrcT: 'DT_INT32', DstT: 'DT_UINT32' }],
])('a cast of %j that int32 cannot hold fails', async (value, attrs) => {
  await expect(evaluate([constant('x', value), node('y', 'Cast', 'x', attrs)], {})).rejects.toThrow(BEYOND);
});
