import { ready } from '@isotensor/core';
import type { ReadOptions } from './files/model-files';
import { openFiles } from './files/open';
import { Model } from './model';
import { readGraphModel } from './tfjs/graph-model';

export interface LoadOptions extends ReadOptions {
  /** Which of the model's signatures to use. A TensorFlow.js model has only `serving_default`. */
  readonly signature?: string;
}

/**
 * Loads a TensorFlow.js graph model.
 * @param source its model.json or the folder of that, as a path or a URL.
 * @example
 * const model = await loadModel('detector/model.json');
 * const { boxes } = await model.run({ image });
 * model.dispose();
 */
export async function loadModel(source: string | URL, options: LoadOptions = {}): Promise<Model> {
  if (source === '' || (typeof source !== 'string' && typeof source?.href !== 'string')) {
    throw new Error('loadModel: expected the path or URL of a model');
  }
  let name = String(source);
  try {
    const files = await openFiles(name, options);
    name = files.name;
    const data = await readGraphModel(files, options.signature);
    await ready();
    options.signal?.throwIfAborted();
    return new Model(data);
  } catch (cause) {
    options.signal?.throwIfAborted();
    throw new Error(`loadModel: ${name}: ${(cause as Error).message}`, { cause });
  }
}
