// Usage: every-layer.cjs ours|real. Prints what each layer, activation, loss and optimizer of tfjs-layers gives:
// its output, and its weights after a step of training.
const REAL = `import '@tensorflow/tfjs-backend-cpu';
  import '@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops';
  export * from '@tensorflow/tfjs-core';
  export * from '@tensorflow/tfjs-layers';`;

/** The chained ops come only as ES modules that Node cannot load. */
function real() {
  const options = {
    bundle: true,
    write: false,
    format: 'cjs',
    platform: 'node',
    mainFields: ['module', 'main'],
  };
  const { outputFiles } = require('esbuild').buildSync({
    ...options,
    stdin: { contents: REAL, resolveDir: __dirname },
  });
  const bundle = {};
  new Function('module', 'require', outputFiles[0].text)(bundle, require);
  return bundle.exports;
}

console.warn = () => {};
const tf = process.argv[2] === 'real' ? real() : require('@isotensor/tfjs');
const L = tf.layers;

const VECTOR = [4];
const SERIES = [4, 3];
const IMAGE = [5, 4, 2];
const VOLUME = [3, 4, 4, 2];
const FILTERS = { filters: 2, kernelSize: 2 };
const SAME = { filters: 2, kernelSize: 3, strides: 2, padding: 'same' };
const FIRST = { dataFormat: 'channelsFirst' };
const POOL = { poolSize: 2 };
const ACTIVATIONS =
  'elu gelu gelu_new hardSigmoid linear logSoftmax mish relu relu6 selu sigmoid softmax softplus softsign swish tanh';

/** A layer's name, the shape of each input, and sets of options. */
const LAYERS = [
  ['activation', [VECTOR], ...ACTIVATIONS.split(' ').map((activation) => ({ activation }))],
  ...['elu', 'leakyReLU', 'prelu', 'flatten', 'masking'].map((n) => [n, [SERIES]]),
  ['thresholdedReLU', [SERIES], { theta: 0.1 }],
  ['softmax', [VECTOR]],
  ['reLU', [VECTOR], {}, { maxValue: 0.2 }],
  ['dense', [SERIES], { units: 2 }, { units: 3, activation: 'relu', kernelRegularizer: 'l1l2' }],
  ...['maxNorm', 'minMaxNorm', 'nonNeg', 'unitNorm'].map((kernelConstraint) => [
    'dense',
    [VECTOR],
    { units: 2, kernelConstraint },
  ]),
  ['conv1d', [SERIES], FILTERS, SAME],
  ['conv2d', [IMAGE], FILTERS, { ...SAME, activation: 'relu' }, { ...FILTERS, ...FIRST }],
  ['conv2dTranspose', [IMAGE], FILTERS, SAME],
  ['conv3d', [VOLUME], FILTERS],
  ['conv3dTranspose', [VOLUME], FILTERS],
  ['separableConv2d', [IMAGE], { ...FILTERS, depthMultiplier: 2 }],
  ['depthwiseConv2d', [IMAGE], { kernelSize: 2, depthMultiplier: 2 }, SAME],
  ['cropping2D', [IMAGE], { cropping: 1 }],
  ['zeroPadding2d', [IMAGE]],
  ['upSampling2d', [IMAGE], {}, { interpolation: 'bilinear' }],
  ['averagePooling1d', [SERIES], POOL],
  ['maxPooling1d', [SERIES], POOL],
  ['averagePooling2d', [IMAGE], POOL, { ...POOL, ...FIRST }],
  ['maxPooling2d', [IMAGE], POOL, { ...POOL, padding: 'same' }],
  ['averagePooling3d', [VOLUME], POOL],
  ['maxPooling3d', [VOLUME], POOL],
  ['globalAveragePooling1d', [SERIES]],
  ['globalMaxPooling1d', [SERIES]],
  ['globalAveragePooling2d', [IMAGE]],
  ['globalMaxPooling2d', [IMAGE]],
  ['repeatVector', [VECTOR], { n: 2 }],
  ['reshape', [SERIES], { targetShape: [2, -1] }],
  ['permute', [SERIES], { dims: [2, 1] }],
  ...['add', 'average', 'concatenate', 'maximum', 'minimum', 'multiply'].map((n) => [n, [SERIES, SERIES]]),
  ['dot', [SERIES, SERIES], { axes: 1 }, { axes: 2, normalize: true }],
  ...[VECTOR, SERIES, IMAGE].map((shape) => ['batchNormalization', [shape], {}, { axis: 1 }]),
  ['layerNormalization', [SERIES], {}, { axis: [1, 2] }],
  ...['simpleRNN', 'gru', 'lstm'].flatMap((name) => [
    [name, [SERIES], { units: 2 }, { units: 2, returnSequences: true, goBackwards: true }],
    ['rnn', [SERIES], () => ({ cell: [L[`${name}Cell`]({ units: 3 }), L[`${name}Cell`]({ units: 2 })] })],
  ]),
  ['rnn', [SERIES], () => ({ cell: L.stackedRNNCells({ cells: [L.gruCell({ units: 2 })] }) })],
  ['convLstm2d', [VOLUME], FILTERS],
  ['bidirectional', [SERIES], () => ({ layer: L.lstm({ units: 2, returnSequences: true }) })],
  ['timeDistributed', [SERIES], () => ({ layer: L.dense({ units: 2 }) })],
  ['rescaling', [IMAGE], { scale: 2, offset: 1 }],
  ['centerCrop', [IMAGE], { height: 3, width: 2 }],
  ['resizing', [IMAGE], { height: 3, width: 7 }, { height: 3, width: 7, interpolation: 'nearest' }],
  ['embedding', [VECTOR], { inputDim: 3, outputDim: 2 }, { inputDim: 3, outputDim: 2, maskZero: true }],
  [
    'categoryEncoding',
    [VECTOR],
    { numTokens: 3, outputMode: 'count' },
    { numTokens: 3, outputMode: 'multiHot' },
  ],
  ...['dropout', 'spatialDropout1d', 'gaussianDropout', 'alphaDropout'].map((n) => [
    n,
    [SERIES],
    { rate: 0.3 },
  ]),
  ['gaussianNoise', [SERIES], { stddev: 1 }],
  ['randomWidth', [IMAGE], { factor: [0.5, 0.5] }],
];
const TAKES_INDICES = /embedding|categoryEncoding/;
/** These cannot be part of a model. */
const STANDS_ALONE = /centerCrop|resizing|categoryEncoding|randomWidth/;
/** The two libraries draw different numbers. */
const IS_RANDOM = /dropout|gaussian/i;

const LOSSES = `meanSquaredError meanAbsoluteError meanAbsolutePercentageError meanSquaredLogarithmicError
  squaredHinge hinge categoricalHinge logcosh categoricalCrossentropy sparseCategoricalCrossentropy
  binaryCrossentropy kullbackLeiblerDivergence poisson cosineProximity`;
const OPTIMIZERS = 'adadelta adagrad adam adamax rmsprop sgd';

function noise(shape, seed = 0) {
  const at = (i) => (Math.sin((i + 97 * seed + 1) * 12.9898) * 43758.5453) % 1;
  return tf.tensor(
    Float32Array.from({ length: tf.util.sizeFromShape(shape) }, (_, i) => at(i)),
    shape,
  );
}

const valuesOf = (tensors) => tensors.flatMap((tensor) => [...tensor.dataSync()]);

function modelOf(inputs, outputs) {
  const model = tf.model({ inputs, outputs });
  // A variance must be positive.
  const start = ({ name, shape }, i) => (/variance/.test(name) ? tf.abs(noise(shape)) : noise(shape, i + 5));
  model.setWeights(model.weights.map(start));
  return model;
}

/** How fast the loss falls along the last step, by finite differences. It is 1 if that step was the gradient. */
async function slopeAlongStep(model, first, step) {
  const steps = model.getWeights(true).map((weight, i) => weight.sub(first[i]));
  const length = Math.hypot(...valuesOf(steps));
  const lossAt = (distance) => {
    model.trainableWeights.forEach((weight, i) =>
      weight.write(first[i].add(steps[i].mul(distance / length))),
    );
    return step();
  };
  return ((await lossAt(-0.005)) - (await lossAt(0.005))) / 0.01 / length;
}

async function tryLayer(name, shapes, options) {
  const xs = shapes
    .map((shape, i) => noise([3, ...shape], i))
    .map((x) => (TAKES_INDICES.test(name) ? x.abs().mul(3).floor() : x));
  if (STANDS_ALONE.test(name)) return { output: valuesOf([L[name](options).apply(xs[0])]) };

  const inputs = shapes.map((shape) => tf.input({ shape }));
  // The gradient of this layer's weights passes through the layer that is tried.
  const before = (x) => (TAKES_INDICES.test(name) ? x : L.prelu().apply(x));
  const model = modelOf(
    inputs,
    L[name](options).apply(inputs.length > 1 ? inputs.map(before) : before(inputs[0])),
  );
  const y = model.predict(xs);
  const result = { shape: y.shape, output: valuesOf([y]) };
  model.compile({ optimizer: tf.train.sgd(1), loss: 'meanSquaredError' });
  const step = () => model.trainOnBatch(xs, noise(y.shape, 9));
  try {
    const first = model.getWeights(true).map((weight) => weight.clone());
    const trained = [await step(), ...valuesOf(model.getWeights())];
    if (IS_RANDOM.test(name)) return { ...result, trained: trained.every(Number.isFinite) };
    return { ...result, trained, slope: await slopeAlongStep(model, first, step) };
  } catch (error) {
    return { ...result, refusal: error.message };
  }
}

async function tryTraining(loss, optimizer) {
  const input = tf.input({ shape: VECTOR });
  const model = modelOf(input, L.dense({ units: 3, activation: 'softmax' }).apply(input));
  model.compile({ optimizer, loss, metrics: ['accuracy'] });
  const labels = tf.tensor([0, 2, 1, 1, 0, 2]);
  const hot = tf.oneHot(tf.cast(labels, 'int32'), 3).toFloat();
  // A percentage divides by its target, which therefore must not be 0.
  const y = loss.startsWith('sparse') ? labels : hot.add(/Percentage/.test(loss) ? 1 : 0);
  const options = { epochs: 2, batchSize: 3, shuffle: false, validationSplit: 0.2, verbose: 0 };
  const { history } = await model.fit(noise([6, ...VECTOR]), y, options);
  return { output: valuesOf(model.getWeights()), trained: Object.values(history).flat() };
}

(async () => {
  const results = {};
  const record = async (title, run) =>
    (results[title] = await run().catch(({ stack }) => ({ crash: stack })));
  for (const [name, shapes, ...sets] of LAYERS) {
    for (const set of sets.length ? sets : [{}]) {
      const title = `${name} ${JSON.stringify(set) ?? Object.keys(results).length} on ${shapes[0]}`;
      await record(title, () => tryLayer(name, shapes, typeof set === 'function' ? set() : { ...set }));
    }
  }
  for (const loss of LOSSES.split(/\s+/)) await record(loss, () => tryTraining(loss, 'sgd'));
  for (const name of OPTIMIZERS.split(' ')) await record(name, () => tryTraining('meanSquaredError', name));
  console.log(JSON.stringify(results));
})();
