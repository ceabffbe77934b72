import * as tf from '@isotensor/core';
import '@isotensor/backend-webgl';
import { canRun } from '../../../tools/test/software-gpus';
import { numbers, replayed, testReplays } from '../../kernels/test/replay/replays';

(canRun('webgl') ? describe : describe.skip)('replays', () => {
  beforeAll(async () => expect(await tf.setBackend('webgl')).toBe(true));
  afterAll(() => tf.removeBackend('webgl'));
  testReplays();

  test('a temporary that is repacked does not stand for the next one in its place', () => {
    const body = (x) => [1, 2, 3].reduce((y, i) => x.matMul(y.add(i)).mod(5), x);
    expect(replayed(body).agrees((seed) => [numbers([5, 5], seed)]).calls).toBe(2);
  });

  test('a steady run makes no texture, and repacks no weight', () => {
    const [x, weights] = [numbers([4, 8]), numbers([8, 5])];
    const subject = replayed((y) => y.add(1).matMul(weights)).agrees(() => [x]);
    const before = tf.memory();
    const spy = jest.spyOn(tf.backend().gpu.textures, 'create');
    tf.dispose(subject.run(x));
    const made = spy.mock.calls.length;
    spy.mockRestore();
    expect([made, tf.memory().numDispatches - before.numDispatches, subject.calls]).toEqual([0, 3, 2]);
  });
});
