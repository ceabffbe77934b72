import { decodeText, textAtStart } from '../files/text';
import type { Format } from '../format';
import { field, type GraphDef, type NodeDef } from '../tensorflow/graph-def';
import { importStored } from '../tensorflow/import-stored';
import { withInitializer } from './initializer';
import { readWeights } from './shards';

function parseJson(text: string): unknown {
  if (!/^\s*\{/.test(text)) throw new Error('it is not the model.json of a TensorFlow.js graph model');
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`the JSON is damaged or cut short (${(cause as Error).message.replace(/\s+/g, ' ')})`, {
      cause,
    });
  }
}

function graphOf(json: unknown): GraphDef {
  const topology = field(json, 'modelTopology');
  if (Array.isArray(field(topology, 'node'))) return topology as GraphDef;
  const isLayers = field(topology, 'modelConfig') ?? field(topology, 'className') ?? field(json, 'className');
  if (isLayers || field(json, 'format') === 'layers-model') {
    throw new Error(
      'it is a layers model (Keras), and only graph models can be loaded. ' +
        'Convert it with tensorflowjs_converter --output_format=tfjs_graph_model.',
    );
  }
  throw new Error('it is not a TensorFlow.js graph model: it has no list of nodes under modelTopology');
}

/** TensorFlow takes a batch norm without `is_training` to be training. TensorFlow.js, whose file this is, does not. */
export function forInference(graph: GraphDef): GraphDef {
  const settled = (node: NodeDef): NodeDef =>
    String(field(node, 'op')).startsWith('FusedBatchNorm') && !field(node.attr, 'isTraining')
      ? { ...node, attr: { ...node.attr, is_training: { b: false } } }
      : node;
  return { ...graph, node: graph.node?.map(settled) };
}

/** A model.json and its weight shards. */
export const graphModel: Format = {
  name: 'TensorFlow.js graph model',
  mainNames: ['model.json'],
  extensions: ['.json'],
  options: ['inputs', 'outputs'],
  recognizes: (start) =>
    /^\s*\{\s*"/.test(textAtStart(start, 1024)) &&
    /"(modelTopology|graph-model|layers-model|keras_version)"/.test(textAtStart(start)),
  async read(main, files, options) {
    const json = parseJson(decodeText(main));
    const stored = {
      graphDef: forInference(graphOf(json)),
      signature: field(json, 'signature') ?? field(field(json, 'userDefinedMetadata'), 'signature'),
      weights: await readWeights(field(json, 'weightsManifest') ?? [], files),
    };
    const initializer = field(json, 'modelInitializer');
    return importStored(withInitializer(stored, initializer, field(json, 'initializerSignature')), options);
  },
};
