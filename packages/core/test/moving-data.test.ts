import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { counts, growth } from './support';

test.each([
  ['a transpose of axes of size 1', (x) => tf.transpose(x, [1, 0, 2])],
  ['a whole slice', (x) => tf.slice(x, 0, -1)],
  ['a whole strided slice', (x) => tf.stridedSlice(x, [0], [2], [1])],
  ['a reversed axis of size 1', (x) => tf.reverse(x, 1)],
  ['one tile', (x) => tf.tile(x, [1, 1, 1])],
  ['a broadcast that only adds axes', (x) => tf.broadcastTo(x, [1, 2, 1, 3])],
  [
    'no padding',
    (x) =>
      tf.pad(x, [
        [0, 0],
        [0, 0],
        [0, 0],
      ]),
  ],
  ['a concat of one', (x) => tf.concat([x])],
  ['a stack of one', (x) => tf.stack([x], 2)],
  ['one split', (x) => tf.split(x, 1)],
  ['an unstacked axis of size 1', (x) => tf.unstack(x, 1)],
])('%s shares the buffer', (_, move) => {
  const x = tf.ones([2, 1, 3]);
  expect(growth(() => move(x))).toEqual([1, 0, 0]);
});

test('strings that are not UTF-8 stay apart', async () => {
  const x = tf.tensor([Uint8Array.of(0xfe), Uint8Array.of(0xff)], [2], 'string');
  expect(tf.unique(x).values.shape).toEqual([2]);
  expect((await tf.setdiff1dAsync(x, tf.slice(x, 1)))[1].arraySync()).toEqual([0]);
});

test('an op that waits for values outlives its arguments, and leaves only its result', async () => {
  const [before] = counts();
  let pending;
  tf.tidy(() => {
    pending = tf.booleanMaskAsync(tf.tensor([1, 2, 3]), tf.tensor([true, false, true]));
  });
  expect((await pending).arraySync()).toEqual([1, 3]);
  expect(counts()[0]).toBe(before + 1);
});

test.each([
  ['whereAsync', () => tf.whereAsync(['yes'])],
  ['booleanMaskAsync', () => tf.booleanMaskAsync([1, 2], [true])],
  ['setdiff1dAsync', () => tf.setdiff1dAsync([[1]], [1])],
  ['inTopKAsync', () => tf.inTopKAsync([[1]], [0], 2)],
])('%s rejects bad arguments under its own name, and leaks nothing', async (name, call) => {
  const before = counts();
  await expect(call()).rejects.toThrow(`${name}: `);
  expect(counts()).toEqual(before);
});
