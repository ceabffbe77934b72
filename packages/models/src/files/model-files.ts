export interface ReadOptions {
  /** Cancels the load. */
  readonly signal?: AbortSignal;
  /** Stands in for the global `fetch`, to add headers for instance. */
  readonly fetch?: (url: string, init: { signal?: AbortSignal }) => Promise<Response>;
}

/** A model's main file, and the folder that it lies in. */
export interface ModelFiles {
  /** The main file, as errors name it. */
  readonly name: string;
  readMain(): Promise<Uint8Array>;
  /** @param segments a path that `pathInFolder` has passed. */
  readBeside(segments: readonly string[]): Promise<Uint8Array>;
}

/** What a folder is taken to mean. */
export const MAIN_FILE = 'model.json';

/** The segments of a path that a model names. It must not lead out of the model's folder. */
export function pathInFolder(path: string): string[] {
  const segments = path.split(/[/\\]/).filter((segment) => segment !== '.' && segment !== '');
  if (/^([/\\]|[a-z]:|[a-z][\w+.-]*:[/\\])/i.test(path) || segments.includes('..') || segments.length === 0) {
    throw new Error("its path leads out of the model's folder");
  }
  return segments;
}
