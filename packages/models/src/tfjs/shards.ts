// The weights of a group lie back to back in its shards, which are cut at arbitrary bytes.
import type { ModelFiles } from '../files/model-files';
import type { Weight } from '../model-data';
import { joined } from '../tensor-files/bytes';
import { field } from '../tensorflow/graph-def';
import { type StoredWeight, storedWeight } from './stored-weight';

interface Group {
  readonly paths: readonly string[];
  readonly weights: readonly StoredWeight[];
}

function parseGroup(group: unknown): Group {
  const [paths, weights] = [field(group, 'paths'), field(group, 'weights')];
  if (!Array.isArray(paths) || !Array.isArray(weights) || paths.some((path) => typeof path !== 'string')) {
    throw new Error('each group of weightsManifest must have a list of paths and a list of weights');
  }
  return { paths, weights: weights.map(storedWeight) };
}

/** The converter makes all shards but the last of one size, which points to the one at fault. */
function suspect(paths: readonly string[], parts: readonly Uint8Array[]): string {
  if (paths.length === 0) return 'a group of weights without files';
  const usual = parts.reduce((most, { length }) => Math.max(most, length), 0);
  const odd = parts.findIndex(({ length }) => length < usual);
  if (paths.length === 1 || (odd >= 0 && odd < paths.length - 1)) {
    return `the weight file '${paths[Math.max(odd, 0)]}'`;
  }
  return `the weight file '${paths.at(-1)}', or one from '${paths[0]}' on,`;
}

/** @param source what errors call the bytes. */
export function cutWeights(
  stored: readonly StoredWeight[],
  bytes: Uint8Array,
  source: string,
): { name: string; weight: Weight; end: number }[] {
  let offset = 0;
  return stored.map(({ name, shape, dtype, byteLength, decode }) => {
    const end = offset + byteLength(bytes.subarray(offset));
    if (end > bytes.length) {
      throw new Error(
        `${source} is too short: the weight '${name}' of shape [${shape}] ` +
          `ends at byte ${end}, but there are ${bytes.length}`,
      );
    }
    const own = bytes.subarray(offset, end);
    offset = end;
    return { name, weight: { shape, dtype, values: () => decode(own) }, end };
  });
}

/** Reads the files that a `weightsManifest` lists, and gives the weights by name. */
export async function readWeights(manifest: unknown, files: ModelFiles): Promise<Map<string, Weight>> {
  if (!Array.isArray(manifest)) throw new Error('weightsManifest must be a list');
  const groups = manifest.map(parseGroup);
  // Strings do not tell their length beforehand.
  const listed = groups.flatMap((group) => group.weights);
  const byteCount = listed.reduce((sum, { byteLength }) => sum + byteLength(new Uint8Array()), 0);
  const mostBytes = listed.some(({ dtype }) => dtype === 'string') ? Infinity : byteCount;
  const allPaths = groups.flatMap(({ paths }) => paths);
  const shards = (await files.readAll(allPaths, 'weight file', byteCount, mostBytes)).reverse();
  const weights = new Map<string, Weight>();
  for (const { paths, weights: stored } of groups) {
    const parts = paths.map(() => shards.pop() as Uint8Array);
    const bytes = parts.length === 1 ? parts[0] : joined(parts);
    let offset = 0;
    for (const { name, weight, end } of cutWeights(stored, bytes, suspect(paths, parts))) {
      if (weights.has(name)) throw new Error(`the weight '${name}' is listed twice`);
      weights.set(name, weight);
      offset = end;
    }
    // Bytes to spare mean another model's file, or one that was copied as text. Some tools pad to a whole word.
    if (bytes.length - offset >= 4) {
      throw new Error(
        `${suspect(paths, parts)} is too long for this model: ` +
          `its weights take ${offset} bytes, but there are ${bytes.length}`,
      );
    }
  }
  return weights;
}
