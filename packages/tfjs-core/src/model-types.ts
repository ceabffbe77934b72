// What layers models, graph models and saved models have in common.
import type { DataType, NamedTensorMap, Tensor } from '@isotensor/core';

export interface ModelPredictConfig {
  batchSize?: number;
  verbose?: boolean;
}

export interface ModelTensorInfo {
  name: string;
  dtype: DataType;
  shape?: number[];
  /** The dtype in the model's file. */
  tfDtype?: string;
}

export interface SavedModelTensorInfo {
  name: string;
  dtype: string;
  shape: number[];
}

type Tensors = Tensor | Tensor[] | NamedTensorMap;

export interface InferenceModel {
  readonly inputs: ModelTensorInfo[];
  readonly outputs: ModelTensorInfo[];
  predict(inputs: Tensors, config: ModelPredictConfig): Tensors;
  execute(inputs: Tensors, outputs: string | string[]): Tensor | Tensor[];
}

type Signature<Info> = Record<'inputs' | 'outputs', Record<string, Info>>;

export type SignatureDefEntry = Signature<ModelTensorInfo>;
export type SignatureDef = Record<string, SignatureDefEntry>;
export type SignatureDefInfo = Record<string, Signature<SavedModelTensorInfo>>;

export interface MetaGraph {
  tags: string[];
  signatureDefs: SignatureDef;
}

export interface MetaGraphInfo {
  tags: string[];
  signatureDefs: SignatureDefInfo;
}
