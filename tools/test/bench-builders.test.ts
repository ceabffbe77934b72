import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-backend-cpu';
import * as ours from '@isotensor/core';
import '@isotensor/backend-cpu';
import { compile } from '@isotensor/graph';
import * as ort from 'onnxruntime-node';
import { eagerJob } from '../src/bench/engines/eager';
import { onnxJob } from '../src/bench/engines/onnx';
import { registerTfjsGradients } from '../src/bench/engines/tfjs-gradients';
import { trainingJob } from '../src/bench/engines/training';
import { difference } from '../src/bench/host-tensor';
import { demandOf } from '../src/bench/workloads/demand';
import * as models from '../src/bench/workloads/models';
import * as ops from '../src/bench/workloads/ops';
import { smallConvNet } from '../src/bench/workloads/training';

// The addon sees the environment and the typed arrays outside Jest's sandbox, not their copies inside it.
jest.mock('onnxruntime-node', () => {
  const outside = jest.requireActual('node:vm').runInThisContext('globalThis');
  outside.process.env.ORT_DISABLE_TELEMETRY = '1';
  globalThis.Float32Array = outside.Float32Array;
  return jest.requireActual('onnxruntime-node');
});

const workloads = {
  matMul: ops.matMul(5, 7, 3),
  convolution: ops.convolution(1, 8, 3, 5, { stride: 2, activation: 'relu' }),
  depthwise: ops.convolution(1, 7, 4, 'depthwise', { activation: 'relu6', gain: 3 }),
  elementwiseChain: ops.elementwiseChain(3, 5),
  softmax: ops.softmax([3, 5]),
  transpose: ops.transpose([2, 3, 4, 5], [0, 3, 1, 2]),
  sum: ops.sum([3, 4, 5], 1),
  scatterRows: ops.scatterRows(4, 9, 3),
  add: ops.add(4),
  mobileNetV2: models.mobileNetV2({ resolution: 40, width: 0.25, classes: 10 }),
  resNet18: models.resNet18({ resolution: 40, width: 0.125, classes: 10 }),
  transformerEncoder: models.transformerEncoder({ tokens: 5, width: 12, heads: 3, depth: 2 }),
};

beforeAll(() => tf.enableProdMode());

test.each(Object.entries(workloads))('%s is the same eagerly and as an ONNX graph', async (_, workload) => {
  const jobs = [eagerJob(tf, workload), await onnxJob(ort, workload, { threads: 1 })];
  for (const job of jobs) await job.repeat(1);
  const [eager, graph] = await Promise.all(jobs.map((job) => job.result()));
  for (const job of jobs) await job.dispose();

  expect(difference(eager, graph)).toBeUndefined();
  expect(tf.memory().numTensors).toBe(0);
  // Activations that die out or blow up would make the agreement worthless.
  const largest = Math.max(...eager.data.map(Math.abs));
  expect(largest).toBeGreaterThan(0.1);
  expect(largest).toBeLessThan(20);
});

test.each(Object.entries(workloads))(
  '%s is the same compiled, and is computed in every run',
  async (_, workload) => {
    const [eager, compiled] = [eagerJob(ours, workload), eagerJob(ours, workload, { compile })];
    expect(difference(await compiled.result(), await eager.result())).toBeUndefined();
    expect((await ours.profile(() => compiled.repeat(1))).kernels).not.toEqual([]);
    for (const job of [eager, compiled]) await job.dispose();
  },
);

test("a compiled training step gives TensorFlow.js's loss, each time that it starts again", async () => {
  registerTfjsGradients();
  const training = smallConvNet(3, 8);
  const [theirs, compiled] = [trainingJob(tf, training), trainingJob(ours, training, compile)];
  const expected = await theirs.result();
  for (let i = 0; i < 2; i++) expect(difference(await compiled.result(), expected)).toBeUndefined();
  for (const job of [theirs, compiled]) await job.dispose();
});

test('the demand of a workload is counted from its shapes', () => {
  expect(demandOf(workloads.matMul)).toEqual({
    multiplyAdds: 105,
    elements: 0,
    bytesRead: 4 * 56,
    bytesWritten: 4 * 15,
  });
  expect(demandOf(workloads.depthwise).multiplyAdds).toBe(7 * 7 * 4 * 9);
  expect(demandOf(workloads.sum)).toEqual({
    multiplyAdds: 0,
    elements: 60,
    bytesRead: 240,
    bytesWritten: 60,
  });
  // Sandler et al. give 300 million.
  const { multiplyAdds } = demandOf(models.mobileNetV2({ resolution: 224, width: 1, classes: 1000 }));
  expect(Math.floor(multiplyAdds / 1e6)).toBe(300);
});
