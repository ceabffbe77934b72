import type {
  IOHandler,
  IOHandlerSync,
  ModelArtifacts,
  Present,
  SaveHandler,
  SaveHandlerSync,
  TrainingConfig,
  WeightData,
  WeightsManifestEntry,
} from './types';

/** As `fromMemory`, for `loadGraphModelSync`. */
export function fromMemorySync(
  modelArtifacts: Present | ModelArtifacts,
  weightSpecs?: WeightsManifestEntry[],
  weightData?: WeightData,
  trainingConfig?: TrainingConfig,
): IOHandlerSync {
  if (modelArtifacts == null) throw new Error(`fromMemory: expected a model's artifacts, but found none`);
  const whole = modelArtifacts as ModelArtifacts;
  const isWhole = (weightSpecs ?? weightData) == null && (whole.modelTopology ?? whole.weightSpecs) != null;
  const artifacts = isWhole ? whole : { modelTopology: whole, weightSpecs, weightData, trainingConfig };
  return { load: () => artifacts };
}

/** A handler that loads the given artifacts. They may also be given apart, with the topology first. */
export function fromMemory(...parts: Parameters<typeof fromMemorySync>): IOHandler {
  const { load } = fromMemorySync(...parts) as Required<IOHandlerSync>;
  return { load: async () => load() };
}

/** A handler that hands what is saved to your function. */
export function withSaveHandler(saveHandler: SaveHandler): IOHandler {
  return { save: saveHandler };
}

export function withSaveHandlerSync(saveHandler: SaveHandlerSync): IOHandlerSync {
  return { save: saveHandler };
}
