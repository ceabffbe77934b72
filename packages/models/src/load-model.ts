import { ready } from '@isotensor/core';
import type { ReadOptions } from './files/model-files';
import type { ModelSource } from './files/open';
import { withFiles } from './files/with-files';
import { checkOptions, formatOf, readMainFile } from './find-format';
import type { Format, FormatOptions } from './format';
import { Model } from './model';
import { checkRepeats, type ModelData } from './model-data';
import { type ModelSummary, summarize } from './summary';

export interface LoadOptions extends ReadOptions, FormatOptions {}

/** Reads a model and hands it to `use`. */
function withModel<Result>(
  caller: string,
  source: ModelSource,
  options: LoadOptions,
  use: (data: ModelData, format: Format) => Promise<Result> | Result,
): Promise<Result> {
  return withFiles(caller, source, options, async (files) => {
    const main = await readMainFile(files);
    const format = formatOf(main, files.mainName);
    checkOptions(format, options);
    const data = await format.read(main, files, options);
    files.finish();
    options.signal?.throwIfAborted();
    return use(data, format);
  });
}

/**
 * Loads a TensorFlow.js graph model, a SavedModel, a frozen GraphDef or a PaddlePaddle inference model.
 * The format is told from the content.
 * @param source the model's main file or its folder, as a path or a URL; or its bytes; or its files by name.
 * @example
 * const model = await loadModel('model.json');
 * const { scores } = await model.run({ image: zeros([1, 224, 224, 3]) });
 * model.dispose();
 */
export async function loadModel(source: ModelSource, options: LoadOptions = {}): Promise<Model> {
  return withModel('loadModel', source, options, async (data) => {
    checkRepeats(data.weights);
    await ready();
    options.signal?.throwIfAborted();
    return new Model(data);
  });
}

/**
 * Tells what a model is made of, and which of its ops cannot run. It takes what `loadModel` takes, and needs no
 * backend.
 * @example const { inputs, ops, unsupported } = await inspectModel('model.json');
 */
export async function inspectModel(source: ModelSource, options: LoadOptions = {}): Promise<ModelSummary> {
  return withModel('inspectModel', source, options, (data, { name }) => summarize(data, name));
}
