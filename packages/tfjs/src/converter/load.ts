import { io } from '@isotensor/tfjs-core';
import { GraphModel } from './graph-model';

/**
 * Loads a model that `tensorflowjs_converter` made from a TensorFlow graph.
 * @param modelUrl the URL of its model.json, of any registered scheme, or a handler that loads it.
 */
export async function loadGraphModel(
  modelUrl: string | io.IOHandler,
  options?: io.LoadOptions,
  tfio?: ConstructorParameters<typeof GraphModel>[2],
): Promise<GraphModel> {
  if (modelUrl == null) throw new Error('loadGraphModel: expected a URL or a handler, but found nothing');
  const isOnHub = options?.fromTFHub && typeof modelUrl === 'string';
  const source = isOnHub ? `${modelUrl.replace(/\/$/, '')}/model.json?tfjs-format=file` : modelUrl;
  const model = new GraphModel(source, options, tfio);
  await model.load();
  return model;
}

type SyncSource = io.IOHandlerSync | io.ModelArtifacts | [io.ModelJSON, ArrayBuffer];

function handlerOf(source: SyncSource): io.IOHandlerSync {
  if (Array.isArray(source) && source[0]?.weightsManifest && source[1]) {
    const [json, weights] = source;
    const specs = io.getWeightSpecs(json.weightsManifest);
    return io.fromMemorySync(io.getModelArtifactsForJSONSync(json, specs, weights));
  }
  if (typeof source === 'object' && source !== null) {
    if ('load' in source) return source;
    if ('modelTopology' in source) return io.fromMemorySync(source);
  }
  throw new Error(
    "loadGraphModelSync: expected a handler, a model's artifacts, or a parsed model.json and its weights",
  );
}

/** As `loadGraphModel`, for a model that is in memory already. */
export function loadGraphModelSync(modelSource: SyncSource): GraphModel<io.IOHandlerSync> {
  const model = new GraphModel(handlerOf(modelSource));
  model.load();
  return model;
}
