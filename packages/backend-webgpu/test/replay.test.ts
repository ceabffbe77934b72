import * as tf from '@isotensor/core';
import '@isotensor/backend-webgpu';
import { canRun } from '../../../tools/test/software-gpus';
import { numbers, replayed, testReplays } from '../../kernels/test/replay/replays';

(canRun('webgpu') ? describe : describe.skip)('replays', () => {
  beforeAll(async () => expect(await tf.setBackend('webgpu')).toBe(true));
  afterAll(() => tf.removeBackend('webgpu'));
  testReplays();

  test('a steady run of any length is one command, on the same buffers', () => {
    const x = numbers([3]);
    const subject = replayed((y) => Array.from({ length: 300 }).reduce((sum) => sum.add(2), y));
    subject.agrees(() => [x]);
    const { connection } = tf.backend();
    const spies = ['replay', 'run', 'create', 'write', 'keep'].map((name) => jest.spyOn(connection, name));
    for (let i = 0; i < 3; i++) tf.dispose(subject.run(x));
    const calls = spies.map(({ mock }) => mock.calls);
    jest.restoreAllMocks();
    expect(calls).toEqual([Array(3).fill(calls[0][0]), [], [], [], []]);
  });
});
