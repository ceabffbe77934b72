import { Worker } from 'node:worker_threads';
import { nodeHost } from '../src/threads/node-host';
import { Pool, WorkerDied } from '../src/threads/pool';

/** A pool whose workers do this in place of a chunk, once they have counted it as begun. */
function poolThat(deed, threads = 2) {
  const linker = `() => () => {
    const marks = new Int32Array(setup.memory.buffer, 0, 2);
    Atomics.add(marks, 0, 1);
    const sleep = (ms) => Atomics.wait(marks, 1, 0, ms);
    ${deed};
    Atomics.add(marks, 1, 1);
  }`;
  let marks;
  const spawn = (source, setup, onEnd) => {
    marks = new Int32Array(setup.memory.buffer, 0, 2).fill(0);
    return nodeHost.spawn(source, setup, onEnd);
  };
  const unref = jest.spyOn(Worker.prototype, 'unref');
  const pool = new Pool({ cores: threads, spawn }, threads, linker);
  const workers = [...unref.mock.contexts];
  unref.mockRestore();

  /** Runs a chunk on each thread. The caller's own lasts until the others have begun, and ends with `meanwhile`. */
  const run = (meanwhile = () => {}) => {
    const entry = () => {
      while (Atomics.load(marks, 0) < threads - 1) Atomics.wait(marks, 1, Atomics.load(marks, 1), 5);
      meanwhile();
    };
    pool.run(1, { entry, bytes: new Uint8Array(8) }, threads, 1);
  };
  return { pool, workers, run, finished: () => Atomics.load(marks, 1) };
}

test('a worker that is terminated in its chunk does not hang the caller', () => {
  const { pool, workers, run } = poolThat('for (;;);');
  expect(() => run(() => workers[0].terminate())).toThrow(WorkerDied);
  expect(pool.isWhole).toBe(false);
});

test('the caller hears of a death only when no other worker can still be writing', () => {
  const { run, finished } = poolThat('setup.thread === 1 ? process.exit(1) : sleep(400)', 3);
  expect(run).toThrow(WorkerDied);
  expect(finished()).toBe(1);
});

test('a slow worker is waited for, and stays', () => {
  const { pool, run, finished } = poolThat('sleep(400)');
  run();
  expect([finished(), pool.isWhole]).toEqual([1, true]);
  pool.stop();
});

test('a worker that dies between jobs is noticed', async () => {
  const { pool, workers, run } = poolThat('');
  run();
  await workers[0].terminate();
  expect(pool.isWhole).toBe(false);
});

test('a worker that cannot begin is not replaced again and again', async () => {
  let ended;
  const spawn = (source, setup, onEnd) =>
    nodeHost.spawn(source, setup, (hasFailed) => ended(onEnd(hasFailed)));
  const warn = jest.spyOn(console, 'warn').mockImplementation();
  const alive = setInterval(() => {}, 100);
  const pool = new Pool({ cores: 2, spawn }, 2, 'noLinker');
  await new Promise((resolve) => (ended = resolve));
  clearInterval(alive);
  expect(pool.isWhole).toBe(true);
  expect(warn.mock.calls).toEqual([['A worker of the CPU backend stopped: noLinker is not defined']]);
});

test('where workers are forbidden, the caller says so once and does all the work', () => {
  const spawn = () => {
    throw new Error('not allowed');
  };
  const warn = jest.spyOn(console, 'warn').mockImplementation().mockClear();
  const pool = new Pool({ cores: 4, spawn }, 4, '');
  const entry = jest.fn();
  pool.run(1, { entry, bytes: new Uint8Array() }, 5, 3);
  expect(entry.mock.calls).toEqual([
    [0, 3, 0],
    [3, 5, 0],
  ]);
  expect(pool.isWhole).toBe(true);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('could not start: not allowed')]]);
});

test('stopping waits for a worker that is loading its linker', () => {
  const marks = new Int32Array(new SharedArrayBuffer(8));
  const spawn = (source, setup, onEnd) => nodeHost.spawn(source, { ...setup, marks }, onEnd);
  const linker = '(setup.marks[0] = 1, Atomics.wait(setup.marks, 1, 0, 300), setup.marks[1] = 1)';
  const pool = new Pool({ cores: 2, spawn }, 2, linker);
  while (Atomics.wait(marks, 0, 0, 5) === 'timed-out');
  pool.stop();
  expect(marks[1]).toBe(1);
});
