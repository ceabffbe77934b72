// What can be done to stored models by their URLs.
import { getLoadHandlers, getSaveHandlers, storeAt, stores } from './routers';
import type { IOHandler, ModelArtifactsInfo } from './types';

function storeFor(url: string, action: string): NonNullable<ReturnType<typeof storeAt>> {
  const found = storeAt(url);
  if (found) return found;
  const schemes = stores().map(({ scheme }) => scheme);
  const known =
    schemes.length > 0 ? `it must start with ${schemes.join(' or ')}` : 'only browsers have stores';
  throw new Error(`${action}: '${url}' is in no store of models: ${known}`);
}

function only<Verb extends keyof IOHandler>(
  handlers: IOHandler[],
  verb: Verb,
  url: string,
): Required<IOHandler> {
  if (handlers.length === 1 && handlers[0][verb]) return handlers[0] as Required<IOHandler>;
  throw new Error(`${handlers.length > 1 ? 'more than one handler' : 'no handler'} can ${verb} '${url}'`);
}

/** The models in local storage and IndexedDB, by their URLs. */
export async function listModels(): Promise<Record<string, ModelArtifactsInfo>> {
  const all: Record<string, ModelArtifactsInfo> = {};
  for (const store of stores()) {
    for (const [path, info] of Object.entries(await store.listModels())) all[store.scheme + path] = info;
  }
  return all;
}

export async function removeModel(url: string): Promise<ModelArtifactsInfo> {
  const { store, path } = storeFor(url, 'removeModel');
  return store.removeModel(path);
}

/** Loads from one URL and saves to another, of any schemes. */
export async function copyModel(sourceURL: string, destURL: string): Promise<ModelArtifactsInfo> {
  if (sourceURL === destURL) throw new Error(`a model cannot be copied or moved onto itself, '${sourceURL}'`);
  const source = only(getLoadHandlers(sourceURL), 'load', sourceURL);
  const destination = only(getSaveHandlers(destURL), 'save', destURL);
  return (await destination.save(await source.load())).modelArtifactsInfo;
}

/** The source is removed only once the copy has been saved. */
export async function moveModel(sourceURL: string, destURL: string): Promise<ModelArtifactsInfo> {
  const { store, path } = storeFor(sourceURL, 'moveModel');
  const info = await copyModel(sourceURL, destURL);
  await store.removeModel(path);
  return info;
}
