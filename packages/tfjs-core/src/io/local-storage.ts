// The keys and their contents are those of TensorFlow.js, so that each library opens what the other stored.
import { CompositeArrayBuffer } from './composite-array-buffer';
import { detailsOf } from './model-json';
import { type ModelStore, noSuchModel } from './model-store';
import { arrayBufferToBase64String, base64StringToArrayBuffer } from './text';
import type { ModelArtifacts, ModelArtifactsInfo, ModelDetails } from './types';

const PARTS = ['info', 'model_topology', 'weight_specs', 'weight_data', 'model_metadata'] as const;
const INFO_KEY = /^tensorflowjs_models\/(.+)\/info$/s;

type Part = (typeof PARTS)[number];
type Texts = Partial<Record<Part, string | null>>;

const keyOf = (path: string, part: Part): string => `tensorflowjs_models/${path}/${part}`;
const read = (path: string, part: Part): string | null => window.localStorage.getItem(keyOf(path, part));

/** The old parts go first, so that the new ones have their room. */
function replace(path: string, texts: Texts): void {
  for (const part of PARTS) window.localStorage.removeItem(keyOf(path, part));
  for (const part of PARTS) {
    const text = texts[part];
    if (text != null) window.localStorage.setItem(keyOf(path, part), text);
  }
}

function infoOf(path: string): ModelArtifactsInfo {
  return JSON.parse(read(path, 'info') ?? noSuchModel(localStorageStore, path)) as ModelArtifactsInfo;
}

export const localStorageStore: ModelStore = {
  scheme: 'localstorage://',

  isAvailable: () => typeof window !== 'undefined' && 'localStorage' in window,

  async save(path, artifacts, info) {
    const texts: Texts = {
      info: JSON.stringify(info),
      model_topology: JSON.stringify(artifacts.modelTopology),
      weight_specs: JSON.stringify(artifacts.weightSpecs ?? []),
      weight_data: arrayBufferToBase64String(CompositeArrayBuffer.join(artifacts.weightData)),
      model_metadata: JSON.stringify(detailsOf(artifacts)),
    };
    const before: Texts = Object.fromEntries(PARTS.map((part) => [part, read(path, part)]));
    try {
      replace(path, texts);
    } catch (cause) {
      replace(path, before);
      throw new Error(
        `local storage has no room for the model '${path}', whose weights are ${info.weightDataBytes} bytes. ` +
          'indexeddb:// holds more.',
        { cause },
      );
    }
  },

  async load(path) {
    infoOf(path);
    const needed = (part: Part): string => {
      const text = read(path, part);
      if (text === null) throw new Error(`the model at ${this.scheme}${path} has lost its ${part}`);
      return text;
    };
    return {
      modelTopology: JSON.parse(needed('model_topology')) as ModelArtifacts['modelTopology'],
      weightSpecs: JSON.parse(needed('weight_specs')) as ModelArtifacts['weightSpecs'],
      weightData: base64StringToArrayBuffer(needed('weight_data')),
      ...detailsOf(JSON.parse(read(path, 'model_metadata') ?? '{}') as ModelDetails),
    };
  },

  async listModels() {
    const { localStorage } = window;
    const keys = Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i) ?? '');
    const paths = keys.flatMap((key) => INFO_KEY.exec(key)?.[1] ?? []);
    return Object.fromEntries(paths.map((path) => [path, infoOf(path)]));
  },

  async removeModel(path) {
    const info = infoOf(path);
    replace(path, {});
    return info;
  },
};
