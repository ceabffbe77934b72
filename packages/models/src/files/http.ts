import { MAIN_FILE, type ModelFiles, type ReadOptions } from './model-files';

async function download(url: URL, { signal, fetch = globalThis.fetch }: ReadOptions): Promise<Uint8Array> {
  const response = await fetch(url.href, { signal }).catch((cause: Error) => {
    const reason = (cause.cause as Error | undefined)?.message || cause.message;
    throw new Error(`the request failed (${reason})`, { cause });
  });
  if (response.ok) return new Uint8Array(await response.arrayBuffer());
  await response.body?.cancel();
  throw new Error(`the server answered HTTP ${response.status} ${response.statusText}`.trimEnd());
}

/** A query, which often holds a token, is sent for every file, and is left out of errors. */
export function openAtUrl(url: URL, options: ReadOptions): ModelFiles {
  const beside = (segments: readonly string[]): URL =>
    new URL(`./${segments.map(encodeURIComponent).join('/')}${url.search}`, url);
  const main = url.pathname.endsWith('/') ? beside([MAIN_FILE]) : url;
  return {
    name: `${main.protocol}//${main.host}${main.pathname}`,
    readMain: () => download(main, options),
    readBeside: (segments) => download(beside(segments), options),
  };
}
