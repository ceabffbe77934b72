import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MAIN_FILE, type ModelFiles, type ReadOptions } from './model-files';

function explain(cause: NodeJS.ErrnoException): never {
  throw cause.code === 'ENOENT' ? new Error('there is no such file', { cause }) : cause;
}

async function read(file: string, { signal }: ReadOptions): Promise<Uint8Array> {
  // Reading a pipe or a device might never end.
  if (!(await stat(file).catch(explain)).isFile()) throw new Error('it is not a regular file');
  return readFile(file, { signal });
}

/** model.json, or else the folder's only JSON file. */
async function mainFileIn(folder: string): Promise<string> {
  const names = await readdir(folder);
  const candidates = names.includes(MAIN_FILE) ? [MAIN_FILE] : names.filter((name) => /\.json$/i.test(name));
  if (candidates.length === 1) return join(folder, candidates[0]);
  const hint = candidates.length > 1 ? `. Name one of its JSON files, such as ${candidates[0]}` : '';
  throw new Error(`the folder has no ${MAIN_FILE}${hint}`);
}

export async function openOnDisk(pathOrUrl: string, options: ReadOptions): Promise<ModelFiles> {
  // TensorFlow.js users write file://./model.json and file://models/a.json, which are paths and not URLs.
  const isUrl = /^file:(\/\/localhost)?\/(?!\/[^/])/i.test(pathOrUrl);
  const path = resolve(isUrl ? fileURLToPath(pathOrUrl) : pathOrUrl.replace(/^file:\/\//i, ''));
  const main = (await stat(path).catch(explain)).isDirectory() ? await mainFileIn(path) : path;
  return {
    name: main,
    readMain: () => read(main, options),
    readBeside: (segments) => read(join(dirname(main), ...segments), options),
  };
}
