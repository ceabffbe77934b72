import { type GraphModel, loadGraphModel } from '@tensorflow/tfjs-converter';
import * as tfjs from '@tensorflow/tfjs-core';
import { artifactsOf } from './tfjs-artifacts';

/** Opens a model.json with the real TensorFlow.js. */
export function loadTfjsModel(file: string): Promise<GraphModel> {
  return loadGraphModel({ load: () => artifactsOf(tfjs, file) });
}
