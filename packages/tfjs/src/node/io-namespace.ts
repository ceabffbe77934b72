// The `io` namespace in Node. A namespace cannot be extended, so what the usual one has is named again.
import { io } from '@isotensor/tfjs-core';

export { fileSystem, nodeHTTPRequest } from './file-system';

export const {
  browserFiles,
  browserHTTPRequest,
  CompositeArrayBuffer,
  concatenateArrayBuffers,
  copyModel,
  decodeWeights,
  decodeWeightsStream,
  encodeWeights,
  fromMemory,
  fromMemorySync,
  getLoadHandlers,
  getModelArtifactsForJSON,
  getModelArtifactsForJSONSync,
  getModelArtifactsInfoForJSON,
  getSaveHandlers,
  getWeightSpecs,
  http,
  isHTTPScheme,
  listModels,
  loadWeights,
  moveModel,
  registerLoadRouter,
  registerSaveRouter,
  removeModel,
  weightsLoaderFactory,
  withSaveHandler,
  withSaveHandlerSync,
} = io;

export type IOHandler = io.IOHandler;
export type IOHandlerSync = io.IOHandlerSync;
export type LoadHandler = io.LoadHandler;
export type LoadOptions = io.LoadOptions;
export type ModelArtifacts = io.ModelArtifacts;
export type ModelArtifactsInfo = io.ModelArtifactsInfo;
export type ModelJSON = io.ModelJSON;
export type ModelStoreManager = io.ModelStoreManager;
export type OnProgressCallback = io.OnProgressCallback;
export type RequestDetails = io.RequestDetails;
export type SaveConfig = io.SaveConfig;
export type SaveHandler = io.SaveHandler;
export type SaveResult = io.SaveResult;
export type TrainingConfig = io.TrainingConfig;
export type WeightData = io.WeightData;
export type WeightGroup = io.WeightGroup;
export type WeightsManifestConfig = io.WeightsManifestConfig;
export type WeightsManifestEntry = io.WeightsManifestEntry;
export type CompositeArrayBuffer = io.CompositeArrayBuffer;
