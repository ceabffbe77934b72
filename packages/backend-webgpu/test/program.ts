// What processes.test.ts runs in a Node of its own. A scene's result is printed as JSON.
import * as tf from '@isotensor/core';
import { configureWebGpu, getWebGpuDevice } from '@isotensor/backend-webgpu';
import { errorOf, sharingScenes } from './sharing';

let worker;
process.on('worker', (started) => (worker = started));
const warnings = [];
console.warn = (text) => warnings.push(text);

const start = () => tf.setBackend('webgpu');
const negated = () => tf.neg(tf.tensor([1, 2]));

/** Leaves Dawn with shaders to compile and a read to answer. */
async function keepBusy() {
  await start();
  tf.pow(tf.sin(negated()), negated()).data().catch(String);
}

const scenes = {
  imported: () => worker === undefined,
  started: async () => [await start(), ...warnings],

  async pendingRead() {
    await start();
    return [...(await negated().data())];
  },

  async unreadWork() {
    await start();
    return tf.pow(tf.sin(negated()), negated()).shape;
  },

  async exitWhileBusy() {
    await keepBusy();
    process.exit(7);
  },

  async throwWhileBusy() {
    await keepBusy();
    throw new Error('The program failed.');
  },

  async endedWorker() {
    await start();
    const x = negated();
    await tf.backend().finish();
    const ended = worker.terminate();
    const pending = await errorOf(() => x.data());
    await ended;
    const later = await errorOf(() => x.dataSync());
    await start();
    return { pending, later, after: [...negated().dataSync()] };
  },

  async outOfMemory() {
    await start();
    const x = negated();
    const error = await errorOf(() => tf.fill([2 ** 28 - 1024], 1));
    return { error, kept: [...x.dataSync()], tensors: tf.memory().numTensors };
  },

  async ownDevice(plays) {
    const { create } = await import('webgpu');
    globalThis.gpu = create([]);
    const device = await (await globalThis.gpu.requestAdapter()).requestDevice();
    configureWebGpu({ device });
    await start();
    const shared = sharingScenes(getWebGpuDevice);
    const results = [];
    for (const [scene, ...args] of plays) results.push(await shared[scene](...args));
    return { results, dataSync: await errorOf(() => negated().dataSync()), hasWorker: worker !== undefined };
  },
};

const [scene, ...args] = JSON.parse(process.argv[2]);
Promise.resolve(scenes[scene](...args)).then((result) => console.log(JSON.stringify(result)));
