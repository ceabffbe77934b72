// An app that imports all of TensorFlow.js's packages. It runs in Node, and also through a bundler.
import '@tensorflow/tfjs-backend-wasm';
import '@tensorflow/tfjs-backend-cpu';
import '@tensorflow/tfjs-backend-webgl';
import * as converter from '@tensorflow/tfjs-converter';
import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops';
import '@tensorflow/tfjs-core/dist/register_all_gradients.js';
import * as data from '@tensorflow/tfjs-data';
import * as tfl from '@tensorflow/tfjs-layers';

const { layers } = tfl;

async function train(inputShape, hidden, draw) {
  const model = tfl.sequential({
    layers: [layers.inputLayer({ inputShape }), ...hidden, layers.dense({ units: 1 })],
  });
  model.setWeights(model.weights.map(({ shape }, i) => tf.randomUniform(shape, -0.5, 0.5, 'float32', i + 1)));
  model.compile({ optimizer: tf.train.adam(0.02), loss: 'meanSquaredError' });
  const xs = draw([32, ...inputShape]);
  const ys = xs.reshape([32, -1]).toFloat().mean(1, true).add(2);
  const batches = data.array([0, 16]).map((at) => ({ xs: xs.slice(at, 16), ys: ys.slice(at, 16) }));
  const [first] = (await model.fit(xs, ys, { verbose: 0 })).history.loss;
  const { numTensors } = tf.memory();
  const { history } = await model.fitDataset(batches, { epochs: 20, verbose: 0 });
  const leaked = tf.memory().numTensors - numTensors;

  let artifacts;
  await model.save(
    tf.io.withSaveHandler(async (saved) => (artifacts = saved)),
    { includeOptimizer: true },
  );
  const loaded = await tfl.loadLayersModel(tf.io.fromMemory(artifacts));
  const change = loaded.predict(xs).sub(model.predict(xs)).abs().max().arraySync();
  return { learns: history.loss.at(-1) < first / 2, leaked, change };
}

function graphModel() {
  const node = [
    { name: 'x', op: 'Placeholder', attr: { dtype: { type: 1 } } },
    { name: 'twice', op: 'Pack', input: ['x', 'x'] },
    { name: 'sum', op: 'AddN', input: ['twice', 'twice'] },
  ];
  const artifacts = {
    modelTopology: { node, versions: {} },
    weightSpecs: [],
    weightData: new ArrayBuffer(0),
  };
  return converter
    .loadGraphModelSync(tf.io.fromMemorySync(artifacts))
    .predict(tf.tensor([1, 2]))
    .arraySync();
}

async function main() {
  await tf.setBackend('wasm');
  const convolutional = [
    layers.conv2d({ filters: 2, kernelSize: 3, activation: 'relu' }),
    layers.maxPooling2d({ poolSize: 2 }),
    layers.flatten(),
  ];
  const recurrent = [
    layers.embedding({ inputDim: 3, outputDim: 2, maskZero: true }),
    layers.lstm({ units: 3 }),
  ];
  return {
    backend: [tf.getBackend(), 'heapBytes' in tf.memory()],
    // TensorFlow.js's own gradient would give each of the ties all of it.
    tiedGradient: tf
      .grad((x) => x.max())([1, 1])
      .arraySync(),
    convolutional: await train([6, 6, 1], convolutional, (shape) =>
      tf.randomUniform(shape, 0, 1, 'float32', 1),
    ),
    recurrent: await train([3], recurrent, (shape) => tf.randomUniformInt(shape, 0, 3, 1)),
    graph: graphModel(),
  };
}

main().then((report) => console.log(JSON.stringify(report)));
