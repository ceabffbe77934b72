import { CompositeArrayBuffer } from './composite-array-buffer';
import { loadWeightsAsArrayBuffer, request, streamWeights } from './fetch-weights';
import {
  checkedModelJSON,
  getModelArtifactsForJSON,
  getModelArtifactsInfoForJSON,
  getWeightSpecs,
  modelJSONText,
  notModelJSON,
} from './model-json';
import type {
  IOHandler,
  LoadOptions,
  ModelArtifacts,
  ModelJSON,
  SaveResult,
  WeightsManifestConfig,
} from './types';

const [JSON_FIELD, WEIGHTS_FIELD] = ['model.json', 'model.weights.bin'];

class HTTPRequest implements IOHandler {
  constructor(
    readonly path: string,
    private readonly options: LoadOptions,
  ) {
    if (typeof path !== 'string' || path === '') throw new Error('http: the URL must be text, and not empty');
    if (options.requestInit?.body != null) {
      throw new Error('http: requestInit must have no body, since the model is the body');
    }
    if (options.fetchFunc != null && typeof options.fetchFunc !== 'function') {
      throw new Error(`http: fetchFunc must be a function, but is ${typeof options.fetchFunc}`);
    }
  }

  async save(artifacts: ModelArtifacts): Promise<SaveResult> {
    const modelArtifactsInfo = getModelArtifactsInfoForJSON(artifacts);
    const body = new FormData();
    const attach = (name: string, contents: BlobPart, type: string): void =>
      body.append(name, new Blob([contents], { type }), name);
    attach(JSON_FIELD, modelJSONText(artifacts, `./${WEIGHTS_FIELD}`), 'application/json');
    if (artifacts.weightData != null) {
      attach(WEIGHTS_FIELD, CompositeArrayBuffer.join(artifacts.weightData), 'application/octet-stream');
    }
    const response = await request(this.options, this.path, {
      method: 'POST',
      ...this.options.requestInit,
      body,
    });
    return { modelArtifactsInfo, responses: [response] };
  }

  async load(): Promise<ModelArtifacts> {
    const json = await this.loadJSON();
    if (this.options.streamWeights && json.weightsManifest) {
      const urls = await this.weightUrls(json.weightsManifest);
      const weightSpecs = getWeightSpecs(json.weightsManifest);
      return { ...json, weightSpecs, getWeightStream: () => streamWeights(urls, this.options) };
    }
    return getModelArtifactsForJSON(json, async (manifest) => [
      getWeightSpecs(manifest),
      await loadWeightsAsArrayBuffer(await this.weightUrls(manifest), this.options),
    ]);
  }

  private async loadJSON(): Promise<ModelJSON> {
    const response = await request(this.options, this.path, this.options.requestInit ?? {});
    try {
      return checkedModelJSON((await response.json()) as ModelJSON, this.path);
    } catch (cause) {
      throw (cause as Error)?.name === 'SyntaxError' ? notModelJSON(this.path, cause) : cause;
    }
  }

  /** The files are beside model.json, and get its query, which may hold a token. */
  private weightUrls(manifest: WeightsManifestConfig): Promise<string[]> {
    const { weightPathPrefix, weightUrlConverter } = this.options;
    const nameStart = this.path.lastIndexOf('/') + 1;
    const queryStart = this.path.indexOf('?', nameStart);
    const folder = weightPathPrefix || this.path.slice(0, nameStart);
    const query = queryStart < 0 ? '' : this.path.slice(queryStart);
    const names = manifest.flatMap(({ paths }) => paths);
    return Promise.all(names.map((name) => weightUrlConverter?.(name) ?? folder + name + query));
  }
}

export function isHTTPScheme(url: string): boolean {
  return /^https?:\/\//.test(url);
}

/**
 * A handler that fetches a model.json and its weight files, or posts a model as a form with the files
 * `model.json` and `model.weights.bin`.
 */
export function http(path: string, loadOptions?: LoadOptions): IOHandler {
  return new HTTPRequest(path, loadOptions ?? {});
}
