// Uses of graph models that run on either library. Each gives what it saw, as plain data.
const { readFileSync } = require('node:fs');
const path = require('node:path');

const node = (name, op, input = '', attr = {}) => ({
  name,
  op,
  input: input.split(' ').filter(Boolean),
  attr,
});
const shapeOf = (sizes) => ({
  shape: sizes ? { dim: sizes.map((size) => ({ size })) } : { unknownRank: true },
});
const placeholder = (name, type, sizes) =>
  node(name, 'Placeholder', '', { dtype: { type }, shape: shapeOf(sizes) });

async function artifactsOf(tf, nodes, weights = {}, rest = {}) {
  const tensors = Object.entries(weights).map(([name, [values, dtype]]) => ({
    name,
    tensor: tf.tensor(values, undefined, dtype),
  }));
  const { data, specs } = await tf.io.encodeWeights(tensors);
  tf.dispose(tensors);
  const modelTopology = { node: nodes, versions: { producer: 1087, minConsumer: 12 } };
  return { modelTopology, weightSpecs: specs, weightData: data, ...rest };
}

/** Keeps the form of a result: one tensor, a list, or a record. */
function plain(value) {
  if (value?.dataSync) return `${value.dtype} [${value.shape}] ${value.dataSync()}`;
  if (Array.isArray(value)) return value.map(plain);
  return value && Object.entries(value).map(([key, item]) => ({ [key]: plain(item) }));
}

async function attempt(use) {
  try {
    return plain(await use());
  } catch {
    return 'refused';
  }
}

function describe(model) {
  const { inputs, inputNodes, outputNodes, modelVersion, modelSignature, metadata } = model;
  const [outputs, weights] = [model.outputs.map(({ name }) => name), Object.keys(model.weights)];
  return { inputs, outputs, inputNodes, outputNodes, modelVersion, modelSignature, metadata, weights };
}

const NODES = [
  placeholder('x', 'DT_FLOAT', [-1, 2]),
  placeholder('n', 'DT_INT64'),
  node('w', 'Const'),
  node('axis', 'Const'),
  node('sum', 'AddV2', 'x w'),
  node('halves', 'Split', 'axis sum', { num_split: { i: '2' } }),
  node('same', 'Identity', 'n'),
  node('7', 'Neg', 'sum'),
];
const WEIGHTS = { w: [[10, 20]], axis: [1, 'int32'] };
const SIGNATURE = {
  inputs: { count: { name: 'n:0' }, 'image:0': { name: 'x:0', tensorShape: { dim: [{ size: '9' }] } } },
  outputs: { right: { name: 'halves:1' }, 'echo:0': { name: 'same:0' }, gone: { name: 'absent:0' } },
};

async function names(tf) {
  const [x, n] = [tf.tensor([[1, 2]]), tf.scalar(5, 'int32')];
  const variants = {
    bare: {},
    signed: { signature: SIGNATURE },
    structured: {
      signature: {},
      userDefinedMetadata: { signature: SIGNATURE, structuredOutputKeys: ['a', 'b'] },
    },
  };
  const calls = [
    [[x, n]],
    [[n, x]],
    [x],
    [{ x, n }],
    [{ count: n, 'image:0': x }],
    [{ 'x:0': x }, 'sum'],
    [{ x }, ['sum:0']],
    [{ x }, ['halves:1', 'halves', 'halves']],
    [{ x }, 'right'],
    [{ sum: x }, '7'],
    [{ x, w: x }, 'sum'],
    [{}, 'w'],
    [{ n }, 'sum'],
    [{ x, other: x }, 'sum'],
    [{ x: n }, 'sum'],
    [{ x: tf.ones([1, 3]) }, 'sum'],
  ];
  const seen = {};
  for (const [name, rest] of Object.entries(variants)) {
    const model = tf.loadGraphModelSync(await artifactsOf(tf, NODES, WEIGHTS, rest));
    const results = [];
    for (const [inputs, outputs] of calls) {
      for (const method of outputs ? ['execute', 'executeAsync'] : ['execute', 'predict', 'predictAsync']) {
        results.push(await attempt(() => model[method](inputs, outputs)));
      }
    }
    seen[name] = { ...describe(model), results, values: plain(model.weights) };
  }
  return seen;
}

async function counts(tf) {
  const [artifacts, x] = [await artifactsOf(tf, NODES, WEIGHTS), tf.ones([1, 2])];
  const start = tf.memory().numTensors;
  const seen = [];
  const note = () => seen.push(tf.memory().numTensors - start);
  const model = await tf.loadGraphModel(tf.io.fromMemory(artifacts));
  note();
  for (let run = 0; run < 4; run++) {
    const outputs = model.execute({ x }, ['7', 'halves:1']);
    note();
    tf.dispose(outputs);
  }
  tf.env().set('KEEP_INTERMEDIATE_TENSORS', true);
  model.execute({ x }, 'halves').dispose();
  tf.env().set('KEEP_INTERMEDIATE_TENSORS', false);
  const { x: fed, w, sum, halves } = model.getIntermediateTensors();
  seen.push(plain([fed, w, sum, halves]));
  model.disposeIntermediateTensors();
  note();
  model.dispose();
  note();
  return seen;
}

async function customOps(tf) {
  const attr = {
    mode: { s: btoa('SAME') },
    k: { i: '3' },
    T: { type: 'DT_FLOAT' },
    sizes: { list: { i: ['1'] } },
  };
  const nodes = [
    placeholder('x', 'DT_FLOAT'),
    node('pair', 'Pair', 'x', attr),
    node('later', 'Later', 'pair:1'),
    node('last', 'Later', 'later'),
    node('unknown', 'Unknown', 'x'),
    node('replaced', 'Relu', 'x'),
  ];
  const seen = [];
  tf.registerOp('Pair', ({ inputs: [x], attrs }) => (seen.push(attrs), [tf.neg(x), tf.mul(x, attrs.k)]));
  tf.registerOp('Later', ({ inputs: [x] }) => x.data().then((values) => tf.tensor([...values, 1])));
  tf.registerOp('Relu', ({ inputs: [x] }) => tf.square(x));
  const [model, x] = [tf.loadGraphModelSync(await artifactsOf(tf, nodes)), tf.tensor([-2])];
  const results = [
    await attempt(() => model.execute(x, ['pair', 'pair:1', 'replaced'])),
    await attempt(() => model.executeAsync(x, 'last')),
    await attempt(() => model.execute(x, 'last')),
    await attempt(() => model.execute(x, 'unknown')),
  ];
  for (const name of ['Pair', 'Later', 'Relu', 'NeverRegistered']) tf.deregisterOp(name);
  return [seen[0], results];
}

/** Newer converters pass a table from the initializer to the model as an input. */
async function tables(tf) {
  const types = { key_dtype: { type: 'DT_STRING' }, value_dtype: { type: 'DT_INT32' } };
  const modelInitializer = {
    node: [
      node('table', 'HashTableV2', '', types),
      node('keys', 'Const'),
      node('values', 'Const'),
      node('fill', 'LookupTableImportV2', 'table keys values'),
      node('filled', 'Identity', 'table ^fill'),
    ],
  };
  const nodes = [
    placeholder('words', 'DT_STRING', [-1]),
    node('handle', 'Placeholder', '', { dtype: { type: 'DT_RESOURCE' } }),
    node('otherwise', 'Const'),
    node('ids', 'LookupTableFindV2', 'handle words otherwise'),
  ];
  const weights = { keys: [['a', 'b']], values: [[1, 2], 'int32'], otherwise: [-1, 'int32'] };
  const signature = {
    inputs: { 'handle:0': { name: 'handle:0', resourceId: 4 }, words: { name: 'words:0' } },
    outputs: { ids: { name: 'ids:0' } },
  };
  const initializerSignature = { outputs: { 'filled:0': { name: 'filled:0', resourceId: 4 } } };
  const artifacts = await artifactsOf(tf, nodes, weights, {
    signature,
    modelInitializer,
    initializerSignature,
  });
  const model = tf.loadGraphModelSync(artifacts);
  const words = tf.tensor(['b', 'c']);
  const results = [await model.predictAsync(words), await model.executeAsync({ words })];
  return [model.inputNodes, Object.keys(model.weights), plain(results)];
}

exports.smallGraphs = async (tf) => ({
  names: await names(tf),
  counts: await counts(tf),
  customOps: await customOps(tf),
  tables: await tables(tf),
});

/** TensorFlow.js reads files only with its native package. */
exports.fromDisk = (tf, file) => ({
  load: () =>
    tf.io.getModelArtifactsForJSON(JSON.parse(readFileSync(file, 'utf8')), async (manifest) => [
      tf.io.getWeightSpecs(manifest),
      manifest
        .flatMap(({ paths }) => paths)
        .map((name) => new Uint8Array(readFileSync(path.join(path.dirname(file), name))).buffer),
    ]),
});

function inputFor(tf, { shape, dtype }) {
  const sizes = shape.map((size) => Math.abs(size));
  const values = new Float32Array(sizes.reduce((a, b) => a * b)).map(
    (_, i) => 0.5 + Math.sin(i / 1000 + (i % 3)) / 2,
  );
  return tf.tensor(dtype === 'int32' ? Int32Array.from(values, (value) => 255 * value) : values, sizes);
}

exports.trainedModels = async (tf, models) => {
  const seen = [];
  await tf.setBackend('wasm');
  for (const file of models) {
    const before = tf.memory().numTensors;
    const model = await tf.loadGraphModel(exports.fromDisk(tf, file));
    const tensorCount = tf.memory().numTensors - before;
    const results = [await model.executeAsync(model.inputs.map((input) => inputFor(tf, input)))].flat();
    const values = results.map((result) => [...result.dataSync().slice(0, 5000)]);
    const kinds = results.map(({ shape, dtype }) => ({ shape, dtype }));
    seen.push({ ...describe(model), tensorCount, kinds, values });
    model.dispose();
  }
  return seen;
};

Object.assign(exports, { artifactsOf, node, placeholder });
