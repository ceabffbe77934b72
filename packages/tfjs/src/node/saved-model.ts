import { resolve } from 'node:path';
import { loadModel, type Model } from '@isotensor/models';
import { readSignatures, withFiles } from '@isotensor/models/internal';
import {
  type InferenceModel,
  type MetaGraph,
  type ModelPredictConfig,
  type ModelTensorInfo,
  type NamedTensorMap,
  type SignatureDefEntry,
  Tensor,
} from '@isotensor/tfjs-core';

type Tensors = Tensor | Tensor[] | NamedTensorMap;

/** The folder and the tags of each model that is not disposed. */
const live = new Map<TFSavedModel, string>();

function infosOf(side: Record<string, ModelTensorInfo>): ModelTensorInfo[] {
  return Object.values(side).map((info) => ({ ...info, name: info.name.replace(/:0$/, '') }));
}

/** One signature of a SavedModel. */
export class TFSavedModel implements InferenceModel {
  constructor(
    private readonly model: Model,
    private readonly signature: SignatureDefEntry,
  ) {}

  get inputs(): ModelTensorInfo[] {
    return infosOf(this.signature.inputs);
  }

  get outputs(): ModelTensorInfo[] {
    return infosOf(this.signature.outputs);
  }

  /** The node behind each of the signature's outputs. */
  get outputNodeNames(): Record<string, string> {
    return Object.fromEntries(Object.entries(this.signature.outputs).map(([key, { name }]) => [key, name]));
  }

  /**
   * Computes all the outputs, and gives them in the form that the inputs have: by the signature's keys, or as a
   * list in the order of those. One tensor gives one, if the model has only one output.
   */
  predict(inputs: Tensors, _config?: ModelPredictConfig): Tensors {
    const keys = Object.keys(this.signature.outputs);
    const results = this.execute(inputs, keys) as Tensor[];
    if (inputs instanceof Tensor) return results.length === 1 ? results[0] : results;
    return Array.isArray(inputs) ? results : Object.fromEntries(keys.map((key, i) => [key, results[i]]));
  }

  /** Computes one output or inner node, or a list of them. */
  execute(inputs: Tensors, outputs: string | string[]): Tensor | Tensor[] {
    const results = this.model.runSync(this.feedsOf(inputs), [outputs].flat());
    return Array.isArray(outputs) ? outputs.map((name) => results[name]) : results[outputs];
  }

  dispose(): void {
    if (!live.delete(this)) throw new Error('dispose: the SavedModel is disposed already');
    this.model.dispose();
  }

  private feedsOf(inputs: Tensors): NamedTensorMap {
    if (!(inputs instanceof Tensor) && !Array.isArray(inputs)) return inputs;
    const [keys, list] = [Object.keys(this.signature.inputs), [inputs].flat()];
    if (list.length !== keys.length) {
      throw new Error(`the signature takes ${keys.length} inputs (${keys}), but was given ${list.length}`);
    }
    return Object.fromEntries(keys.map((key, i) => [key, list[i]]));
  }
}

/** The tags and the signatures of each graph in the folder of a SavedModel. */
export async function getMetaGraphsFromSavedModel(path: string): Promise<MetaGraph[]> {
  return (await withFiles('cannot read the SavedModel', resolve(path), {}, readSignatures)) as MetaGraph[];
}

/** Loads one signature of the SavedModel in a folder. */
export async function loadSavedModel(
  path: string,
  tags = ['serve'],
  signature = 'serving_default',
): Promise<TFSavedModel> {
  const [folder, graphs] = [resolve(path), await getMetaGraphsFromSavedModel(path)];
  const keyOf = (some: string[]): string => JSON.stringify([folder, ...new Set([...some].sort())]);
  // This refuses tags and signatures that the file lacks.
  const model = await loadModel(folder, { tags, signature });
  const { signatureDefs } = graphs.find((graph) => keyOf(graph.tags) === keyOf(tags)) as MetaGraph;
  const saved = new TFSavedModel(model, signatureDefs[signature]);
  live.set(saved, keyOf(tags));
  return saved;
}

/** How many graphs are loaded. The signatures of one graph count as one. */
export function getNumOfSavedModels(): number {
  return new Set(live.values()).size;
}
