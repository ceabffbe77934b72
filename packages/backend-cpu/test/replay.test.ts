import * as tf from '@isotensor/core';
import { configureCpu } from '@isotensor/backend-cpu';
import { numbers, replayed, testReplays } from '../../kernels/test/replay/replays';
import { heap } from '../src/memory/heap';
import { tiersHere } from './tiers';

testReplays();

test.each([
  ['indices', (x) => tf.gather(x, x.add(x)), 'indices must be in [0, 3), but found 4'],
  ['divisors', (x) => tf.floorDiv(x, x.add(tf.scalar(-2, 'int32'))), 'element 2 of b is 0'],
])('%s that the run computes are checked', (_, body, message) => {
  const ints = (...values) => tf.tensor(values, [3], 'int32');
  const subject = replayed(body).agrees((seed) => [ints(0, 1, seed % 2)]);
  const [bad, buffers] = [ints(0, 1, 2), tf.backend().numDataIds()];
  expect(subject.calls).toBe(2);
  expect(() => subject.run(bad)).toThrow(message);
  expect(tf.backend().numDataIds()).toBe(buffers);
});

test('a steady run takes its result and one place from the heap, and gives the place back', () => {
  const [x, weights] = [numbers([8, 8]), numbers([8, 8])];
  const subject = replayed((y) => y.matMul(weights).matMul(weights).neg().abs().neg()).agrees(() => [x]);
  const [taken, given] = [jest.spyOn(heap(), 'allocate'), jest.spyOn(heap(), 'release')];
  subject.run(x);
  const counts = [taken.mock.calls.length, given.mock.calls.length];
  jest.restoreAllMocks();
  expect(counts).toEqual([2, 1]);
});

test.each([false, true])(
  'a weight that is read only packed is held only packed (transposed: %s)',
  (turned) => {
    const weights = numbers(turned ? [37, 9] : [9, 37]);
    const values = weights.arraySync();
    const subject = replayed((x) => tf.matMul(x, weights, false, turned));
    const inputsOf = (seed) => [numbers([2, 9], seed)];
    subject.agrees(inputsOf);
    expect(weights.dataId.isShed).toBe(true);
    for (const cache of heap().caches) cache.clear();
    expect(weights.arraySync()).toEqual(values);
    for (const cache of heap().caches) cache.clear();
    expect([subject.agrees(inputsOf).calls, weights.dataId.isShed]).toEqual([2, false]);
  },
);

test('a change of tier makes a new recording', () => {
  const { tier: before } = configureCpu();
  const weights = numbers([9, 37]);
  const expected = numbers([2, 9])
    .matMul(numbers([9, 37]))
    .arraySync();
  const subject = replayed((x) => x.matMul(weights));
  for (const tier of tiersHere()) {
    configureCpu({ tier });
    const { calls } = subject;
    for (let i = 0; i < 6; i++) expect(subject.run(numbers([2, 9]))[0].arraySync()).toEqual(expected);
    expect(subject.calls).toBeGreaterThan(calls);
  }
  configureCpu({ tier: before });
});
