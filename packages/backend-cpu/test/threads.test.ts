import * as tf from '@isotensor/core';
import { configureCpu } from '@isotensor/backend-cpu';
import { uninitialized, addressOf } from '../src/memory/buffer';
import { template } from '../src/schedules/template';
import { elementAt, store } from '../src/vector/instructions';
import { int, loop } from '@isotensor/kernels';
import { tiersHere } from './tiers';

/** Each item takes a while, and then notes which thread ran it. With `traps`, a worker writes past the memory. */
const signItems = template('sign', ({ traps }, { output }, { begin, end, thread }) => {
  loop({ from: begin, to: end }, (item) => {
    loop(20_000, () => store(elementAt(output, item), thread));
    if (traps) store(thread.min(1).mul(-64).add(int(16)), thread);
  });
});

function threadsThatRan(traps = false) {
  return tf.tidy(() => {
    const output = uninitialized({ shape: [256], dtype: 'int32' });
    signItems({ traps }, { output: addressOf(output) }, output.size, 20_000);
    return new Set(output.dataSync());
  });
}

/** Workers start without the event loop, so a busy caller sees them arrive. */
function untilAllHaveRun(threads) {
  configureCpu({ threads });
  const seen = new Set();
  for (let job = 0; job < 20_000 && seen.size < threads; job++)
    threadsThatRan().forEach((id) => seen.add(id));
  return [...seen].sort();
}

test.each(tiersHere())('on %s every thread takes part, and none beyond the number asked for', (tier) => {
  configureCpu({ tier });
  expect(untilAllHaveRun(3)).toEqual([0, 1, 2]);
  configureCpu({ threads: 1 });
  expect([...threadsThatRan()]).toEqual([0]);
});

test('workers wake again after they have gone to sleep', async () => {
  untilAllHaveRun(2);
  await new Promise((resolve) => setTimeout(resolve, 100));
  expect(untilAllHaveRun(2)).toEqual([0, 1]);
});

test('a kernel that fails on a worker throws in the caller, and the workers go on', () => {
  configureCpu({ tier: 'wasm' });
  untilAllHaveRun(2);
  expect(() => {
    for (let job = 0; job < 20_000; job++) threadsThatRan(true);
  }).toThrow('A kernel failed on a worker thread.');
  expect(untilAllHaveRun(2)).toEqual([0, 1]);
});

test.each(tiersHere())(
  'on %s results have the same bits on any number of threads, while the memory grows',
  (tier) => {
    configureCpu({ tier });
    const compute = () => {
      const x = tf.randomNormal([301, 1403], 0, 1, 'float32', 1);
      const image = tf.reshape(x, [1, 43, 161, 61]);
      const filter = tf.randomNormal([3, 3, 61, 10], 0, 1, 'float32', 2);
      return [
        tf.matMul(x, x, false, true),
        tf.conv2d(image, filter, 1, 'same'),
        tf.depthwiseConv2d(image, filter, 2, 'same'),
        tf.sum(x),
        tf.mean(x, 0),
        tf.softmax(x),
        tf.cumsum(x, 1),
        tf.tanh(x),
      ].map((result) => Buffer.from(result.dataSync().buffer));
    };
    const [one, ...others] = [1, 2, 5].map((threads) => {
      untilAllHaveRun(threads);
      return compute();
    });
    for (const results of others)
      expect(results.map((bytes, i) => bytes.equals(one[i]))).not.toContain(false);
  },
);

test.each([0, -1, 1.5, NaN, 'many'])('%p threads are refused', (threads) => {
  expect(() => configureCpu({ threads })).toThrow(/threads must be a whole number from 1/);
});
