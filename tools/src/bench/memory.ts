import { eagerJob, type Tf } from './engines/eager';
import { markdownTable } from './report';
import type { Workload } from './workloads/builder';
import { Layers, sequence } from './workloads/layers';

/** The first runs compile kernels and pack weights, which are meant to stay. */
const WARM_UP_RUNS = 10;
const TENSORS = { numTensors: 'tensors', numDataBuffers: 'data buffers', numBytes: 'bytes in tensors' };
const ON_CPU = { runs: 10_000, resolution: 48, counters: { ...TENSORS, heapBytes: 'bytes of wasm memory' } };
const ON_GPU = {
  runs: 1000,
  resolution: 12,
  counters: {
    ...TENSORS,
    numBytesInGPU: 'bytes in use on the device',
    numBytesInGPUAllocated: 'bytes allocated on the device',
    numShaders: 'compiled kernels',
  },
};

const smallClassifier =
  (resolution: number): Workload =>
  (b, random) => {
    const make = new Layers(b, random);
    const image = b.image(random.tensor([1, resolution, resolution, 3]));
    const model = sequence([
      make.convolution(3, 16, { activation: 'relu' }),
      (x) => b.maxPool(x, 2, 2),
      make.convolution(16, 'depthwise', { activation: 'relu6' }),
      make.convolution(16, 32, { stride: 2, activation: 'relu' }),
      b.globalAveragePool,
      make.layerNorm(32),
      make.dense(32, 10),
      b.softmax,
    ]);
    return () => model(image);
  };

/** Runs a small model many times, and tells whether every counter of `tf.memory()` stayed where it was. */
export async function measureMemory(tf: Tf, backend: string): Promise<{ text: string; isFlat: boolean }> {
  if (!(await tf.setBackend(backend))) throw new Error(`'${backend}' did not start.`);
  const { runs, resolution, counters } = backend === 'cpu' ? ON_CPU : ON_GPU;
  const job = eagerJob(tf, smallClassifier(resolution));
  const countAfter = async (count: number): Promise<Record<string, unknown>> => {
    for (let run = 0; run < count; run++) await job.result();
    return { ...tf.memory() };
  };
  const before = await countAfter(WARM_UP_RUNS);
  const after = await countAfter(runs);
  await job.dispose();

  const isFlat = Object.keys(counters).every((key) => key in before && before[key] === after[key]);
  const table = markdownTable(
    [
      `small convolutional network on ${backend}`,
      `after ${WARM_UP_RUNS} runs`,
      `after ${runs.toLocaleString('en')} more`,
    ],
    Object.entries(counters).map(([key, title]) => [title, String(before[key]), String(after[key])]),
  );
  return { text: `${table}\n\nMemory is ${isFlat ? '' : 'not '}flat.`, isFlat };
}
