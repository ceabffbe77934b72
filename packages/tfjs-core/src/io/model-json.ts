// Between a model's artifacts and its model.json.
import { CompositeArrayBuffer } from './composite-array-buffer';
import { stringByteLength } from './text';
import type {
  ModelArtifacts,
  ModelArtifactsInfo,
  ModelDetails,
  ModelJSON,
  WeightData,
  WeightsManifestConfig,
  WeightsManifestEntry,
} from './types';

const OPTIONAL_DETAILS = [
  'signature',
  'userDefinedMetadata',
  'modelInitializer',
  'initializerSignature',
  'trainingConfig',
] as const;

export function detailsOf(model: ModelDetails): ModelDetails {
  const { format, generatedBy, convertedBy } = model;
  const present = OPTIONAL_DETAILS.filter((key) => model[key] != null).map((key) => [key, model[key]]);
  return { format, generatedBy, convertedBy, ...Object.fromEntries(present) };
}

/** @param source where the text is from, for errors. */
export function parseModelJSON(text: string, source: string): ModelJSON {
  let json: Partial<ModelJSON> | null;
  try {
    json = JSON.parse(text) as Partial<ModelJSON> | null;
  } catch (cause) {
    throw notModelJSON(source, cause);
  }
  return checkedModelJSON(json, source);
}

export function notModelJSON(source: string, cause: unknown): Error {
  const hint = /\.(pb|h5|keras)$/.test(source) ? ' Convert the model with tensorflowjs_converter.' : '';
  return new Error(`${source} is not a model.json: it is not JSON, or is cut short.${hint}`, { cause });
}

export function checkedModelJSON(json: Partial<ModelJSON> | null, source: string): ModelJSON {
  if (json?.modelTopology == null && json?.weightsManifest == null) {
    throw new Error(`${source} is not a model.json: it has neither modelTopology nor weightsManifest`);
  }
  const groups = json.weightsManifest ?? [];
  const isGroup = (group: WeightsManifestConfig[number]): boolean =>
    Array.isArray(group?.paths) && group.paths.every((path) => typeof path === 'string');
  if (!Array.isArray(groups) || !groups.every(isGroup)) {
    throw new Error(`${source}: weightsManifest must be a list of groups, each with a list of paths`);
  }
  return json as ModelJSON;
}

export function getModelJSONForModelArtifacts(
  artifacts: ModelArtifacts,
  manifest: WeightsManifestConfig,
): ModelJSON {
  const modelTopology = artifacts.modelTopology as ModelJSON['modelTopology'];
  return { modelTopology, ...detailsOf(artifacts), weightsManifest: manifest };
}

/** The text of a model.json whose weights are all in one file. */
export function modelJSONText(artifacts: ModelArtifacts, weightsPath: string): string {
  const manifest = [{ paths: [weightsPath], weights: artifacts.weightSpecs ?? [] }];
  return JSON.stringify(getModelJSONForModelArtifacts(artifacts, manifest));
}

export function getModelArtifactsForJSONSync(
  modelJSON: ModelJSON,
  weightSpecs?: WeightsManifestEntry[],
  weightData?: WeightData,
): ModelArtifacts {
  const artifacts = { modelTopology: modelJSON.modelTopology, ...detailsOf(modelJSON) };
  if (modelJSON.weightsManifest == null) return artifacts;
  if (!weightSpecs || !weightData) {
    throw new Error(
      `the model has a weightsManifest, but no ${weightSpecs ? 'weightData' : 'weightSpecs'} was given`,
    );
  }
  return { ...artifacts, weightSpecs, weightData };
}

/** @param loadWeights reads the files of the manifest, if there is one. */
export async function getModelArtifactsForJSON(
  modelJSON: ModelJSON,
  loadWeights: (weightsManifest: WeightsManifestConfig) => Promise<[WeightsManifestEntry[], WeightData]>,
): Promise<ModelArtifacts> {
  const [specs, data] = modelJSON.weightsManifest == null ? [] : await loadWeights(modelJSON.weightsManifest);
  return getModelArtifactsForJSONSync(modelJSON, specs, data);
}

/** The sizes of a model's parts, dated now. Throws if the topology is binary, since no store takes that. */
export function getModelArtifactsInfoForJSON(modelArtifacts: ModelArtifacts): ModelArtifactsInfo {
  const { modelTopology, weightSpecs, weightData } = modelArtifacts;
  if (Object.prototype.toString.call(modelTopology) === '[object ArrayBuffer]') {
    throw new Error('a model whose topology is binary cannot be saved: the topology must be JSON');
  }
  const lengthAsJSON = (part: unknown): number => (part == null ? 0 : stringByteLength(JSON.stringify(part)));
  return {
    dateSaved: new Date(),
    modelTopologyType: 'JSON',
    modelTopologyBytes: lengthAsJSON(modelTopology),
    weightSpecsBytes: lengthAsJSON(weightSpecs),
    weightDataBytes: new CompositeArrayBuffer(weightData).byteLength,
  };
}

/** The weights of all the groups, in order. */
export function getWeightSpecs(weightsManifest: WeightsManifestConfig): WeightsManifestEntry[] {
  return weightsManifest.flatMap(({ weights }) => weights ?? []);
}
