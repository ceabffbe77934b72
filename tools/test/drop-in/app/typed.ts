// A program as people write them for TensorFlow.js. It is type-checked, and never run.
import * as tf from '@tensorflow/tfjs';
import { type GraphModel, loadGraphModel } from '@tensorflow/tfjs-converter';
import * as core from '@tensorflow/tfjs-core';
import type { Layer } from '@tensorflow/tfjs-layers/dist/engine/topology';
import * as tfNode from '@tensorflow/tfjs-node';

class Double extends tf.layers.Layer {
  static className = 'Double';

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    return tf.tidy(() => (Array.isArray(inputs) ? inputs[0] : inputs).mul(2));
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), factor: 2 };
  }
}
tf.serialization.registerClass(Double);

export function build(): tf.LayersModel {
  const input = tf.input({ shape: [4] });
  const double: Layer = new Double({});
  const output = tf.layers.dense({ units: 1 }).apply(double.apply(input)) as tf.SymbolicTensor;
  const model = tf.model({ inputs: input, outputs: output });
  model.compile({ optimizer: tf.train.adam(0.1), loss: tf.losses.meanSquaredError, metrics: ['mse'] });
  return model;
}

export async function train(model: tfNode.LayersModel, xs: core.Tensor2D): Promise<number[][]> {
  const rows = tf.data.array([{ xs: [1, 2, 3, 4], ys: [1] }]).batch(1);
  const callbacks: tf.CustomCallbackArgs = { onEpochEnd: (_epoch, logs?: tf.Logs) => void logs?.loss };
  const { history }: tf.History = await model.fitDataset(rows, { epochs: 1, callbacks });
  await model.fit(xs, xs.sum(1), { callbacks: tfNode.node.tensorBoard(`logs/${history.loss.length}`) });
  const saved: tf.io.SaveResult = await model.save(tfNode.io.fileSystem('model'));
  return saved.errors ? [] : (model.predict(xs) as tf.Tensor2D).array();
}

export async function classify(bytes: Uint8Array, handler: tf.io.IOHandler): Promise<Int32Array> {
  const model: GraphModel<string | tf.io.IOHandler> = await loadGraphModel(handler);
  const image = tfNode.node.decodeImage(bytes, 3) as tf.Tensor3D;
  const batch = tf.image.resizeBilinear(image, [224, 224]).toFloat().expandDims<tf.Tensor4D>(0);
  const scores = (await model.executeAsync({ batch })) as tf.Tensor<tf.Rank.R2>;
  return tf.topk(scores, 5).indices.data<'int32'>();
}

export const release: string = tf.version.tfjs;
export const both: tf.TensorContainer = [build().getWeights(), { zero: core.zeros([1]) }];
// @ts-expect-error The types are no `any`.
tf.layers.dense({ units: 1 }).getWeights()[0].nothing();
