// Tensor files by their path, in Node.
import { open, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getSystemErrorMap } from 'node:util';
import { ready, type Tensor } from '@isotensor/core';
import { npyToTensor, tensorToNpy } from './npy';
import { type Safetensors, safetensorsToTensors, tensorsToSafetensors } from './safetensors';

async function atPath<T>(
  caller: string,
  file: string | URL,
  action: (path: string) => Promise<T>,
): Promise<T> {
  if (!file || (typeof file !== 'string' && !file.href)) throw new Error(`${caller}: expected a path first`);
  try {
    return await action(typeof file === 'string' ? file : fileURLToPath(file.href));
  } catch (cause) {
    const { errno, message } = cause as NodeJS.ErrnoException;
    throw new Error(`${caller}: ${file}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`, { cause });
  }
}

async function read(path: string): Promise<Uint8Array> {
  if (!(await stat(path)).isFile()) throw new Error('it is not a regular file');
  const bytes = await readFile(path);
  await ready();
  return bytes;
}

/** A reader finds the old file or the whole of the new one, even after a crash. */
async function replace(path: string, pieces: readonly Uint8Array[]): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const old = await stat(target).catch(() => undefined);
  if (old && !old.isFile()) throw new Error('it is not a regular file');
  const partial = join(dirname(target), `.${crypto.randomUUID()}.partial`);
  const file = await open(partial, 'wx', old?.mode);
  try {
    await writeFile(file, pieces)
      .then(() => file.sync())
      .finally(() => file.close());
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}

/**
 * Reads a NumPy `.npy` file. In Node only.
 * @example
 * await saveNpy('scores.npy', tensor([0.25, 0.75]));
 * (await loadNpy('scores.npy')).print(); // [0.25, 0.75]
 */
export function loadNpy(file: string | URL): Promise<Tensor> {
  return atPath('loadNpy', file, (path) => read(path).then(npyToTensor));
}

/**
 * Writes a tensor as a `.npy` file: all of it, or nothing. In Node only.
 * @example await saveNpy('scores.npy', tensor([0.25, 0.75]));
 */
export function saveNpy(file: string | URL, tensor: Tensor): Promise<void> {
  return atPath('saveNpy', file, async (path) => replace(path, [await tensorToNpy(tensor)]));
}

/**
 * Reads a safetensors file. In Node only.
 * @example
 * await saveSafetensors('weights.safetensors', { bias: ones([2]) });
 * const { tensors, metadata } = await loadSafetensors('weights.safetensors');
 * tensors.bias.print(); // [1, 1]
 */
export function loadSafetensors(file: string | URL): Promise<Safetensors> {
  return atPath('loadSafetensors', file, (path) => read(path).then(safetensorsToTensors));
}

/**
 * Writes tensors or variables as a safetensors file: all of it, or nothing. In Node only.
 * @example await saveSafetensors('weights.safetensors', { bias: ones([2]) }, { epoch: '12' });
 */
export function saveSafetensors(
  file: string | URL,
  tensors: Readonly<Record<string, Tensor>>,
  metadata?: Readonly<Record<string, string>>,
): Promise<void> {
  return atPath('saveSafetensors', file, async (path) =>
    replace(path, await tensorsToSafetensors(tensors, metadata)),
  );
}
