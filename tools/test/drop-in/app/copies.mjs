// Reaches every alias by `import` and by `require`, and tells which exports are not one and the same.
import { createRequire } from 'node:module';
import * as tf from '@tensorflow/tfjs';
import asDefault from '@tensorflow/tfjs-node';
import * as core from '@tensorflow/tfjs-core';

const require = createRequire(import.meta.url);
const SPECIFIERS = [
  '@tensorflow/tfjs',
  '@tensorflow/tfjs/dist/index.js',
  '@tensorflow/tfjs/dist/tf.fesm.js',
  '@tensorflow/tfjs-node',
  '@tensorflow/tfjs-converter',
  '@tensorflow/tfjs-layers',
  '@tensorflow/tfjs-backend-wasm',
  '@tensorflow/tfjs-backend-webgl/dist/index.js',
];

const copies = [
  asDefault,
  ...SPECIFIERS.map(require),
  ...(await Promise.all(SPECIFIERS.map((s) => import(s)))),
];
const differing = Object.keys(asDefault).filter((name) => copies.some((copy) => copy[name] !== tf[name]));

const before = core.memory().numTensors;
const sum = tf.add(core.tensor([1, 2]), require('@tensorflow/tfjs-core').scalar(1));
const made = require('@tensorflow/tfjs').memory().numTensors - before;

const backends = {};
for (const name of ['wasm', 'tensorflow', 'cpu']) {
  require('@tensorflow/tfjs-backend-wasm').setWasmPaths('/nowhere/');
  await core.setBackend(name);
  backends[tf.getBackend()] = sum.square().arraySync();
}
console.log(JSON.stringify({ differing, made, backends }));
