import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import {
  bareBackend,
  counts,
  expectValues,
  removeAfterEach,
  silenceWarnings,
  storingBackend,
} from './support';

removeAfterEach('one', 'two');

const ABOVE_CPU = 1000;
const later = (value) => new Promise((resolve) => setTimeout(resolve, 1, value));
const failing = () => {
  throw new Error('no device');
};

/** Leaves no backend active, as at the start of a program. */
function forgetChoice() {
  tf.registerBackend('passing', bareBackend);
  tf.setBackend('passing');
  tf.removeBackend('passing');
}

describe('choosing', () => {
  test('a synchronous backend is active before setBackend is awaited', async () => {
    const factory = jest.fn(bareBackend);
    tf.registerBackend('one', factory);
    expect(factory).not.toHaveBeenCalled();
    const switched = tf.setBackend('one');
    expect(tf.getBackend()).toBe('one');
    expect(tf.backend()).toBe(factory.mock.results[0].value);
    expect(await switched).toBe(true);
  });

  test('an asynchronous one is active once it is awaited, or once ready is', async () => {
    tf.registerBackend('one', () => later(bareBackend()));
    tf.setBackend('one');
    expect(tf.getBackend()).toBe('cpu');
    await tf.ready();
    expect(tf.getBackend()).toBe('one');
  });

  test('a slow start does not undo a later choice', async () => {
    tf.registerBackend('one', () => later(bareBackend()));
    await Promise.all([tf.setBackend('one'), tf.setBackend('cpu')]);
    expect(tf.getBackend()).toBe('cpu');
  });

  test.each([failing, async () => failing()])('one that does not start says why (%#)', async (factory) => {
    const warn = silenceWarnings();
    tf.registerBackend('one', factory);
    expect(await tf.setBackend('one')).toBe(false);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('no device'));
    expect(tf.getBackend()).toBe('cpu');
  });

  test('an unknown name lists the known ones', async () => {
    await expect(tf.setBackend('tpu')).rejects.toThrow(/'tpu'.*cpu/);
    expect(() => tf.removeBackend('tpu')).toThrow(/'tpu'/);
  });

  test('a name is registered once', () => {
    silenceWarnings();
    expect(tf.registerBackend('one', bareBackend)).toBe(true);
    expect(tf.registerBackend('one', failing)).toBe(false);
    expect(tf.findBackendFactory('one')).toBe(bareBackend);
  });

  test('ready takes the best one that starts, also after an op has had to take another', async () => {
    tf.registerBackend('one', async () => failing(), ABOVE_CPU + 1);
    tf.registerBackend('two', () => later(bareBackend()), ABOVE_CPU);
    forgetChoice();
    expectValues(tf.add(1, 2), [3]);
    expect(tf.getBackend()).toBe('cpu');
    await tf.ready();
    expect(tf.getBackend()).toBe('two');
  });

  test('ready leaves a choice alone', async () => {
    tf.registerBackend('one', bareBackend, ABOVE_CPU);
    await tf.ready();
    expect(tf.getBackend()).toBe('cpu');
  });
});

describe('setting up and removing', () => {
  const register = (more) =>
    tf.registerKernel({ kernelName: 'Mine', backendName: 'one', kernelFunc: () => [], ...more });

  test('setupFunc runs once, when the backend is first set', () => {
    const [backend, setupFunc] = [bareBackend(), jest.fn()];
    register({ setupFunc });
    tf.registerBackend('one', () => backend);
    tf.findBackend('one');
    expect(setupFunc).not.toHaveBeenCalled();
    for (const name of ['one', 'cpu', 'one']) tf.setBackend(name);
    expect(setupFunc.mock.calls).toEqual([[backend]]);
  });

  test('setupFunc runs at once on a live backend, and again on one that takes its place', () => {
    const setupFunc = jest.fn();
    tf.registerBackend('one', bareBackend);
    tf.setBackend('one');
    register({ setupFunc });
    expect(setupFunc).toHaveBeenCalledTimes(1);
    tf.removeBackend('one');
    tf.registerBackend('one', bareBackend);
    tf.setBackend('one');
    expect(setupFunc).toHaveBeenCalledTimes(2);
  });

  test('removal runs disposeFunc and dispose, and falls back to the best that is left', () => {
    const [backend, disposeFunc] = [bareBackend(), jest.fn()];
    tf.registerBackend('one', () => backend);
    tf.registerBackend('two', bareBackend, ABOVE_CPU);
    register({ disposeFunc });
    tf.setBackend('one');
    expect(disposeFunc).not.toHaveBeenCalled();
    tf.removeBackend('one');
    expect(disposeFunc.mock.calls).toEqual([[backend]]);
    expect(backend.dispose).toHaveBeenCalledTimes(1);
    expect(tf.getBackend()).toBe('two');
  });

  test('a backend whose disposeFunc throws is still shut down', () => {
    const backend = bareBackend();
    tf.registerBackend('one', () => backend);
    register({ disposeFunc: failing });
    tf.setBackend('one');
    expect(() => tf.removeBackend('one')).toThrow('no device');
    expect(backend.dispose).toHaveBeenCalledTimes(1);
    expect(tf.getBackend()).toBe('cpu');
  });

  test('a backend that is removed while it starts is shut down', async () => {
    silenceWarnings();
    const backend = bareBackend();
    tf.registerBackend('one', () => later(backend));
    const switched = tf.setBackend('one');
    tf.removeBackend('one');
    expect(await switched).toBe(false);
    expect(backend.dispose).toHaveBeenCalledTimes(1);
  });
});

describe('tensors between backends', () => {
  let other;
  beforeEach(() => {
    other = storingBackend();
    tf.registerBackend('one', () => other);
    tf.setBackend('one');
  });

  test('a tensor and its views move on first use, and the counts stay', () => {
    const x = tf.tensor([1, 2, 3, 4]);
    const view = x.reshape([2, 2]);
    tf.setBackend('cpu');
    const before = counts();
    expectValues(x, [1, 2, 3, 4]);
    expect(other.numDataIds()).toBe(1);
    tf.tidy(() => expectValues(view.add(1), [2, 3, 4, 5]));
    expect(other.numDataIds()).toBe(0);
    expect(x.dataId).toBe(view.dataId);
    expect(counts()).toEqual(before);

    tf.setBackend('one');
    tf.dispose([x.clone(), view]);
    expect(other.numDataIds()).toBe(1);
    x.dispose();
    expect(other.numDataIds()).toBe(0);
  });

  test('every dtype moves, and so does a variable', () => {
    const tensors = [tf.tensor([7], [1], 'int32'), tf.tensor([true]), tf.complex([1], [2]), tf.tensor(['a'])];
    tensors.push(tf.tidy(() => tf.tensor([3]).variable()));
    tf.setBackend('cpu');
    const doubled = tensors.map((x) => [...tf.concat([x, x]).dataSync()]);
    expect(doubled).toEqual([
      [7, 7],
      [1, 1],
      [1, 2, 1, 2],
      ['a', 'a'],
      [3, 3],
    ]);
    expect(other.numDataIds()).toBe(0);
  });

  test('tensors outlive their backend', () => {
    const [x, z] = [tf.tensor([1, 2]), tf.complex([1], [2])];
    tf.removeBackend('one');
    expect(other.numDataIds()).toBe(0);
    expectValues(x, [1, 2]);
    expectValues(z.add(z), [2, 4]);
  });

  test('what a lost device held throws on use, and can be disposed', () => {
    const before = counts();
    const x = tf.tensor([1, 2]);
    other.readSync = failing;
    tf.removeBackend('one');
    expect(() => x.add(1)).toThrow(/lost with the device or the backend/);
    x.dispose();
    expect(counts()).toEqual(before);
  });

  test('a move that fails leaves the tensor where it was', () => {
    tf.setBackend('cpu');
    const x = tf.tensor([1, 2]);
    tf.setBackend('one');
    other.write = failing;
    expect(() => x.clone()).toThrow('no device');
    expectValues(x, [1, 2]);
  });
});

test('a backend that is removed still delivers the reads under way, and is then disposed', async () => {
  const backend = storingBackend();
  backend.read = async (id) => {
    const values = await later(backend.readSync(id));
    if (backend.dispose.mock.calls.length > 0) failing();
    return values;
  };
  tf.registerBackend('one', () => backend);
  await tf.setBackend('one');
  const x = tf.tensor([1, 2]);
  const reading = x.data();
  x.dispose();
  tf.removeBackend('one');
  expect([...(await reading)]).toEqual([1, 2]);
  await later();
  expect(backend.dispose).toHaveBeenCalledTimes(1);
});
