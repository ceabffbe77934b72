/** Any value but `null` and `undefined`. */
export type Present = NonNullable<unknown>;

export type WeightsManifestConfig = WeightsManifestGroupConfig[];

/** Weights that lie back to back in a run of files. */
export interface WeightsManifestGroupConfig {
  paths: string[];
  weights: WeightsManifestEntry[];
}

export type WeightGroup = 'model' | 'optimizer';

export interface WeightsManifestEntry {
  name: string;
  shape: number[];
  dtype: 'float32' | 'int32' | 'bool' | 'string' | 'complex64';
  group?: WeightGroup;
  /** How it is stored, if not as its dtype. An integer `n` stands for `n * scale + min`. */
  quantization?: { scale?: number; min?: number; dtype: 'uint16' | 'uint8' | 'float16' };
}

export interface SaveConfig {
  trainableOnly?: boolean;
  includeOptimizer?: boolean;
}

export interface SaveResult {
  modelArtifactsInfo: ModelArtifactsInfo;
  responses?: Response[];
  errors?: Present[];
}

export interface ModelArtifactsInfo {
  dateSaved: Date;
  modelTopologyType: 'JSON' | 'GraphDef';
  modelTopologyBytes?: number;
  weightSpecsBytes?: number;
  weightDataBytes?: number;
}

/** How a layers model was compiled, in Keras's spelling. */
export interface TrainingConfig {
  optimizer_config: Present;
  loss: string | string[] | Record<string, string>;
  metrics?: string[] | Record<string, string>;
  weighted_metrics?: string[];
  sample_weight_mode?: string;
  loss_weights?: number[] | Record<string, number>;
}

export type WeightData = ArrayBuffer | ArrayBuffer[];

/** What is saved beside a model's topology and weights. */
export interface ModelDetails {
  format?: string;
  generatedBy?: string;
  convertedBy?: string | null;
  signature?: Present;
  userDefinedMetadata?: Record<string, Present>;
  modelInitializer?: Present;
  initializerSignature?: Present;
  trainingConfig?: TrainingConfig;
}

/** A model in memory, on its way to or from a store. */
export interface ModelArtifacts extends ModelDetails {
  modelTopology?: Present | ArrayBuffer;
  weightSpecs?: WeightsManifestEntry[];
  weightData?: WeightData;
  /** In place of `weightData`, when the weights are streamed. */
  getWeightStream?: () => ReadableStream<ArrayBuffer>;
}

/** The contents of a model.json. */
export interface ModelJSON extends ModelDetails {
  modelTopology: Present;
  weightsManifest: WeightsManifestConfig;
}

export type LoadHandler = () => Promise<ModelArtifacts>;
export type SaveHandler = (modelArtifact: ModelArtifacts) => Promise<SaveResult>;
export type LoadHandlerSync = () => ModelArtifacts;
export type SaveHandlerSync = (modelArtifact: ModelArtifacts) => SaveResult;

/** A place that a model can be saved to, loaded from, or both. */
export interface IOHandler {
  save?: SaveHandler;
  load?: LoadHandler;
}

export interface IOHandlerSync {
  save?: SaveHandlerSync;
  load?: LoadHandlerSync;
}

export interface ModelStoreManager {
  listModels(): Promise<Record<string, ModelArtifactsInfo>>;
  removeModel(path: string): Promise<ModelArtifactsInfo>;
}

export type OnProgressCallback = (fraction: number) => void;

export interface LoadOptions {
  /** Passed to every `fetch`. */
  requestInit?: RequestInit;
  onProgress?: OnProgressCallback;
  fetchFunc?: typeof fetch;
  /** For layers models: whether the weights must be exactly those of the layers. */
  strict?: boolean;
  /** Goes before the name of each weight file, in place of the folder of model.json. */
  weightPathPrefix?: string;
  /** For graph models: the URL is that of a model on TensorFlow Hub, not of its model.json. */
  fromTFHub?: boolean;
  /** Gives the whole URL of each weight file. */
  weightUrlConverter?: (weightFileName: string) => Promise<string>;
  /** For graph models: fetch the weight files one after another, as a stream. */
  streamWeights?: boolean;
}

export interface RequestDetails {
  isBinary?: boolean;
}
