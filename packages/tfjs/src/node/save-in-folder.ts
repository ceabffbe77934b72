import { randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { copyFile, link, mkdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { io } from '@isotensor/tfjs-core';

const [JSON_NAME, WEIGHTS_NAME] = ['model.json', 'weights.bin'];

function jsonText({ weightSpecs = [], weightData, ...rest }: io.ModelArtifacts, weightsName: string): string {
  return JSON.stringify({ ...rest, weightsManifest: [{ paths: [weightsName], weights: weightSpecs }] });
}

/**
 * No system replaces two files in one step. So the new model first takes over with its weights under a spare
 * name, and then gets the usual one. Whenever the process ends, model.json and the weights that it names belong
 * together.
 */
async function replaceModel(folder: string, artifacts: io.ModelArtifacts): Promise<void> {
  const spareName = `${WEIGHTS_NAME}.${randomUUID()}`;
  const spare = join(folder, spareName);
  const [weights, firstJson, lastJson] = ['weights', 'first', 'last'].map((end) => `${spare}.${end}`);
  let isSpareInUse = false;
  try {
    await writeFile(spare, new Uint8Array(io.CompositeArrayBuffer.join(artifacts.weightData)), {
      flush: true,
    });
    await link(spare, weights).catch(() => copyFile(spare, weights));
    await writeFile(firstJson, jsonText(artifacts, spareName), { flush: true });
    await writeFile(lastJson, jsonText(artifacts, WEIGHTS_NAME), { flush: true });
    // Without a pause, in which another save to this folder could come between.
    renameSync(firstJson, join(folder, JSON_NAME));
    isSpareInUse = true;
    renameSync(weights, join(folder, WEIGHTS_NAME));
    renameSync(lastJson, join(folder, JSON_NAME));
    isSpareInUse = false;
  } finally {
    const leftovers = [weights, firstJson, lastJson, ...(isSpareInUse ? [] : [spare])];
    await Promise.all(leftovers.map((file) => rm(file, { force: true })));
  }
}

export async function saveInFolder(path: string, artifacts: io.ModelArtifacts): Promise<io.SaveResult> {
  const [folder, modelArtifactsInfo] = [resolve(path), io.getModelArtifactsInfoForJSON(artifacts)];
  try {
    await mkdir(folder, { recursive: true });
    await replaceModel(folder, artifacts);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === 'EEXIST' ? 'it is a file, and a model is saved as a folder' : message;
    throw new Error(`cannot save the model in ${folder}: ${reason}`, { cause });
  }
  return { modelArtifactsInfo };
}
