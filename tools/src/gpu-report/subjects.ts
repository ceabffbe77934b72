// What the report tries: our backends, CUDA in each of its configurations, and PyTorch. Each starts in its own process.
import '@isotensor/backend-cpu';
import { configureCuda, type CudaOptions } from '@isotensor/backend-cuda';
import '@isotensor/backend-webgpu';
import * as tf from '@isotensor/core';
import { findLibraries } from '../../../packages/backend-cuda/src/driver/libraries';
import { eagerJob, type Tf } from '../bench/engines/eager';
import type { Engine } from '../bench/engines/engine';
import { startPytorch } from './pytorch/engine';

export interface Device {
  name: string;
  /** Whether a CPU plays the part of a GPU. */
  isSoftware: boolean;
  /** In bytes a second, as the maker states it. */
  bandwidth?: number;
  /** The folder from which PyTorch has loaded its cuBLAS. */
  cublasFolder?: string;
}

export interface Started extends Engine {
  device: Device;
}

export interface Subject {
  /** What `--backends` calls it. */
  backend: string;
  /** Which cases of the conformance suite it runs. An empty prefix is all. */
  conformance: string[];
  start(): Promise<Started>;
}

export const OWN = 'cuda';
export const CUBLAS = 'cuda+cuBLAS';
export const TF32 = 'cuda+TF32';
export const WEBGPU = 'webgpu';
export const PYTORCH = 'PyTorch';

// By their numbers in `CUdevice_attribute`.
const MEMORY_KILOHERTZ = 36;
const MEMORY_BUS_BITS = 37;
const CAPABILITY_MAJOR = 75;

function attributeOfGpu(attribute: number): number | undefined {
  const driver = findLibraries(process.env.ISOTENSOR_CUDA_DRIVER).openDriver();
  const [device, value] = [new Int32Array(1), new Int32Array(1)];
  const failure =
    driver.cuDeviceGet(device, Number(process.env.ISOTENSOR_CUDA_DEVICE || 0)) ||
    driver.cuDeviceGetAttribute(value, attribute, device[0]);
  return failure ? undefined : value[0];
}

async function startBackend(name: string): Promise<Started> {
  // Why a backend did not start comes as a warning.
  const { warn } = console;
  let reason = '';
  console.warn = (text: string) => (reason = text);
  if (!(await tf.setBackend(name).finally(() => (console.warn = warn)))) throw new Error(reason);
  const backend = tf.backend();
  return {
    threads: 1,
    device: {
      name: backend.deviceName ?? '',
      isSoftware: !!backend.isSoftware,
    },
    async prepare(workload) {
      // Tensor classes with private members never match by structure.
      const job = eagerJob(tf as unknown as Tf, workload);
      return {
        ...job,
        async repeat(count) {
          await job.repeat(count);
          backend.finishSync?.();
        },
      };
    },
  };
}

async function startCuda(options: CudaOptions): Promise<Started> {
  configureCuda(options);
  const started = await startBackend('cuda');
  const [kilohertz = 0, bits = 0] = [MEMORY_KILOHERTZ, MEMORY_BUS_BITS].map(attributeOfGpu);
  // Data moves on both edges of the clock.
  started.device.bandwidth = 2 * 1000 * kilohertz * (bits / 8) || undefined;
  return started;
}

/** The backend falls back on its own kernel without a word, which here would race that kernel against itself. */
async function startWithCublas(): Promise<Started> {
  const started = await startCuda({ cublas: true, tf32: false });
  const square = tf.tensor(new Float32Array(64 * 64), [64, 64]);
  tf.dispose([tf.matMul(square, square), square]);
  if (tf.memory().numShaders !== 0) throw new Error('cuBLAS was not found, or did not start.');
  return started;
}

async function startWithTf32(): Promise<Started> {
  const started = await startCuda({ cublas: false, tf32: true });
  if ((attributeOfGpu(CAPABILITY_MAJOR) ?? 0) < 8) throw new Error('TF32 needs sm_80 or later.');
  return started;
}

/** The CPU comes first, since the results of the others are checked against the first. */
export const subjects: Record<string, Subject> = {
  cpu: { backend: 'cpu', conformance: [''], start: () => startBackend('cpu') },
  [OWN]: { backend: 'cuda', conformance: [''], start: () => startCuda({ cublas: false, tf32: false }) },
  [CUBLAS]: {
    backend: 'cuda',
    conformance: ['matMul/', 'fused.matMul/', 'dot/', 'einsum/'],
    start: startWithCublas,
  },
  [TF32]: { backend: 'cuda', conformance: [], start: startWithTf32 },
  [WEBGPU]: { backend: 'webgpu', conformance: [''], start: () => startBackend('webgpu') },
  [PYTORCH]: { backend: 'pytorch', conformance: [], start: startPytorch },
};
