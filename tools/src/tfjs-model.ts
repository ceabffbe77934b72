import { readFileSync } from 'node:fs';
import path from 'node:path';
import { type GraphModel, loadGraphModel } from '@tensorflow/tfjs-converter';
import * as tfjs from '@tensorflow/tfjs-core';

function artifactsOf(file: string): Promise<tfjs.io.ModelArtifacts> {
  return tfjs.io.getModelArtifactsForJSON(JSON.parse(readFileSync(file, 'utf8')), async (manifest) => {
    const shards = manifest.flatMap(({ paths }) => paths);
    const bytes = Buffer.concat(shards.map((shard) => readFileSync(path.join(path.dirname(file), shard))));
    return [manifest.flatMap(({ weights }) => weights), new Uint8Array(bytes).buffer];
  });
}

/** Opens a model.json with the real TensorFlow.js, which reads no files by itself. */
export function loadTfjsModel(file: string): Promise<GraphModel> {
  return loadGraphModel({ load: () => artifactsOf(file) });
}
