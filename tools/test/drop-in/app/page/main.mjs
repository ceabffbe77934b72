// The page that Vite builds. Nothing here awaits `ready` before it computes.
import * as tf from '@tensorflow/tfjs';
import * as core from '@tensorflow/tfjs-core';
import * as layersCopy from '@tensorflow/tfjs-layers';
import '@tensorflow/tfjs-backend-webgl';

const atOnce = core.tensor([1, 2]).square().arraySync();

async function fitLine(backend) {
  await tf.setBackend(backend);
  const model = tf.sequential();
  model.add(layersCopy.layers.dense({ inputShape: [1], units: 1, kernelInitializer: 'zeros' }));
  model.compile({ optimizer: tf.train.sgd(0.5), loss: 'meanSquaredError' });
  const points = tf.data.array([-1, 1].map((x) => ({ xs: [x], ys: [2 * x + 1] })));
  await model.fitDataset(points.shuffle(2).batch(2), { epochs: 2 });
  await model.save(`indexeddb://${backend}`);
  const loaded = await layersCopy.loadLayersModel(`indexeddb://${backend}`);
  return [tf.getBackend(), loaded.predict(tf.tensor([[3]])).dataSync()[0]];
}

globalThis.results = (async () => {
  const lines = [];
  for (const backend of ['wasm', 'webgl', 'webgpu']) lines.push(await fitLine(backend));
  return { atOnce, lines };
})();
