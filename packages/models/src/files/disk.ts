import { open, readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkFileSize, type Folder, MissingFile, type Place, type Reading } from './folder';

/** Progress is told, and an abort is heard, after this many bytes. */
const CHUNK_BYTES = 2 ** 23;

const isAbsent = (error: NodeJS.ErrnoException): boolean => ['ENOENT', 'ENOTDIR'].includes(error.code ?? '');

/** An accent is one character on most systems and two on macOS, and a copy from one to the other keeps its form. */
async function find(folder: string, path: string): Promise<{ file: string; size: number }> {
  for (const spelling of new Set([path, path.normalize('NFC'), path.normalize('NFD')])) {
    const file = join(folder, spelling);
    const found = await stat(file).catch((error) => (isAbsent(error) ? undefined : Promise.reject(error)));
    // Reading a pipe or a device might never end.
    if (found && !found.isFile()) throw new Error('it is not a regular file');
    if (found) return { file, size: found.size };
  }
  throw new MissingFile('there is no such file');
}

async function read(folder: string, path: string, reading: Reading): Promise<Uint8Array> {
  const { file, size } = await find(folder, path);
  const wanted = Math.min(size, reading.start ?? size);
  checkFileSize(wanted);
  const bytes = new Uint8Array(wanted);
  const handle = await open(file);
  try {
    for (let loaded = 0; loaded < wanted;) {
      reading.signal.throwIfAborted();
      const { bytesRead } = await handle.read(bytes, loaded, Math.min(CHUNK_BYTES, wanted - loaded), loaded);
      if (bytesRead === 0) return bytes.subarray(0, loaded);
      loaded += bytesRead;
      reading.onBytes(loaded, wanted);
    }
    return bytes;
  } finally {
    await handle.close();
  }
}

function folderAt(root: string): Folder {
  return {
    describe: (path) => join(root, ...path),
    read: (path, reading) => read(root, path.join('/'), reading),
    list: async () =>
      (await readdir(root, { withFileTypes: true })).map((entry) =>
        entry.isDirectory() ? `${entry.name}/` : entry.name,
      ),
  };
}

export async function placeOnDisk(pathOrUrl: string): Promise<Place> {
  // TensorFlow.js users write file://./model.json and file://models/a.json, which are paths and not URLs.
  const isUrl = /^file:(\/\/localhost)?\/(?!\/[^/])/i.test(pathOrUrl);
  const written = resolve(pathOrUrl.replace(/^file:\/\//i, ''));
  // They also put file:// before a path as it is, with a # or a % that a URL would read otherwise.
  const isPath = !isUrl || (await stat(written).catch(() => undefined));
  const path = isPath ? written : resolve(fileURLToPath(pathOrUrl));
  if ((await stat(path).catch(() => undefined))?.isDirectory()) return { folder: folderAt(path) };
  return { folder: folderAt(dirname(path)), mainName: basename(path) };
}
