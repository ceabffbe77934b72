import { readFileSync } from 'node:fs';
import path from 'node:path';
import type * as TensorFlow from '@tensorflow/tfjs-core';

/** Reads a model.json and its shards for the real TensorFlow.js, which reads no files by itself. */
export function artifactsOf({ io }: typeof TensorFlow, file: string): Promise<TensorFlow.io.ModelArtifacts> {
  return io.getModelArtifactsForJSON(JSON.parse(readFileSync(file, 'utf8')), async (manifest) => {
    const shards = manifest.flatMap(({ paths }) => paths);
    const bytes = Buffer.concat(shards.map((shard) => readFileSync(path.join(path.dirname(file), shard))));
    return [manifest.flatMap(({ weights }) => weights), new Uint8Array(bytes).buffer];
  });
}
