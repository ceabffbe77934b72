// Writes small models as the converter does, and serves them from memory.
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { loadModel } from '@isotensor/models';

const TYPE_OF = {
  float32: 'DT_FLOAT',
  int32: 'DT_INT32',
  bool: 'DT_BOOL',
  string: 'DT_STRING',
  complex64: 'DT_COMPLEX64',
};

function attrValue(value) {
  if (typeof value === 'boolean') return { b: value };
  if (typeof value === 'number') return Number.isInteger(value) ? { i: String(value) } : { f: value };
  if (typeof value === 'string') return value.startsWith('DT_') ? { type: value } : { s: btoa(value) };
  if (!Array.isArray(value)) return value;
  return { list: typeof value[0] === 'string' ? { s: value.map(btoa) } : { i: value.map(String) } };
}

export const shapeAttr = (sizes) => ({ shape: { dim: sizes.map((size) => ({ size: String(size) })) } });

/** @param input names that spaces separate. */
export function node(name, op, input = '', attrs = {}) {
  const attr = Object.fromEntries(Object.entries(attrs).map(([key, value]) => [key, attrValue(value)]));
  return { name, op, input: input.split(' ').filter(Boolean), attr };
}

export function placeholder(name, dtype = 'float32', shape?) {
  return node(name, 'Placeholder', '', { dtype: TYPE_OF[dtype], ...(shape && { shape: shapeAttr(shape) }) });
}

/** Values with their dtype. Bare values are float32, bool or string. */
export class Typed {
  constructor(
    readonly dtype,
    readonly values,
  ) {}
}

export const int = (values) => new Typed('int32', values);
export const complex = (real, imag) => new Typed('complex64', [real, imag]);

export function toTensor(value) {
  if (!(value instanceof Typed)) return tf.tensor(value);
  return value.dtype === 'complex64'
    ? tf.complex(...value.values)
    : tf.tensor(value.values, undefined, value.dtype);
}

/** A constant that holds its value itself. */
export function constant(name, value, input = '') {
  const tensor = toTensor(value);
  const { shape, dtype } = tensor;
  const values = tensor.dataSync();
  tensor.dispose();
  const content =
    dtype === 'string'
      ? { stringVal: values.map((text) => Buffer.from(text).toString('base64')) }
      : {
          tensorContent: Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString('base64'),
        };
  const proto = { dtype: TYPE_OF[dtype], tensorShape: shapeAttr(shape).shape, ...content };
  return node(name, 'Const', input, { value: { tensor: proto } });
}

export function modelJson(nodes, rest = {}) {
  return { format: 'graph-model', modelTopology: { node: nodes }, weightsManifest: [], ...rest };
}

/** Loads a model whose files a stand-in for `fetch` gives. */
export function loadNodes(nodes, rest = {}, shards = {}) {
  const files = { 'model.json': JSON.stringify(modelJson(nodes, rest)), ...shards };
  const fetch = async (url) => new Response(files[url.split('/').pop()]);
  return loadModel('http://127.0.0.1/model.json', { fetch });
}

/** Runs a model on plain values, and gives what `read` makes of each result. */
export async function runOn(model, inputs, outputs?, read = (tensor) => tensor.arraySync()) {
  const feeds = Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, toTensor(value)]));
  try {
    const results = await model.run(feeds, outputs);
    const values = Object.fromEntries(Object.entries(results).map(([name, tensor]) => [name, read(tensor)]));
    tf.dispose(results);
    return values;
  } finally {
    tf.dispose(feeds);
  }
}

/** Loads, runs once and disposes. */
export async function evaluate(nodes, inputs, outputs?, read?) {
  const model = await loadNodes(nodes);
  try {
    return await runOn(model, inputs, outputs, read);
  } finally {
    model.dispose();
  }
}

export const func = (name) => ({ func: { name } });

/** A FunctionDef. The names of its arguments and results are separated by spaces, and result `i` is called `outI`. */
export function define(name, args, nodeDef, results, effects = []) {
  const [inputs, outputs] = [args, results].map((names) => names.split(' ').filter(Boolean));
  return {
    signature: {
      name,
      inputArg: inputs.map((name) => ({ name })),
      outputArg: outputs.map((_, i) => ({ name: `out${i}` })),
    },
    nodeDef,
    ret: Object.fromEntries(outputs.map((output, i) => [`out${i}`, output])),
    controlRet: Object.fromEntries(effects.map((effect) => [effect, effect])),
  };
}

/** Loads a graph with a library of functions. */
export function loadWith(functions, nodes, rest = {}) {
  return loadNodes(nodes, { modelTopology: { node: nodes, library: { function: functions } }, ...rest });
}
