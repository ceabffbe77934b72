import type { Format } from './format';
import { binaryGraph, textGraph } from './frozen-graph/formats';
import { paddleModel } from './paddle/format';
import { binarySavedModel, textSavedModel } from './saved-model/formats';
import { graphModel } from './tfjs/graph-model';

/** Where a folder has the main files of several, the first wins. */
export const FORMATS: readonly Format[] = [
  graphModel,
  binarySavedModel,
  textSavedModel,
  binaryGraph,
  textGraph,
  paddleModel,
];
