import { ModelFiles, type ReadOptions } from './model-files';
import { locate, type ModelSource } from './open';

/** Lends a model's files to `use`. Every error on the way gets the name of the caller and of the file. */
export async function withFiles<Result>(
  caller: string,
  source: ModelSource,
  options: ReadOptions,
  use: (files: ModelFiles) => Promise<Result>,
): Promise<Result> {
  let files: ModelFiles | undefined;
  try {
    options.signal?.throwIfAborted();
    files = new ModelFiles(await locate(source, options), options);
    return await use(files);
  } catch (cause) {
    options.signal?.throwIfAborted();
    const message = (cause as Error | undefined)?.message ?? cause;
    throw new Error(`${caller}: ${files ? `${files.name}: ` : ''}${message}`, { cause });
  } finally {
    files?.close();
  }
}
