// What TensorFlow.js's CPU backend computes. It is slow, so each answer is kept on disk.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import '@tensorflow/tfjs-backend-cpu';
import type { GraphModel } from '@tensorflow/tfjs-converter';
import * as tfjs from '@tensorflow/tfjs-core';
import { messageOf } from '../command';
import { loadTfjsModel } from '../tfjs-model';
import type { PlainTensor, PlainTensors } from './inputs';

export type Answer = { outputs: PlainTensors } | { failure: string };

/** Its plain way refuses models with branches or loops, and the other warns about those without. */
async function execute(
  model: GraphModel,
  feeds: tfjs.NamedTensorMap,
  names: string[],
): Promise<tfjs.Tensor | tfjs.Tensor[]> {
  try {
    return model.execute(feeds, names);
  } catch {
    return model.executeAsync(feeds, names);
  }
}

async function compute(file: string, inputs: PlainTensors, names: string[]): Promise<PlainTensors> {
  const model = await loadTfjsModel(file);
  const feeds = Object.fromEntries(
    Object.entries(inputs).map(([name, { values, shape, dtype }]) => [
      name,
      tfjs.tensor(values, shape, dtype),
    ]),
  );
  try {
    const results = [await execute(model, feeds, names)].flat();
    const plain = results.map((x) => ({ shape: x.shape, dtype: x.dtype, values: x.dataSync() }));
    tfjs.dispose(results);
    return Object.fromEntries(names.map((name, i) => [name, plain[i] as PlainTensor]));
  } finally {
    tfjs.dispose(feeds);
    model.dispose();
  }
}

export async function askPeer(
  file: string,
  inputs: PlainTensors,
  names: string[],
  cache: string,
): Promise<Answer> {
  const hash = createHash('sha256').update(readFileSync(file));
  hash.update(JSON.stringify([tfjs.version_core, Object.keys(inputs), names]));
  for (const { values, shape } of Object.values(inputs)) hash.update(`${shape}`).update(values);
  const kept = path.join(cache, `${path.basename(file, '.json')}-${hash.digest('hex').slice(0, 16)}`);
  if (existsSync(kept)) return deserialize(readFileSync(kept));
  const answer = await compute(file, inputs, names).then(
    (outputs) => ({ outputs }),
    (error) => ({ failure: messageOf(error) }),
  );
  mkdirSync(cache, { recursive: true });
  writeFileSync(`${kept}.${process.pid}`, serialize(answer));
  renameSync(`${kept}.${process.pid}`, kept);
  return answer;
}
