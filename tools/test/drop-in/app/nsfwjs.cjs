const tf = require('@tensorflow/tfjs');
require('@tensorflow/tfjs-backend-wasm');
const nsfwjs = require('nsfwjs');

console.info = () => {};

(async () => {
  await tf.setBackend('wasm');
  const photo = require('./photo.cjs')(tf);
  const results = {};
  // One is a model of layers, and one a graph.
  for (const name of ['MobileNetV2', 'MobileNetV2Mid']) {
    const classes = await (await nsfwjs.load(name)).classify(photo);
    results[name] = Object.fromEntries(classes.map(({ className, probability }) => [className, probability]));
  }
  console.log(JSON.stringify(results));
})();
