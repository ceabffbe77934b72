import { dispose, type NamedTensorMap } from '@isotensor/core';
import { ENV } from '../runtime/environment';
import { decodeSome } from './decode-weights';
import { getWeightSpecs } from './model-json';
import type { LoadOptions, RequestDetails, WeightsManifestConfig } from './types';

type Fetch = (url: string, init?: RequestInit, details?: RequestDetails) => Promise<Response>;

/** Fetches as the options say, and throws unless the server agrees. */
export async function request(options: LoadOptions, ...args: Parameters<Fetch>): Promise<Response> {
  const send: Fetch = options.fetchFunc ?? ((...given) => ENV.platform.fetch(...given));
  const response = await send(...args);
  // Stand-ins for fetch often leave `ok` out.
  if (response.ok === false)
    throw new Error(`the request to ${args[0]} failed with status ${response.status}`);
  return response;
}

function requestWeights(url: string, options: LoadOptions): Promise<Response> {
  return request(options, url, options.requestInit, { isBinary: true });
}

/** Fetches all the files at once. Progress counts two steps for each: its answer and its end. */
export function loadWeightsAsArrayBuffer(urls: string[], options: LoadOptions = {}): Promise<ArrayBuffer[]> {
  let steps = 0;
  const step = <T>(value: T): T => {
    options.onProgress?.(++steps / (2 * urls.length));
    return value;
  };
  return Promise.all(
    urls.map(async (url) => step(await step(await requestWeights(url, options)).arrayBuffer())),
  );
}

/** Fetches each file when the one before it has been read. */
export function streamWeights(urls: string[], options: LoadOptions): ReadableStream<ArrayBuffer> {
  let [finished, reader]: [number, ReadableStreamDefaultReader<Uint8Array>?] = [0];
  options.onProgress?.(0);
  return new ReadableStream<ArrayBuffer | Uint8Array>({
    async pull(controller) {
      while (finished < urls.length) {
        reader ??= (await requestWeights(urls[finished], options)).body?.getReader();
        const chunk = await reader?.read();
        if (chunk?.value) return controller.enqueue(chunk.value);
        reader = undefined;
        finished++;
        options.onProgress?.(finished / urls.length);
      }
      controller.close();
    },
    cancel: (reason) => reader?.cancel(reason),
  }) as ReadableStream<ArrayBuffer>;
}

/** Gives a function like `loadWeights` that reads files with a function of yours. */
export function weightsLoaderFactory(
  fetchWeightsFunction: (fetchUrls: string[]) => Promise<ArrayBuffer[]>,
): (
  manifest: WeightsManifestConfig,
  filePathPrefix?: string,
  weightNames?: string[],
) => Promise<NamedTensorMap> {
  return async (manifest, filePathPrefix = '', weightNames) => {
    const listed = new Set(getWeightSpecs(manifest).map(({ name }) => name));
    const wanted = new Set(weightNames ?? listed);
    const missing = [...wanted].filter((name) => !listed.has(name));
    if (missing.length > 0) {
      throw new Error(
        `the manifest has no weight named ${missing.join(' or ')}. It has ${[...listed].join(', ')}`,
      );
    }
    const groups = manifest.filter(({ weights }) => weights.some(({ name }) => wanted.has(name)));
    const folder = filePathPrefix.endsWith('/') ? filePathPrefix : `${filePathPrefix}/`;
    const files = [
      ...(await fetchWeightsFunction(groups.flatMap(({ paths }) => paths.map((path) => folder + path)))),
    ];
    const decoded: NamedTensorMap[] = [];
    try {
      for (const { paths, weights } of groups) {
        decoded.push(decodeSome(files.splice(0, paths.length), weights, (name) => wanted.has(name)));
      }
    } catch (error) {
      dispose(decoded);
      throw error;
    }
    return Object.fromEntries(decoded.flatMap((weights) => Object.entries(weights)));
  };
}

/** Fetches the weights of a manifest: all of them, or only the groups that hold the named ones. */
export function loadWeights(
  manifest: WeightsManifestConfig,
  filePathPrefix?: string,
  weightNames?: string[],
  requestInit?: RequestInit,
): Promise<NamedTensorMap> {
  const load = weightsLoaderFactory((urls) => loadWeightsAsArrayBuffer(urls, { requestInit }));
  return load(manifest, filePathPrefix, weightNames);
}
