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

  test('short runs share a submit, and none is split over two', () => {
    const x = numbers([3]);
    const subject = replayed((y) => Array.from({ length: 10 }).reduce((sum) => sum.add(2), y));
    subject.agrees(() => [x]);
    const spy = jest.spyOn(tf.backend().connection, 'run');
    const results = Array.from({ length: 13 }, () => subject.run(x)[0]);
    expect(results[12].arraySync()).toEqual(x.arraySync().map((value) => value + 20));
    // A dispatch of an add is six words.
    const dispatches = spy.mock.calls.map(([words]) => words.length / 6);
    spy.mockRestore();
    expect(dispatches).toEqual([60, 60, 10]);
  });
});
