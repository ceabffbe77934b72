// Trains a convolutional network and an LSTM, and saves them. One copy of the package loads what the other saved.
const tf = require('@tensorflow/tfjs');
const tfNode = require('@tensorflow/tfjs-node');

const { layers } = tf;
const noise = (shape) =>
  tf.tensor(
    Array.from({ length: tf.util.sizeFromShape(shape) }, (_, i) => (Math.sin(i * 12.9898) * 43758.5453) % 1),
    shape,
  );

/** Each tells which half of its input has the larger sum. */
const NETWORKS = {
  convolutional: () => [
    layers.conv2d({ inputShape: [8, 8, 1], filters: 4, kernelSize: 3, activation: 'relu' }),
    layers.maxPooling2d({ poolSize: 2 }),
    layers.flatten(),
  ],
  lstm: () => [layers.lstm({ inputShape: [6, 2], units: 8 })],
};

async function train(name) {
  const model = tf.sequential({
    layers: [...NETWORKS[name](), layers.dense({ units: 2, activation: 'softmax' })],
  });
  model.setWeights(model.getWeights().map(({ shape }) => noise(shape).mul(0.3)));
  model.compile({ optimizer: tf.train.adam(0.02), loss: 'categoricalCrossentropy', metrics: ['accuracy'] });
  const x = noise([64, ...model.inputs[0].shape.slice(1)]);
  const y = tf.oneHot(x.reshape([64, 2, -1]).sum(2).argMax(1), 2);
  const { history } = await model.fit(x, y, { epochs: 6, batchSize: 16, shuffle: false, verbose: 0 });

  await model.save(`file://${name}`);
  const loaded = await tfNode.loadLayersModel(`file://${name}/model.json`);
  return {
    losses: history.loss,
    predicted: model.predict(x).arraySync(),
    predictedOnceLoaded: loaded.predict(x).arraySync(),
    isOfThisCopy: loaded instanceof tf.LayersModel,
  };
}

(async () => {
  console.log(JSON.stringify({ convolutional: await train('convolutional'), lstm: await train('lstm') }));
})();
