// Models as files that a visitor downloads or picks.
import { CompositeArrayBuffer } from './composite-array-buffer';
import {
  getModelArtifactsForJSON,
  getModelArtifactsInfoForJSON,
  getWeightSpecs,
  modelJSONText,
  parseModelJSON,
} from './model-json';
import { basename } from './text';
import type { IOHandler, ModelArtifacts, WeightsManifestConfig } from './types';

/** A browser tells nobody when it has read a download's address. */
const DOWNLOAD_LIFETIME_MS = 60_000;

async function download(name: string, contents: BlobPart, type: string): Promise<void> {
  const link = document.createElement('a');
  link.download = name;
  link.href = URL.createObjectURL(new Blob([contents], { type }));
  // Some browsers drop a download that starts in the same task as another.
  await new Promise((resolve) => setTimeout(resolve));
  link.dispatchEvent(new MouseEvent('click'));
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFETIME_MS);
}

/** A handler that downloads `NAME.json` and `NAME.weights.bin`. */
export function browserDownloads(name: string): IOHandler {
  const [jsonName, weightsName] = ['json', 'weights.bin'].map((ending) => `${name || 'model'}.${ending}`);
  return {
    async save(artifacts) {
      const modelArtifactsInfo = getModelArtifactsInfoForJSON(artifacts);
      await download(jsonName, modelJSONText(artifacts, `./${weightsName}`), 'application/json');
      if (artifacts.weightData != null) {
        await download(
          weightsName,
          CompositeArrayBuffer.join(artifacts.weightData),
          'application/octet-stream',
        );
      }
      return { modelArtifactsInfo };
    },
  };
}

/** A picked file has no folder, so the manifest's paths are matched by their last names. */
function inOrderOf(manifest: WeightsManifestConfig, files: readonly File[]): File[] {
  const names = manifest.flatMap(({ paths }) => paths.map(basename));
  return names.map((name, i) => {
    if (names.indexOf(name) !== i) throw new Error(`browserFiles: two weight files are both named '${name}'`);
    const file = files.find((given) => basename(given.name) === name);
    if (!file) throw new Error(`browserFiles: the weight file '${name}' is not among those given`);
    return file;
  });
}

/** A handler that loads from files that a visitor picked: model.json first, then the weight files in any order. */
export function browserFiles(files: File[]): IOHandler {
  if (!files?.[0])
    throw new Error('browserFiles: expected a model.json and its weight files, but found no file');
  const [main, ...others] = Array.from(files);
  return {
    async load(): Promise<ModelArtifacts> {
      const json = parseModelJSON(await main.text(), main.name);
      if (json.modelTopology == null) throw new Error(`browserFiles: ${main.name} has no modelTopology`);
      if (others.length === 0) return { modelTopology: json.modelTopology };
      return getModelArtifactsForJSON(json, async (manifest) => [
        getWeightSpecs(manifest),
        await Promise.all(inOrderOf(manifest, others).map((file) => file.arrayBuffer())),
      ]);
    },
  };
}
