// Runs a real model of ../shared/models and compares it with its reference. It works in Node and in a page.
import * as tf from '@isotensor/core';
import { decodeNpy, loadModel } from '@isotensor/models';

/** From the least arithmetic to the most. */
export const REFERENCE_CASES = [
  'half-plus-two-tf1',
  'half-plus-two-tf2',
  'guesslang',
  'langdetect',
  'hey-snips',
  'fsrcnn',
  'espcn-pbtxt',
  'blazeface',
  'ppocr-cls',
  'selfie',
  'mtcnn',
  'ppocr-det',
  'movenet-lightning',
  'basic-pitch-savedmodel',
  'centernet',
];

/** The paths or URLs of ../shared/models and of node_modules, and how to read a file in them. */
export interface Places {
  cases: string;
  packages: string;
  read(file: string): Uint8Array | ArrayBuffer | Promise<Uint8Array | ArrayBuffer>;
  /** Stands in for `loadModel`. */
  load?: typeof loadModel;
}

async function tensorOf(description, read) {
  if (typeof description === 'string') return decodeNpy(await read(description));
  if (description.strings) return tf.tensor(description.strings, description.shape, 'string');
  const { file, dtype, scale, offset } = description;
  const stored = decodeNpy(await read(file));
  const scaled = Float32Array.from(await stored.data(), (value) => value * scale + offset);
  stored.dispose();
  return tf.tensor(scaled, stored.shape, dtype);
}

/** The largest error over the largest value. A NaN, another shape or another string give NaN. */
async function errorOf(found, expected) {
  if (String(found.shape) !== String(expected.shape) || found.dtype !== expected.dtype) return NaN;
  const [values, wanted] = [await found.data(), await expected.data()];
  if (expected.dtype === 'string') return wanted.every((text, i) => text === values[i]) ? 0 : NaN;
  const error = wanted.reduce((most, value, i) => Math.max(most, Math.abs(value - values[i])), 0);
  return error && error / wanted.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
}

/**
 * Throws unless the case matches on a backend, which must be registered, and leaves no tensor behind.
 * @param runs the last run counts. From the third on it is a replay.
 * @returns the largest relative error of its outputs.
 */
export async function checkReference(
  backend: string,
  name: string,
  places: Places,
  runs = 1,
): Promise<number> {
  if (!(await tf.setBackend(backend))) throw new Error(`the backend ${backend} does not start`);
  const read = (file) => places.read(`${places.cases}/${name}/${file}`);
  const { source, signature, inputs, outputs, tolerance } = JSON.parse(
    new TextDecoder().decode(await read('case.json')),
  );
  const location = source.file
    ? `${places.cases}/${name}/${source.file}`
    : `${places.packages}/${source.package.replace(/@[\d.]+$/, '')}/${source.path}`;
  const before = tf.memory().numTensors;
  const model = await (places.load ?? loadModel)(location, { signature });
  const [feeds, expected, results] = [{}, {}, {}];
  let worst = 0;
  try {
    for (const [input, description] of Object.entries(inputs))
      feeds[input] = await tensorOf(description, read);
    for (let run = 1; run < runs; run++) tf.dispose(await model.run(feeds, Object.keys(outputs)));
    Object.assign(results, await model.run(feeds, Object.keys(outputs)));
    for (const [output, description] of Object.entries(outputs)) {
      expected[output] = await tensorOf(description, read);
      const error = await errorOf(results[output], expected[output]);
      worst = Math.max(worst, error);
      if (error <= tolerance) continue;
      const [found, wanted] = [results, expected].map(
        ({ [output]: { dtype, shape } }) => `${dtype} [${shape}]`,
      );
      throw new Error(
        `${name} on ${backend}: '${output}' is ${found} and off by ${error}, but must be ${wanted} within ${tolerance}`,
      );
    }
  } finally {
    tf.dispose([feeds, expected, results]);
    model.dispose();
  }
  const leaked = tf.memory().numTensors - before;
  if (leaked !== 0) throw new Error(`${name} on ${backend}: ${leaked} tensors are left`);
  return worst;
}
