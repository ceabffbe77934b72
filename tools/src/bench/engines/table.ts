import { type Demand, demandOf } from '../workloads/demand';
import { type Compile, eagerJob, type Tf } from './eager';
import type { Engine } from './engine';
import { onnxJob } from './onnx';
import { trainingJob } from './training';

interface EngineEntry {
  packageName: string;
  /** What a reader must know to judge its times. */
  caveat?: string;
  /** The kinds of work that it takes. Plain workloads, unless it says. */
  runs?: ('workloads' | 'trainings' | 'trainedModels')[];
  /** Whether it only probes a peak of the machine, and for which demands that peak is a bound. */
  probes?(demand: Demand): boolean;
  /** Imports the engine only now, so that a process holds no other. */
  start(threads: number): Promise<Engine>;
}

export const OURS = 'isotensor';
export const COMPILED = 'compiled';
export const MEMORY_PEAK = 'memory-peak';

const BACKENDS: Record<string, () => Promise<unknown>> = {
  cpu: () => import('@isotensor/backend-cpu'),
  webgpu: () => import('@isotensor/backend-webgpu'),
  webgl: () => import('@isotensor/backend-webgl'),
  cuda: () => import('@isotensor/backend-cuda'),
};

export async function loadIsotensor(threads: number, backends = ['cpu']): Promise<Tf> {
  process.env.ISOTENSOR_THREADS = String(threads);
  for (const name of backends) await BACKENDS[name]();
  // Tensor classes with private members never match by structure.
  return (await import('@isotensor/core')) as unknown as Tf;
}

function onCpu(tf: Tf, threads: number, compile?: Compile): Engine {
  return {
    threads,
    prepare: async (workload) => eagerJob(tf, workload, { compile }),
    train: (training) => trainingJob(tf, training, compile),
    async load(trained) {
      const model = await (await import('@isotensor/models')).loadModel(trained.file);
      return (await import('./loaded')).loadedJob(tf, trained, {
        run: async (feeds, outputs) => Object.values(await model.run(feeds as never, outputs)) as never,
        dispose: () => model.dispose(),
      });
    },
  };
}

/** One of our GPU backends, in Node. */
function onGpu(backend: string): EngineEntry {
  return {
    packageName: `@isotensor/backend-${backend}`,
    async start(threads) {
      const tf = await loadIsotensor(threads, [backend]);
      if (!(await tf.setBackend(backend))) throw new Error(`'${backend}' did not start`);
      return { threads, prepare: async (workload) => eagerJob(tf, workload, { onDevice: true }) };
    },
  };
}

function peak(job: 'multiplyAddJob' | 'memoryJob', probes: EngineEntry['probes']): EngineEntry {
  return {
    packageName: '@isotensor/core',
    probes,
    async start(threads) {
      // The peaks are the machine's, whichever tier is raced.
      delete process.env.ISOTENSOR_CPU;
      await loadIsotensor(threads);
      const jobs = await import('./peaks');
      return { threads, prepare: async (workload) => jobs[job](demandOf(workload), threads) };
    },
  };
}

const ONNX_CAVEAT =
  'runs a whole optimised graph, but each of its runs is awaited and hands arrays in and out, ' +
  'which weighs on the tiny add and on workloads bound by memory';

export const engines: Record<string, EngineEntry> = {
  [OURS]: {
    packageName: '@isotensor/core',
    runs: ['workloads', 'trainings'],
    start: async (threads) => onCpu(await loadIsotensor(threads), threads),
  },
  [COMPILED]: {
    packageName: '@isotensor/graph',
    runs: ['workloads', 'trainings', 'trainedModels'],
    start: async (threads) =>
      onCpu(await loadIsotensor(threads), threads, (await import('@isotensor/graph')).compile),
  },
  webgpu: onGpu('webgpu'),
  webgl: onGpu('webgl'),
  cuda: onGpu('cuda'),
  'tfjs-wasm': {
    packageName: '@tensorflow/tfjs-backend-wasm',
    runs: ['workloads', 'trainedModels'],
    async start(threads) {
      const { default: tf } = await import('@tensorflow/tfjs-core');
      const wasm = await import('@tensorflow/tfjs-backend-wasm');
      tf.enableProdMode();
      wasm.setThreadsCount(threads);
      if (!(await tf.setBackend('wasm'))) throw new Error('its wasm backend did not start');
      return {
        threads: tf.env().getBool('WASM_HAS_MULTITHREAD_SUPPORT') ? wasm.getThreadsCount() : 1,
        prepare: async (workload) => eagerJob(tf, workload),
        async load(trained) {
          const model = await (await import('../../tfjs-model')).loadTfjsModel(trained.file);
          return (await import('./loaded')).loadedJob(tf, trained, {
            run: (feeds, outputs) => [model.execute(feeds, outputs)].flat(),
            dispose: () => model.dispose(),
          });
        },
      };
    },
  },
  'tfjs-cpu': {
    packageName: '@tensorflow/tfjs-backend-cpu',
    caveat: "runs only the training step, for which TensorFlow.js's wasm backend lacks a kernel",
    runs: ['trainings'],
    async start() {
      const { default: tf } = await import('@tensorflow/tfjs-core');
      await import('@tensorflow/tfjs-backend-cpu');
      (await import('./tfjs-gradients')).registerTfjsGradients();
      tf.enableProdMode();
      if (!(await tf.setBackend('cpu'))) throw new Error('its CPU backend did not start');
      return onCpu(tf, 1);
    },
  },
  'ort-web': {
    packageName: 'onnxruntime-web',
    caveat: ONNX_CAVEAT,
    async start(threads) {
      const ort = await import('onnxruntime-web');
      ort.env.wasm.numThreads = threads;
      return { threads, prepare: (workload) => onnxJob(ort, workload, { threads, reuseOutput: true }) };
    },
  },
  'ort-node': {
    packageName: 'onnxruntime-node',
    caveat: ONNX_CAVEAT,
    async start(threads) {
      // Otherwise it stores a device id and reports to its makers over the network.
      process.env.ORT_DISABLE_TELEMETRY = '1';
      const ort = await import('onnxruntime-node');
      return { threads, prepare: (workload) => onnxJob(ort, workload, { threads }) };
    },
  },
  'fma-peak': peak('multiplyAddJob', ({ multiplyAdds }) => multiplyAdds > 0),
  [MEMORY_PEAK]: peak('memoryJob', () => true),
};
