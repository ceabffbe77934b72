import type { Place } from './folder';
import { placeAtUrl } from './http';
import { type FileContent, isFileContent, pathOf, placeInMemory } from './memory';
import type { ReadOptions } from './model-files';

/** A path or a URL; the content of one file; files by their paths; or the `File`s that a user picked. */
export type ModelSource =
  | string
  | URL
  | FileContent
  | Readonly<Record<string, FileContent | string>>
  | ReadonlyMap<string, FileContent | string>
  | ArrayLike<File>;

/** Node's entry point sets this. Elsewhere a path is a URL relative to the page. */
export const localFiles: { locate?: (pathOrUrl: string) => Promise<Place> } = {};

async function locateByName(source: string, { fetch }: ReadOptions): Promise<Place> {
  const scheme = /^(blob|data|[a-z][\w+.-]+(?=:\/\/)):/i.exec(source)?.[1].toLowerCase() ?? 'file';
  if (!localFiles.locate || ['http', 'https', 'blob', 'data'].includes(scheme)) {
    const base = globalThis.document?.baseURI ?? globalThis.location?.href;
    try {
      return placeAtUrl(new URL(source, base), fetch);
    } catch (cause) {
      throw new Error(`${source.split('?')[0]}: it is not a valid URL`, { cause });
    }
  }
  if (scheme === 'file') return localFiles.locate(source);
  throw new Error(`${source.split('?')[0]}: a model comes from a path or a file:, http: or https: URL`);
}

function entriesOf(source: object): [string, unknown][] {
  if (isFileContent(source)) return [[pathOf(source), source]];
  if ({}.toString.call(source) === '[object Map]') return [...(source as Map<string, unknown>)];
  const isList = typeof (source as ArrayLike<File>).length === 'number';
  return isList
    ? Array.from(source as ArrayLike<File>, (file) => [pathOf(file), file])
    : Object.entries(source);
}

export async function locate(source: ModelSource, options: ReadOptions): Promise<Place> {
  if (typeof source === 'string' && source !== '') return locateByName(source, options);
  if (typeof (source as URL | undefined)?.href === 'string')
    return locateByName((source as URL).href, options);
  const entries = typeof source === 'object' && source !== null ? entriesOf(source) : [];
  if (entries.length === 0)
    throw new Error('expected the path or URL of a model, its bytes, or its files by name');
  const odd = entries.find(([, content]) => typeof content !== 'string' && !isFileContent(content));
  if (odd) throw new Error(`expected a model's files by name, but '${odd[0]}' is not bytes, a Blob or text`);
  return placeInMemory(entries as [string, FileContent | string][]);
}
