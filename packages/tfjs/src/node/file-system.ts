import { decodeText, withFiles } from '@isotensor/models/internal';
import { io } from '@isotensor/tfjs-core';
import { saveInFolder } from './save-in-folder';

const SCHEME = 'file://';

function parse(text: string): io.ModelJSON {
  let json: Partial<io.ModelJSON> | null;
  try {
    json = JSON.parse(text) as Partial<io.ModelJSON> | null;
  } catch (cause) {
    throw new Error(`it is not JSON, or is cut short (${(cause as Error).message.replace(/\s+/g, ' ')})`, {
      cause,
    });
  }
  if (json?.modelTopology == null && json?.weightsManifest == null) {
    throw new Error('it is not a model.json: it has neither modelTopology nor weightsManifest');
  }
  return json as io.ModelJSON;
}

function pathsOf(manifest: io.WeightsManifestConfig): string[] {
  const paths = [manifest].flat().flatMap((group) => group?.paths);
  if (Array.isArray(manifest) && paths.every((path) => typeof path === 'string')) return paths;
  throw new Error('weightsManifest must be a list of groups, each with a list of paths');
}

function load(path: string): Promise<io.ModelArtifacts> {
  return withFiles('cannot load the model', SCHEME + path, {}, async (files) => {
    const json = parse(decodeText(await files.readMain(files.mainName ?? 'model.json')));
    return io.getModelArtifactsForJSON(json, async (manifest) => {
      const shards = await files.readAll(pathsOf(manifest), 'weight file');
      const isWhole = shards.length === 1 && shards[0].length === shards[0].buffer.byteLength;
      const data = isWhole ? (shards[0].buffer as ArrayBuffer) : new io.CompositeArrayBuffer(shards).slice();
      return [io.getWeightSpecs(manifest), data];
    });
  });
}

/**
 * A handler for the disk. It loads a model.json, or the folder that has one, and the weight files in or below
 * that folder. It saves `model.json` and `weights.bin` in a folder, which is made if need be.
 */
export function fileSystem(path: string | string[]): Required<io.IOHandler> {
  if (typeof path !== 'string' || path === '') {
    throw new Error('fileSystem: expected one path: that of a model.json, or of a folder to save in');
  }
  return { load: () => load(path), save: (artifacts) => saveInFolder(path, artifacts) };
}

export function fileRouter(url: string | string[]): io.IOHandler | null {
  return typeof url === 'string' && url.startsWith(SCHEME) ? fileSystem(url.slice(SCHEME.length)) : null;
}

/** The same as `http`, with its options apart. */
export function nodeHTTPRequest(
  path: string,
  requestInit?: RequestInit,
  weightPathPrefix?: string,
): io.IOHandler {
  return io.http(path, { requestInit, weightPathPrefix });
}
