import { openAtUrl } from './http';
import type { ModelFiles, ReadOptions } from './model-files';

/** Node's entry point sets this. Elsewhere a path is a URL relative to the page. */
export const localFiles: { open?: (pathOrUrl: string, options: ReadOptions) => Promise<ModelFiles> } = {};

export async function openFiles(source: string, options: ReadOptions): Promise<ModelFiles> {
  const scheme = /^([a-z][\w+.-]+):\/\//i.exec(source)?.[1].toLowerCase() ?? 'file';
  if (!localFiles.open || scheme === 'http' || scheme === 'https') {
    return openAtUrl(new URL(source, globalThis.document?.baseURI ?? globalThis.location?.href), options);
  }
  if (scheme !== 'file') throw new Error(`a model comes from a path or a file:, http: or https: URL`);
  return localFiles.open(source, options);
}
