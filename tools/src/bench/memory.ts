import { eagerJob, type Tf } from './engines/eager';
import { markdownTable } from './report';
import type { Workload } from './workloads/builder';
import { Layers, sequence } from './workloads/layers';

const RUNS = 10_000;
/** The first runs compile kernels and pack weights, which are meant to stay. */
const WARM_UP_RUNS = 10;
const COUNTERS = {
  numTensors: 'tensors',
  numDataBuffers: 'data buffers',
  numBytes: 'bytes in tensors',
  heapBytes: 'bytes of wasm memory',
};

const smallClassifier: Workload = (b, random) => {
  const make = new Layers(b, random);
  const image = b.image(random.tensor([1, 48, 48, 3]));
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
export async function measureMemory(tf: Tf): Promise<{ text: string; isFlat: boolean }> {
  const job = eagerJob(tf, smallClassifier);
  const countAfter = async (runs: number): Promise<Record<string, unknown>> => {
    for (let run = 0; run < runs; run++) await job.result();
    return { ...tf.memory() };
  };
  const before = await countAfter(WARM_UP_RUNS);
  const after = await countAfter(RUNS);
  await job.dispose();

  const isFlat = Object.keys(COUNTERS).every((key) => key in before && before[key] === after[key]);
  const table = markdownTable(
    ['small convolutional network', `after ${WARM_UP_RUNS} runs`, `after ${RUNS.toLocaleString('en')} more`],
    Object.entries(COUNTERS).map(([key, title]) => [title, String(before[key]), String(after[key])]),
  );
  return { text: `${table}\n\nMemory is ${isFlat ? '' : 'not '}flat.`, isFlat };
}
