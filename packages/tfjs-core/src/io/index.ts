// The `io` namespace.
export { browserFiles } from './browser-files';
export { CompositeArrayBuffer, concatenateArrayBuffers } from './composite-array-buffer';
export { decodeWeights, decodeWeightsStream } from './decode-weights';
export { encodeWeights } from './encode-weights';
export { loadWeights, weightsLoaderFactory } from './fetch-weights';
export { http as browserHTTPRequest, http, isHTTPScheme } from './http';
export { fromMemory, fromMemorySync, withSaveHandler, withSaveHandlerSync } from './in-memory';
export {
  getModelArtifactsForJSON,
  getModelArtifactsForJSONSync,
  getModelArtifactsInfoForJSON,
  getWeightSpecs,
} from './model-json';
export { getLoadHandlers, getSaveHandlers, registerLoadRouter, registerSaveRouter } from './routers';
export { copyModel, listModels, moveModel, removeModel } from './stored-models';
export type {
  IOHandler,
  IOHandlerSync,
  LoadHandler,
  LoadOptions,
  ModelArtifacts,
  ModelArtifactsInfo,
  ModelJSON,
  ModelStoreManager,
  OnProgressCallback,
  RequestDetails,
  SaveConfig,
  SaveHandler,
  SaveResult,
  TrainingConfig,
  WeightData,
  WeightGroup,
  WeightsManifestConfig,
  WeightsManifestEntry,
} from './types';
