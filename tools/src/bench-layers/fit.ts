import type * as Core from '@tensorflow/tfjs-core';
import type * as Layers from '@tensorflow/tfjs-layers';
import type { Job } from '../bench/engines/engine';
import type { Network } from '../bench/workloads/networks';
import { Random } from '../bench/workloads/random';

export type TfWithLayers = typeof Core & typeof Layers;

const CLASSES = 10;
const WEIGHT_DEVIATION = 0.1;

/** A run is an epoch of one batch, with Adam. The result is the loss of the second from the first weights. */
export function fitJob(tf: TfWithLayers, { batchShape, layers }: Network): Job {
  const random = new Random();
  const noise = (shape: number[], deviation?: number): Core.Tensor =>
    tf.tensor(random.tensor(shape, deviation).data, shape);
  const [batchSize, ...inputShape] = batchShape;
  const last = tf.layers.dense({ units: CLASSES, activation: 'softmax' });
  const model = tf.sequential({ layers: [...layers(tf.layers, inputShape), last] });
  const first = model.getWeights().map(({ shape }) => noise(shape, WEIGHT_DEVIATION));
  const labels = Array.from({ length: batchSize }, (_, i) => i % CLASSES);
  const [x, y] = [noise(batchShape), tf.oneHot(labels, CLASSES)];
  const fit = (epochs: number): Promise<Layers.History> => model.fit(x, y, { epochs, batchSize, verbose: 0 });
  return {
    async result() {
      model.setWeights(first);
      model.optimizer?.dispose();
      model.compile({ optimizer: 'adam', loss: 'categoricalCrossentropy', metrics: ['accuracy'] });
      const { loss } = (await fit(2)).history;
      return { shape: [], data: Float32Array.of(Number(loss[1])) };
    },
    async repeat(count) {
      if (count > 0) await fit(count);
    },
    dispose() {
      model.dispose();
      tf.dispose([x, y, ...first]);
    },
  };
}
