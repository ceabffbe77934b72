import { joined } from '../tensor-files/bytes';
import { checkFileSize, MissingFile, type OnBytes, type Place, type Reading } from './folder';

export type Fetch = (url: string, init: { signal?: AbortSignal }) => Promise<Response>;

/** Object stores answer 403 for a file that they do not have. */
const ABSENT = [403, 404, 410];

function failure(what: string): (cause: Error) => never {
  return (cause) => {
    throw new Error(`${what} (${(cause.cause as Error | undefined)?.message || cause.message})`, { cause });
  };
}

async function readBody(response: Response, onBytes: OnBytes): Promise<Uint8Array> {
  if (!response.body?.getReader) return new Uint8Array(await response.arrayBuffer());
  // Nothing is set aside for the size that the server claims, which for a compressed file is not its size anyway.
  const size = Number(response.headers.get('content-length')) || undefined;
  const [reader, chunks] = [response.body.getReader(), [] as Uint8Array[]];
  try {
    checkFileSize(size ?? 0);
    for (let loaded = 0; ;) {
      const { done, value } = await reader.read().catch(failure('the download broke off'));
      if (done) return joined(chunks);
      loaded += value.length;
      checkFileSize(loaded);
      chunks.push(value);
      onBytes(loaded, size);
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

async function download(url: URL, fetch: Fetch, { signal, onBytes }: Reading): Promise<Uint8Array> {
  const response = await fetch(url.href, { signal }).catch(failure('the request failed'));
  if (response.ok) return readBody(response, onBytes);
  response.body?.cancel?.().catch(() => undefined);
  const Failure = ABSENT.includes(response.status) ? MissingFile : Error;
  throw new Failure(`the server answered HTTP ${response.status} ${response.statusText}`.trimEnd());
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** A query, which often holds a token, is sent for every file, and is left out of errors. */
export function placeAtUrl(url: URL, fetch: Fetch = globalThis.fetch): Place {
  // A blob: or data: URL is one file, with nothing beside it.
  const isAlone = !url.pathname.startsWith('/');
  const mainName = isAlone ? '' : decoded(url.pathname.split('/').at(-1) as string) || undefined;
  const urlOf = (path: readonly string[]): URL => {
    // The user's own spelling may be the one that was signed.
    if (path.length === 1 && path[0] === mainName) return url;
    if (isAlone) throw new MissingFile(`a ${url.protocol} URL has no files beside it`);
    return new URL(`./${path.map(encodeURIComponent).join('/')}${url.search}`, url);
  };
  return {
    mainName,
    folder: {
      describe: (path) =>
        isAlone ? `the ${url.protocol} URL` : `${url.protocol}//${url.host}${urlOf(path).pathname}`,
      read: async (path, reading) => download(urlOf(path), fetch, reading),
    },
  };
}
