// The weights of a group lie back to back in its shards, which are cut at arbitrary bytes.
import type { ModelFiles } from '../files/model-files';
import type { Weight } from '../model-data';
import { joined, lengthOf } from '../tensor-files/bytes';
import { field } from '../tensorflow/graph-def';
import { type StoredWeight, storedWeight } from './stored-weight';

interface Group {
  readonly paths: readonly string[];
  readonly weights: readonly StoredWeight[];
}

const NO_BYTES = new Uint8Array();

const isText = ({ dtype }: StoredWeight): boolean => dtype === 'string';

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

/** A range of the parts' bytes. It is copied only if it lies in several. */
function rangeOf(parts: readonly Uint8Array[], start: number, end: number): Uint8Array {
  const pieces: Uint8Array[] = [];
  let at = 0;
  for (const part of parts) {
    if (at < end && at + part.length > start) pieces.push(part.subarray(Math.max(start - at, 0), end - at));
    at += part.length;
  }
  return pieces.length === 1 ? pieces[0] : joined(pieces);
}

/** @param source what errors call the bytes. */
export function cutWeights(
  stored: readonly StoredWeight[],
  shards: readonly Uint8Array[],
  source: string,
): { name: string; weight: Weight; end: number }[] {
  const total = lengthOf(shards);
  // Where strings end is found by walking them, so with those the shards are joined once.
  const parts = stored.some(isText) ? [rangeOf(shards, 0, total)] : shards;
  let offset = 0;
  return stored.map(({ name, shape, dtype, byteLength, decode }) => {
    const start = offset;
    const end = start + byteLength(dtype === 'string' ? rangeOf(parts, start, total) : NO_BYTES);
    if (end > total) {
      throw new Error(
        `${source} is too short: the weight '${name}' of shape [${shape}] ` +
          `ends at byte ${end}, but there are ${total}`,
      );
    }
    offset = end;
    return { name, weight: { shape, dtype, values: () => decode(rangeOf(parts, start, end)) }, end };
  });
}

/** Reads the files that a `weightsManifest` lists, and gives the weights by name. */
export async function readWeights(manifest: unknown, files: ModelFiles): Promise<Map<string, Weight>> {
  if (!Array.isArray(manifest)) throw new Error('weightsManifest must be a list');
  const groups = manifest.map(parseGroup);
  // Strings do not tell their length beforehand.
  const listed = groups.flatMap((group) => group.weights);
  const byteCount = listed.reduce((sum, { byteLength }) => sum + byteLength(NO_BYTES), 0);
  const mostBytes = listed.some(isText) ? Infinity : byteCount;
  const allPaths = groups.flatMap(({ paths }) => paths);
  const shards = (await files.readAll(allPaths, 'weight file', byteCount, mostBytes)).reverse();
  const weights = new Map<string, Weight>();
  for (const { paths, weights: stored } of groups) {
    const parts = paths.map(() => shards.pop() as Uint8Array);
    const total = lengthOf(parts);
    let offset = 0;
    for (const { name, weight, end } of cutWeights(stored, parts, suspect(paths, parts))) {
      if (weights.has(name)) throw new Error(`the weight '${name}' is listed twice`);
      weights.set(name, weight);
      offset = end;
    }
    // Bytes to spare mean another model's file, or one that was copied as text. Some tools pad to a whole word.
    if (total - offset >= 4) {
      throw new Error(
        `${suspect(paths, parts)} is too long for this model: ` +
          `its weights take ${offset} bytes, but there are ${total}`,
      );
    }
  }
  return weights;
}
