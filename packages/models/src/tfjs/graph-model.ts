import type { ModelFiles } from '../files/model-files';
import { refuseStandIn } from '../files/stand-ins';
import type { ModelData } from '../model-data';
import { field, type GraphDef } from '../tensorflow/graph-def';
import { importGraph } from '../tensorflow/import-graph';
import { readWeights } from './shards';

/** Windows tools save text as UTF-16, with a byte order mark. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

function parseJson(bytes: Uint8Array): unknown {
  refuseStandIn(bytes);
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  if (text.trim() === '') throw new Error('the file is empty');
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
      'it is a layers model, and only graph models can be loaded. ' +
        'Convert it with tensorflowjs_converter --output_format=tfjs_graph_model.',
    );
  }
  throw new Error('it is not a TensorFlow.js graph model: it has no list of nodes under modelTopology');
}

/** Reads a model.json and its weight shards. */
export async function readGraphModel(
  files: ModelFiles,
  signatureName = 'serving_default',
): Promise<ModelData> {
  const json = parseJson(await files.readMain());
  const graph = graphOf(json);
  if (signatureName !== 'serving_default') {
    throw new Error(`there is no signature '${signatureName}'. This format has only 'serving_default'.`);
  }
  const signature = field(json, 'signature') ?? field(field(json, 'userDefinedMetadata'), 'signature');
  return importGraph(graph, await readWeights(field(json, 'weightsManifest') ?? [], files), signature);
}
