// Copies the declarations of TensorFlow.js's layers and data beside ours, and leads all their imports to
// what this package has. It runs after tsc.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { BOUND, distOf } from './bound-packages.mjs';

const TYPES = 'dist/types';
/** Not `index`, so that the deep path `dist/index` means this whole package. */
const ENTRY = 'entry';

/** These contradict themselves under `strict`, which would force `skipLibCheck` on every app. */
const NOT_STRICT = /tfjs-layers.(keras_format.|engine.training\.|layers.core\.)/;

const declarationsIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.d.ts'));

function writeBound(source, target) {
  const bind = (_, name) => {
    if (name === 'tfjs-core') return `'@isotensor/tfjs-core'`;
    const entry = path.relative(path.dirname(target), path.join(TYPES, name, ENTRY));
    return `'./${entry.replaceAll(path.sep, '/')}'`;
  };
  const text = readFileSync(source, 'utf8')
    .replace(/^(\/\/\/ <amd-module .*|import '@tensorflow\/.*)\n/gm, '')
    .replace(/(?<=from |import\()['"]@tensorflow\/([\w-]+)['"]/g, bind);
  mkdirSync(path.dirname(target), { recursive: true });
  writeFileSync(target, NOT_STRICT.test(target) ? `// @ts-nocheck\n${text}` : text);
}

for (const file of declarationsIn(TYPES)) writeBound(path.join(TYPES, file), path.join(TYPES, file));
for (const name of BOUND) {
  for (const file of declarationsIn(distOf(name)).filter((file) => !/test_/.test(file)))
    writeBound(path.join(distOf(name), file), path.join(TYPES, name, file.replace(/^index/, ENTRY)));
}
