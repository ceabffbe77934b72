/** Tells how much of a file has come, and its size if that is known. */
export type OnBytes = (loaded: number, size: number | undefined) => void;

export interface Reading {
  readonly signal: AbortSignal;
  readonly onBytes: OnBytes;
  /** Only so many bytes from the start are wanted. It is given only to a folder that lists its files. */
  readonly start?: number;
}

/** A place that holds files: on a disk, on a server or in memory. Paths are segments that cannot leave it. */
export interface Folder {
  /** A file, or the folder itself, as errors name it. */
  describe(path: readonly string[]): string;
  read(path: readonly string[], reading: Reading): Promise<Uint8Array>;
  /** The names of what lies directly in it. A server cannot tell them. */
  list?(): Promise<string[]>;
}

/** Where a model is: a folder, and the name of its main file if the user gave that. */
export interface Place {
  readonly folder: Folder;
  readonly mainName?: string;
}

export class MissingFile extends Error {}

/** It is protobuf's own limit, and more than a tensor's bytes can be indexed with. */
const MAX_FILE_BYTES = 2 ** 31 - 1;

export function checkFileSize(size: number): void {
  if (size > MAX_FILE_BYTES) throw new Error(`it has ${size} bytes, and a file must be smaller than 2 GiB`);
}

/** The segments of a path that a model names. It must not lead out of the model's folder. */
export function pathInFolder(path: string): string[] {
  const segments = path.split(/[/\\]/).filter((segment) => segment !== '.' && segment !== '');
  if (/^([/\\]|[a-z]:|[a-z][\w+.-]*:[/\\])/i.test(path) || segments.includes('..') || segments.length === 0) {
    throw new Error("its path leads out of the model's folder");
  }
  return segments;
}
