// The real tfjs-converter runs real models on the drop-in, and gives what TensorFlow gave.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as tf from '@isotensor/tfjs-core';
import { loadGraphModel } from '@tensorflow/tfjs-converter';
import { shared, testWithShared } from '../../../tools/test/backends/process';
import { root } from '../../../tools/test/built';
import { checkReference } from '../../models/test/reference-cases';

jest.mock('@tensorflow/tfjs-core', () => jest.requireActual('@isotensor/tfjs-core'));

async function load(file) {
  const json = JSON.parse(readFileSync(file, 'utf8'));
  const bytes = (name) => new Uint8Array(readFileSync(path.join(path.dirname(file), name))).buffer;
  const weights = (manifest) => [
    tf.io.getWeightSpecs(manifest),
    manifest.flatMap(({ paths }) => paths.map(bytes)),
  ];
  const model = await loadGraphModel({ load: () => tf.io.getModelArtifactsForJSON(json, weights) });
  return {
    async run(feeds, outputs) {
      const results = [await model.executeAsync(feeds, outputs)].flat();
      return Object.fromEntries(outputs.map((name, i) => [name, results[i]]));
    },
    dispose: () => model.dispose(),
  };
}

const places = {
  cases: path.join(shared, 'models'),
  packages: path.join(root, 'node_modules'),
  read: readFileSync,
  load,
};

// It advises `execute` for a model that has no loop.
beforeAll(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));

// Not langdetect: the converter frees a tensor of it too early, and fails on TensorFlow.js too.
for (const name of ['blazeface', 'selfie', 'movenet-lightning', 'centernet']) {
  testWithShared(`models/${name}`, name, async () => {
    expect(await checkReference('cpu', name, places)).toBeLessThan(0.005);
  });
}
