// Saving and loading that runs on either library.
const { mkdirSync, writeFileSync } = require('node:fs');
const { artifactsOf, fromDisk, node, placeholder } = require('./graph-model-uses.cjs');

const toDisk = (tf, folder) =>
  tf.io.withSaveHandler(async ({ weightSpecs: weights, weightData, ...rest }) => {
    mkdirSync(folder);
    writeFileSync(`${folder}/w.bin`, new Uint8Array(weightData));
    writeFileSync(
      `${folder}/model.json`,
      JSON.stringify({ ...rest, weightsManifest: [{ paths: ['w.bin'], weights }] }),
    );
  });

const source = (tf, folder) =>
  tf.node ? `file://${folder}/model.json` : fromDisk(tf, `${folder}/model.json`);
const target = (tf, folder) => (tf.node ? `file://${folder}` : toDisk(tf, folder));

const OPTIMIZERS = ['adam', 'momentum', 'rmsprop'];
const inputOf = (tf) => tf.reshape(tf.sin(tf.range(0, 32)), [2, 4, 4, 1]);
const step = (tf, model) => model.trainOnBatch(inputOf(tf), tf.eye(2));

/** The losses of more steps hang on the optimizer's state as well as on the weights. */
async function course(tf, model) {
  const prediction = model.predict(inputOf(tf)).dataSync();
  return [...prediction, await step(tf, model), await step(tf, model), await step(tf, model)];
}

/** Saves models in the middle of their training, and tells how they go on. */
exports.save = async (tf, folder) => {
  const numbers = [];
  for (const name of OPTIMIZERS) {
    const layers = [
      tf.layers.conv2d({ inputShape: [4, 4, 1], filters: 2, kernelSize: 2, activation: 'tanh' }),
      tf.layers.flatten(),
      tf.layers.dense({ units: 2 }),
    ];
    const model = tf.sequential({ layers });
    model.setWeights(
      model.getWeights().map(({ shape }, i) => tf.randomUniform(shape, -0.5, 0.5, 'float32', i + 1)),
    );
    model.compile({ optimizer: tf.train[name](0.02, 0.8), loss: 'meanSquaredError' });
    await step(tf, model);
    await model.save(target(tf, `${folder}/${name}`), { includeOptimizer: true });
    numbers.push(...(await course(tf, model)));
  }
  const nodes = [placeholder('x', 'DT_FLOAT'), node('w', 'Const'), node('y', 'Mul', 'x w')];
  const signature = { inputs: { given: { name: 'x:0' } } };
  const graph = tf.loadGraphModelSync(await artifactsOf(tf, nodes, { w: [[2, 3]] }, { signature }));
  await graph.save(target(tf, `${folder}/graph`));
  return [...numbers, ...graph.predict({ given: tf.scalar(2) }).dataSync()];
};

exports.load = async (tf, folder) => {
  const numbers = [];
  for (const name of OPTIMIZERS) {
    numbers.push(...(await course(tf, await tf.loadLayersModel(source(tf, `${folder}/${name}`)))));
  }
  const graph = await tf.loadGraphModel(source(tf, `${folder}/graph`));
  return [...numbers, ...graph.predict({ given: tf.scalar(2) }).dataSync()];
};

exports.loadAndSave = async (tf, from, to) => [await exports.load(tf, from), await exports.save(tf, to)];
