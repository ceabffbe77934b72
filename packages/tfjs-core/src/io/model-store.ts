import type { ModelArtifacts, ModelArtifactsInfo, ModelStoreManager } from './types';

/** Where a browser keeps models, each under a path. */
export interface ModelStore extends ModelStoreManager {
  /** With its `://`. */
  readonly scheme: string;
  isAvailable(): boolean;
  /** If it fails, what was under the path before is still there. */
  save(path: string, artifacts: ModelArtifacts, info: ModelArtifactsInfo): Promise<void>;
  load(path: string): Promise<ModelArtifacts>;
}

export function noSuchModel({ scheme }: ModelStore, path: string): never {
  throw new Error(`there is no model at ${scheme}${path}`);
}
