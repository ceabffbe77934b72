// The real tfjs-node downloads its binary, so the project of references has this in its place: the real
// TensorFlow.js, with `file://`.
const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const tf = require('@tensorflow/tfjs');

const SCHEME = 'file://';
const routerTo = (handlerOf) => (url) =>
  url.startsWith?.(SCHEME) ? handlerOf(url.slice(SCHEME.length)) : null;

tf.io.registerLoadRouter(
  routerTo((file) => ({
    load: () =>
      tf.io.getModelArtifactsForJSON(JSON.parse(readFileSync(file, 'utf8')), async (manifest) => {
        const shards = manifest
          .flatMap(({ paths }) => paths)
          .map((name) => readFileSync(path.join(file, '..', name)));
        return [tf.io.getWeightSpecs(manifest), new Uint8Array(Buffer.concat(shards)).buffer];
      }),
  })),
);

tf.io.registerSaveRouter(
  routerTo((folder) =>
    tf.io.withSaveHandler(async ({ modelTopology, weightSpecs, weightData }) => {
      const weightsManifest = [{ paths: ['weights.bin'], weights: weightSpecs }];
      mkdirSync(folder, { recursive: true });
      writeFileSync(path.join(folder, 'model.json'), JSON.stringify({ modelTopology, weightsManifest }));
      writeFileSync(path.join(folder, 'weights.bin'), Buffer.from(weightData));
    }),
  ),
);

module.exports = tf;
