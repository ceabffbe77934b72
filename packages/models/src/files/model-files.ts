import { inContext } from '../error-context';
import { type Folder, MissingFile, pathInFolder, type Place, type Reading } from './folder';
import type { Fetch } from './http';
import { type LoadProgress, ProgressMeter } from './progress';
import { refuseStandIn } from './stand-ins';

export interface ReadOptions {
  /** Cancels the load. */
  readonly signal?: AbortSignal;
  /** Called as the bytes of the model's files arrive. */
  readonly onProgress?: (progress: LoadProgress) => void;
  /** Stands in for the global `fetch`, to add headers for instance. */
  readonly fetch?: Fetch;
}

const PARALLEL_READS = 8;

/** A file that is too long by less is read, since its content may tell what went wrong. */
const SPARE_BYTES = 2 ** 22;

/** An error about a file beside the main one. */
export function inFile(kind: string, path: string, cause: unknown): Error {
  return inContext(`the ${kind} '${path}'`, cause);
}

/** The files of a model during one load: its main file, and those that the main file names. */
export class ModelFiles {
  /** The main file's name within its folder, once it is known. Bytes without a name have ''. */
  mainName: string | undefined;
  private readonly folder: Folder;
  private within: readonly string[] = [];
  private readonly meter: ProgressMeter;
  private readonly controller = new AbortController();
  private readonly abort = (): void => this.controller.abort(this.options.signal?.reason);

  constructor(
    { folder, mainName }: Place,
    private readonly options: ReadOptions,
  ) {
    this.folder = folder;
    this.mainName = mainName;
    this.meter = new ProgressMeter(options.onProgress);
    if (options.signal?.aborted) this.abort();
    options.signal?.addEventListener('abort', this.abort);
  }

  /** The main file, or else the folder, as errors name it. */
  get name(): string {
    return this.folder.describe([...this.within, ...(this.mainName === undefined ? [] : [this.mainName])]);
  }

  /** Whether the start of a file can be read without the rest. */
  get canPeek(): boolean {
    return this.folder.list !== undefined;
  }

  /** The names of the files beside the main one. A server does not tell them. */
  async list(): Promise<string[] | undefined> {
    return this.folder.list?.();
  }

  /** Takes the name of a server's file for that of a folder, and gives the function that takes this back. */
  enter(name: string): (() => void) | undefined {
    if (this.canPeek || name === '') return undefined;
    this.within = [name];
    return () => {
      this.within = [];
      this.mainName = name;
    };
  }

  peek(name: string, byteCount: number): Promise<Uint8Array> {
    return this.transfer([name], { start: byteCount, onBytes: () => undefined });
  }

  readMain(name: string): Promise<Uint8Array> {
    this.mainName = name;
    return this.readWhole([name]);
  }

  /**
   * @param path as the model gives it. It is refused if it leads out of the folder.
   * @param kind what errors call the file.
   * @param mostBytes a file that is far longer than this is not read to its end.
   */
  async read(path: string, kind = 'file', mostBytes = Infinity): Promise<Uint8Array> {
    try {
      return await this.readWhole(pathInFolder(path), mostBytes);
    } catch (cause) {
      throw inFile(kind, path, cause);
    }
  }

  async readIfPresent(path: string, kind?: string): Promise<Uint8Array | undefined> {
    return this.read(path, kind).catch((error: Error) =>
      error.cause instanceof MissingFile ? undefined : Promise.reject(error),
    );
  }

  /**
   * Reads several files side by side, and none if a path is bad or is there twice.
   * @param byteCount the sum of their sizes, as far as it is known.
   */
  async readAll(
    paths: readonly string[],
    kind: string,
    byteCount = 0,
    mostBytes = Infinity,
  ): Promise<Uint8Array[]> {
    const seen = new Set<string>();
    for (const path of paths) {
      try {
        const key = pathInFolder(path).join('/');
        if (seen.has(key)) throw new Error('it is listed twice');
        seen.add(key);
      } catch (cause) {
        throw inFile(kind, path, cause);
      }
    }
    this.meter.expect(byteCount);
    const contents: Uint8Array[] = new Array(paths.length);
    let next = 0;
    const work = async (): Promise<void> => {
      for (let i = next++; i < paths.length; i = next++)
        contents[i] = await this.read(paths[i], kind, mostBytes);
    };
    await Promise.all(Array.from({ length: PARALLEL_READS }, work));
    return contents;
  }

  /** Reports that all has been read. */
  finish(): void {
    this.meter.finish();
  }

  /** Stops the transfers that are still going on. */
  close(): void {
    this.options.signal?.removeEventListener('abort', this.abort);
    this.controller.abort();
  }

  private async readWhole(path: readonly string[], mostBytes = Infinity): Promise<Uint8Array> {
    const follow = this.meter.follow(path.join('/'));
    const onBytes: Reading['onBytes'] = (loaded, size) => {
      if (Math.max(loaded, size ?? 0) > mostBytes + SPARE_BYTES) {
        throw new Error(`it is too long for this model, which has ${mostBytes} bytes for it at most`);
      }
      if (!this.controller.signal.aborted) follow(loaded, size);
    };
    const bytes = await this.transfer(path, { onBytes });
    refuseStandIn(bytes);
    onBytes(bytes.length, bytes.length);
    return bytes;
  }

  /** It ends with an abort even if the user's own `fetch` does not. */
  private transfer(path: readonly string[], reading: Omit<Reading, 'signal'>): Promise<Uint8Array> {
    const { signal } = this.controller;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      // A signal for each transfer, because Node's fetch leaves its listeners on the one that it is given.
      const own = new AbortController();
      const stop = (): void => {
        own.abort(signal.reason);
        reject(signal.reason);
      };
      signal.addEventListener('abort', stop);
      this.folder
        .read([...this.within, ...path], { ...reading, signal: own.signal })
        .finally(() => signal.removeEventListener('abort', stop))
        .then(resolve, reject);
    });
  }
}
