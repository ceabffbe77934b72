import type * as TensorFlow from '@tensorflow/tfjs-core';
import { inputsFor } from '../../agreement/inputs';
import type { TrainedModel } from '../workloads/trained';
import type { Tf } from './eager';
import type { Job } from './engine';

type Tensor = TensorFlow.Tensor;

export interface Loaded {
  run(feeds: Record<string, Tensor>, outputs: string[]): Tensor[] | Promise<Tensor[]>;
  dispose(): void;
}

/** Runs a loaded model on one photo over and over. The result is all its outputs in a row. */
export function loadedJob(tf: Tf, { input, outputs }: TrainedModel, model: Loaded): Job {
  const { values, shape } = inputsFor([input])[input.name];
  const feeds = { [input.name]: tf.tensor(values, shape) };
  return {
    async result() {
      const results = await model.run(feeds, outputs);
      const data = Float32Array.from(results.flatMap((result) => [...result.dataSync()]));
      tf.dispose(results);
      return { shape: [data.length], data };
    },
    async repeat(count) {
      for (let i = 0; i < count; i++) tf.dispose(await model.run(feeds, outputs));
    },
    dispose() {
      tf.dispose(feeds);
      model.dispose();
    },
  };
}
