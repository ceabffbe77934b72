import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { expectThrowsCleanly } from './support';

const ints = (values) => tf.tensor(values, undefined, 'int32');

test('adds elements at their coordinates, among zeros', () => {
  const y = tf.scatterND(
    ints([
      [0, 2],
      [1, 0],
    ]),
    tf.tensor([5, 6]),
    [2, 3],
  );
  expect(y.arraySync()).toEqual([
    [0, 0, 5],
    [6, 0, 0],
  ]);
});

test('adds whole slices at short coordinates', () => {
  const y = tf.scatterND(
    ints([[2], [0]]),
    tf.tensor([
      [1, 2],
      [3, 4],
    ]),
    [3, 2],
  );
  expect(y.arraySync()).toEqual([
    [3, 4],
    [0, 0],
    [1, 2],
  ]);
});

test.each([
  ['float32', () => tf.tensor([1.5]), [0, 1.5]],
  ['int32', () => ints([2 ** 31 - 1]), [0, 2 ** 31 - 1]],
  ['bool', () => tf.tensor([true]), [0, 1]],
  ['complex64', () => tf.complex([1], [2]), [0, 0, 1, 2]],
])('gives the dtype of its updates: %s', (dtype, updates, values) => {
  const y = tf.scatterND(ints([1]), updates(), [2]);
  expect([y.dtype, y.shape, [...y.dataSync()]]).toEqual([dtype, [2], values]);
});

test('sums duplicates', () => {
  expect(tf.scatterND(ints([[1], [0], [1]]), tf.tensor([1, 2, 4]), [2]).arraySync()).toEqual([2, 5]);
});

test('takes indices of rank 1 as positions on the first axis', () => {
  const y = tf.scatterND(
    ints([1, 0]),
    tf.tensor([
      [1, 2],
      [3, 4],
    ]),
    [2, 2],
  );
  expect(y.arraySync()).toEqual([
    [3, 4],
    [1, 2],
  ]);
});

test('takes plain arrays, as int32 indices and float32 updates', () => {
  const y = tf.scatterND([2, 0], [7, 8], [3]);
  expect([y.dtype, y.arraySync()]).toEqual(['float32', [8, 0, 7]]);
});

test.each([
  ['float indices', () => [tf.tensor([0]), [1], [2]], 'indices must be int32, but is float32'],
  ['scalar indices', () => [ints(0), [1], [2]], 'neither indices nor updates may be a scalar'],
  ['a scalar update', () => [[0], 1, [2]], 'neither indices nor updates may be a scalar'],
  ['too few updates', () => [[0, 1], [1], [2]], 'need updates [2], but found [1]'],
  ['slices of another shape', () => [[0], [[1, 2, 3]], [2, 2]], 'need updates [1,2], but found [1,3]'],
  [
    'a column out of range',
    () => [[[0, 2]], [1], [2, 2]],
    'indices must be in [0, 2) for axis 1, but found 2',
  ],
])('refuses %s', (_, makeArgs, message) => {
  const args = makeArgs();
  expectThrowsCleanly(() => tf.scatterND(...args), message);
});

test('takes so many updates and so large an output that their product could never be worked through', () => {
  const [count, size] = [200_000, 2_000_000];
  const indices = new Int32Array(count).map((_, i) => (i * 7919) % size);
  const expected = new Float32Array(size);
  for (const index of indices) expected[index]++;
  const values = tf.tidy(() => tf.scatterND(indices, tf.ones([count]), [size]).dataSync());
  expect(values.findIndex((value, i) => value !== expected[i])).toBe(-1);
});
