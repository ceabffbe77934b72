import { asUint8Array, type Bytes } from '../tensor-files/bytes';
import { checkFileSize, MissingFile, type Place, type Reading } from './folder';

/** The content of one file. A `File` is a `Blob`. */
export type FileContent = Bytes | Blob;

// Neither goes by instanceof, which fails for what another frame or a test's sandbox has made.
function isBlob(value: unknown): value is Blob {
  return typeof (value as Blob | undefined)?.arrayBuffer === 'function' && 'size' in (value as Blob);
}

export function isFileContent(value: unknown): value is FileContent {
  return ArrayBuffer.isView(value) || isBlob(value) || /ArrayBuffer\]$/.test({}.toString.call(value));
}

/** Where a picked or dropped file lay, as far as the browser tells. */
export function pathOf(content: unknown): string {
  const { name = '', webkitRelativePath } = (content ?? {}) as Partial<File>;
  return webkitRelativePath || name;
}

async function bytesOf(content: FileContent | string, { start }: Reading): Promise<Uint8Array> {
  if (typeof content === 'string') return new TextEncoder().encode(content);
  if (isBlob(content)) {
    checkFileSize(start ?? content.size);
    return new Uint8Array(await content.slice(0, start).arrayBuffer());
  }
  checkFileSize(start ?? content.byteLength);
  return asUint8Array(content).subarray(0, start);
}

const segmentsOf = (path: string): string[] =>
  path
    .normalize()
    .split(/[/\\]/)
    .filter((segment) => segment !== '' && segment !== '.');

/** The paths without the folders that all of them lie in, as those of a picked folder do. */
function withoutRoot(paths: readonly string[][]): string[] {
  let depth = 0;
  while (paths.every((path) => path.length > depth + 1 && path[depth] === paths[0][depth])) depth++;
  return paths.map((path) => path.slice(depth).join('/'));
}

/** Files that the user holds, by path. There is at least one, and if only one, it is the main file. */
export function placeInMemory(entries: readonly (readonly [string, FileContent | string])[]): Place {
  const paths = withoutRoot(entries.map(([path]) => segmentsOf(path)));
  const contents = new Map(paths.map((path, i) => [path, entries[i][1]]));
  if (contents.size < paths.length) throw new Error('two of the files have the same name');
  const read = async (path: readonly string[], reading: Reading): Promise<Uint8Array> => {
    // Files that were picked one by one have lost their folders.
    const content =
      contents.get(path.join('/').normalize()) ?? contents.get(path[path.length - 1].normalize());
    if (content !== undefined) return bytesOf(content, reading);
    throw new MissingFile(
      "it is not among the files that were given. Give all of the model's files, by name",
    );
  };
  return {
    mainName: paths.length === 1 ? paths[0] : undefined,
    folder: {
      describe: (path) => path.join('/') || (paths.length === 1 ? 'the given bytes' : 'the given files'),
      read,
      list: async () => [...new Set(paths.map((path) => path.replace(/\/.*/s, '/')))],
    },
  };
}
