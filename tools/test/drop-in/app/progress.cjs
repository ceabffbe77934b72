// Trains as if on a terminal.
process.stderr.isTTY = true;
const tf = require('@tensorflow/tfjs-node');

const model = tf.sequential({
  layers: [tf.layers.dense({ inputShape: [1], units: 1, kernelInitializer: 'zeros' })],
});
model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
model.fit(tf.ones([1, 1]), tf.ones([1, 1]), { epochs: 1 });
