// A process that loads one engine, runs one workload once, and prints how long it has lived.
import { createRequire } from 'node:module';
import type * as Converter from '@tensorflow/tfjs-converter';
import type * as Wasm from '@tensorflow/tfjs-backend-wasm';
import type * as Graph from '@isotensor/graph';
import type * as Models from '@isotensor/models';
import { artifactsOf } from '../../tfjs-artifacts';
import { eagerJob, type Tf } from '../engines/eager';
import { workloads } from '../workloads/catalogue';
import type { Task, Timing } from './task';

// Node takes longer to import TensorFlow.js than to require it.
const load: <T>(name: string) => T = createRequire(import.meta.url);

type Feeds = Record<string, ReturnType<Tf['zeros']>>;
type Run = (feeds: Feeds) => Promise<unknown>;

async function start({ engine, threads }: Task): Promise<Tf> {
  if (engine !== 'tfjs') {
    load('@isotensor/backend-cpu');
    return load('@isotensor/core');
  }
  const tf = load<Tf>('@tensorflow/tfjs-core');
  load<typeof Wasm>('@tensorflow/tfjs-backend-wasm').setThreadsCount(threads);
  tf.enableProdMode();
  if (!(await tf.setBackend('wasm'))) throw new Error('its wasm backend did not start');
  return tf;
}

async function open({ engine }: Task, file: string): Promise<[Run, readonly Models.ModelTensorInfo[]]> {
  if (engine !== 'tfjs') {
    const model = await load<typeof Models>('@isotensor/models').loadModel(file);
    return [(feeds) => model.run(feeds as never), model.inputs];
  }
  const { loadGraphModel } = load<typeof Converter>('@tensorflow/tfjs-converter');
  const model = await loadGraphModel({ load: () => artifactsOf(load('@tensorflow/tfjs-core'), file) });
  return [async (feeds) => model.execute(feeds), model.inputs as Models.ModelTensorInfo[]];
}

const task: Task = JSON.parse(process.argv[2]);
const tf = await start(task);
if (task.file) {
  const [run, inputs] = await open(task, task.file);
  const feeds = inputs.map(({ name, shape = [], dtype }) => [name, tf.ones(shape.map(Math.abs), dtype)]);
  const outputs = await run(Object.fromEntries(feeds));
  for (const output of outputs instanceof tf.Tensor ? [outputs] : Object.values(outputs as Feeds))
    await output.data();
} else {
  const compile = task.engine === 'compiled' ? load<typeof Graph>('@isotensor/graph').compile : undefined;
  await eagerJob(tf, workloads[task.name], { compile }).result();
}
const { user, system } = process.cpuUsage();
const timing: Timing = { wall: performance.now(), processor: (user + system) / 1000 };
console.log(JSON.stringify(timing));
process.exit();
