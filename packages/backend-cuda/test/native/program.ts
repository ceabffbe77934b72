// Runs in a process of its own, on whatever libcuda the loader finds, and prints lines of JSON.
import { writeSync } from 'node:fs';
import { isMainThread, Worker } from 'node:worker_threads';
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { configureCuda } from '@isotensor/backend-cuda';
import { param, portable } from '@isotensor/kernels';

const print = (value) => writeSync(1, `${JSON.stringify(value)}\n`);
const counting = (...shape) =>
  tf.tensor(
    Float32Array.from({ length: tf.util.sizeFromShape(shape) }, (_, i) => i),
    shape,
  );

function messageOf(action) {
  try {
    action();
  } catch (error) {
    return error.message;
  }
}

function products() {
  return [false, true].flatMap((transposeA) =>
    [false, true].map((transposeB) => {
      const [a, b] = [
        counting(2, ...(transposeA ? [5, 3] : [3, 5])),
        counting(2, ...(transposeB ? [7, 5] : [5, 7])),
      ];
      return tf.matMul(a, b, transposeA, transposeB).arraySync();
    }),
  );
}

const SCENES = {
  async start() {
    const loadsKoffiEarly = Object.keys(require.cache).some((file) => /[\\/]koffi[\\/]/.test(file));
    await tf.ready();
    const failure = tf.getBackend() === 'cuda' ? undefined : messageOf(tf.findBackendFactory('cuda'));
    print({ loadsKoffiEarly, backend: tf.getBackend(), name: tf.backend().deviceName, failure });
  },

  async copy() {
    const restart = tf.findBackendFactory('cuda');
    // The second backend gets pinned memory at the addresses of the first.
    for (let turn = 0; turn < 2; turn++) {
      const x = counting(3_000_001);
      print([x.dataSync(), await x.data()].map((values) => values.every((value, i) => value === i)));
      x.dispose();
      tf.removeBackend('cuda');
      tf.registerBackend('cuda', restart, 4);
    }
  },

  launch() {
    const params = { x: param.intTensor, n: param.int, scale: param.float };
    const body = ({ x, n, scale }, { at }) =>
      x
        .at(...at)
        .add(n)
        .to('float32')
        .mul(scale);
    const args = { x: tf.tensor(new Int32Array(100_001).fill(424242)), n: -123456789, scale: 0.375 };
    const run = (name) => portable(name, params, body)({ shape: [100_001], dtype: 'float32' }, args);
    run('printed');
    print([messageOf(() => run('refused')), messageOf(() => tf.ones([1.5 * 2 ** 30]))]);
  },

  async multiply() {
    for (const backend of ['cpu', 'cuda']) {
      await tf.setBackend(backend);
      print(products());
    }
    for (const tf32 of [true, false]) {
      configureCuda({ tf32 });
      print(tf.matMul([[1 + 2 ** -12]], [[1]]).arraySync());
    }
  },

  async workers() {
    if (isMainThread) {
      const run = () =>
        new Promise((resolve) => new Worker(__filename, { argv: ['workers'] }).on('exit', resolve));
      await run();
      const before = counting(2000);
      await Promise.all([run(), run()]);
      print(before.dataSync()[1999]);
      tf.removeBackend('cuda');
    } else print([(await tf.matMul(counting(1, 2), counting(2, 1)).data())[0], tf.getBackend()]);
  },
};

SCENES[process.argv[2]]();
