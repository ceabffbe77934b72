import type * as OnnxRuntime from 'onnxruntime-node';
import { permute } from '../host-tensor';
import type { Workload } from '../workloads/builder';
import { Random } from '../workloads/random';
import type { Job } from './engine';
import { onnxBuilder } from './onnx-builder';
import { dtypeOf, OnnxFile } from './onnx-file';

/** What the native and the WebAssembly build of ONNX Runtime have in common. */
type Ort = Pick<typeof OnnxRuntime, 'InferenceSession' | 'Tensor'>;

interface OnnxOptions {
  threads: number;
  /** Timed runs write into one output tensor. The WebAssembly build is faster so, and the native one slower. */
  reuseOutput?: boolean;
}

/** Runs a workload as one graph of fixed shapes, with all of ONNX Runtime's optimisations on. */
export async function onnxJob(
  ort: Ort,
  workload: Workload,
  { threads, reuseOutput }: OnnxOptions,
): Promise<Job> {
  const file = new OnnxFile();
  const output = workload(onnxBuilder(file), new Random())();
  const session = await ort.InferenceSession.create(file.encode(output.name), {
    graphOptimizationLevel: 'all',
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
  });
  const feeds = Object.fromEntries(
    [...file.inputs].map(([name, input]) => [name, new ort.Tensor(dtypeOf(input), input.data, input.shape)]),
  );
  const fetches = reuseOutput ? await session.run(feeds) : { [output.name]: null };
  return {
    async result() {
      const { dims, data } = (await session.run(feeds))[output.name];
      const values = { shape: [...dims], data: data as Float32Array };
      return output.isImage ? permute(values, [0, 2, 3, 1]) : values;
    },
    async repeat(count) {
      for (let i = 0; i < count; i++) await session.run(feeds, fetches);
    },
    dispose: () => session.release(),
  };
}
