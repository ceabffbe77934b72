// What a device without schedules gets for moving and indexing data, which the CPU's own would hide.
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { describeConformance } from '@isotensor/conformance';

let launches;
beforeEach(() => {
  jest.replaceProperty(tf.backend(), 'schedules', {});
  launches = jest.spyOn(tf.backend(), 'run').mock;
});
afterEach(() => jest.restoreAllMocks());

const elementsWritten = () => launches.calls.reduce((total, [, size]) => total + size, 0);

describeConformance('cpu', {
  only: ['transpose', 'concat', 'pad', 'scatterND', 'tensorScatterUpdate', 'argSort', 'topk'].flatMap((op) =>
    ['values', 'edges', 'examples'].map((kind) => `${op}/${kind}`),
  ),
});

test('a concat of 1,000 pieces binds seven at a time, and copies each element a few times', () => {
  const pieces = Array.from({ length: 1000 }, (_, i) => tf.tensor([[i], [-i]]));
  const y = tf.concat(pieces, 1);
  expect(y.arraySync()[0]).toEqual([...pieces.keys()]);
  expect(Math.max(...launches.calls.map(([, , , buffers]) => buffers.length))).toBe(7);
  expect(elementsWritten()).toBeLessThanOrEqual(4 * y.size);
});

test('a top few costs a few passes over the values, however long the row', () => {
  const x = new Float32Array(2 ** 16).map((_, i) => (i * 7919) % 2 ** 16);
  expect(tf.topk(x, 2).values.arraySync()).toEqual([2 ** 16 - 1, 2 ** 16 - 2]);
  expect(elementsWritten()).toBeLessThan(3 * x.length);
});

test('a long run of duplicates loses no more than a pairwise sum would', () => {
  const count = 300_000;
  const [, sum] = tf.scatterND(tf.ones([count], 'int32'), tf.fill([count], 0.1), [2]).dataSync();
  expect(Math.abs(sum / (count * Math.fround(0.1)) - 1)).toBeLessThan(16 * 2 ** -23);
});

describe('where the host cannot see the indices', () => {
  beforeEach(() => jest.spyOn(tf.backend(), 'peek').mockReturnValue(undefined));

  const outside = [-1, 2, -(2 ** 31), 2 ** 31 - 1];
  const columns = [...outside, 1].map((column) => [0, column]);
  const matrix = [
    [1, 2],
    [3, 4],
  ];
  const five = [1, 2, 3, 4, 5];

  test.each([
    ['gather', () => tf.gather([1, 2], [...outside, 1]), [0, 0, 0, 0, 2]],
    ['a batched gather', () => tf.gather(matrix, [[2], [-1]], 1, 1), [0, 0]],
    ['a gather from nothing', () => tf.gather([], [0]), [0]],
    ['gatherND', () => tf.gatherND(matrix, columns), [0, 0, 0, 0, 2]],
    ['scatterND', () => tf.scatterND(columns, five, [2, 2]), [0, 5, 0, 0]],
    ['tensorScatterUpdate', () => tf.tensorScatterUpdate(matrix, columns, five), [1, 5, 3, 4]],
    ['unsortedSegmentSum', () => tf.unsortedSegmentSum(five, [...outside, 1], 2), [0, 5]],
    [
      'denseBincount',
      () =>
        tf.denseBincount(
          [
            [2, 0],
            [-1, 0],
          ],
          [],
          2,
        ),
      [1, 0, 1, 0],
    ],
    ["gather's gradient", () => tf.grad((x) => tf.gather(x, [[2], [0]], 1, 1))(matrix), [0, 0, 1, 0]],
    ["bincount's gradient", () => tf.grad((w) => tf.bincount([-1, 0, 2], w, 2))([1, 1, 1]), [0, 1, 0]],
  ])('%s reads 0 or drops the write', (_, call, expected) => {
    expect([...call().dataSync()]).toEqual(expected);
  });
});
