// From a URL to the handlers that can save to it or load from it.
import { sharedState } from '../shared-state';
import { browserDownloads } from './browser-files';
import { http, isHTTPScheme } from './http';
import { indexedDBStore } from './indexed-db';
import { localStorageStore } from './local-storage';
import { getModelArtifactsInfoForJSON } from './model-json';
import type { ModelStore } from './model-store';
import type { IOHandler, LoadOptions } from './types';

type Route = IOHandler | null | undefined;

/** Gives `null` for a URL that is not its own. */
export type IORouter = { route(url: string | string[], loadOptions?: LoadOptions): Route }['route'];

const DOWNLOADS = 'downloads://';

/** Those that this host has. */
export function stores(): ModelStore[] {
  return [localStorageStore, indexedDBStore].filter((store) => store.isAvailable());
}

export function storeAt(url: string): { store: ModelStore; path: string } | undefined {
  const store = stores().find(({ scheme }) => url.startsWith(scheme));
  return store && { store, path: url.slice(store.scheme.length) };
}

function builtIn(url: string | string[], options?: LoadOptions): Route {
  if (typeof url !== 'string') return null;
  if (isHTTPScheme(url)) return http(url, options);
  const found = storeAt(url);
  if (!found) return null;
  const { store, path } = found;
  if (path === '') throw new Error(`the model needs a name after ${url}`);
  return {
    load: () => store.load(path),
    async save(artifacts) {
      const modelArtifactsInfo = getModelArtifactsInfoForJSON(artifacts);
      await store.save(path, artifacts, modelArtifactsInfo);
      return { modelArtifactsInfo };
    },
  };
}

function downloads(url: string | string[]): Route {
  const isMine = typeof document !== 'undefined' && typeof url === 'string' && url.startsWith(DOWNLOADS);
  return isMine ? browserDownloads(url.slice(DOWNLOADS.length)) : null;
}

const routers = sharedState<Record<keyof IOHandler, IORouter[]>>('routers', () => ({
  save: [builtIn, downloads],
  load: [builtIn],
}));

export function registerSaveRouter(router: IORouter): void {
  routers.save.push(router);
}

export function registerLoadRouter(router: IORouter): void {
  routers.load.push(router);
}

export function getSaveHandlers(url: string | string[]): IOHandler[] {
  return routers.save.flatMap((route) => route(url) ?? []);
}

export function getLoadHandlers(url: string | string[], loadOptions?: LoadOptions): IOHandler[] {
  return routers.load.flatMap((route) => route(url, loadOptions) ?? []);
}
