// A program: `memory`, or the names of shared models, on the backend in BACKEND.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { checkReference } from '../../../packages/models/test/reference-cases';
import { loadIsotensor } from '../../src/bench/engines/table';
import { measureMemory } from '../../src/bench/memory';

const backend = process.env.BACKEND;
const tf = await loadIsotensor(1, [backend]);
const places = {
  cases: path.resolve('../shared/models'),
  packages: path.resolve('node_modules'),
  read: readFileSync,
};

async function check(name) {
  if (name !== 'memory') return checkReference(backend, name, places);
  const { text, isFlat } = await measureMemory(tf, backend);
  if (!isFlat) throw new Error(text);
}

for (const name of process.argv.slice(2)) {
  const outcome = await check(name).then(() => 'passed', String);
  console.log(`${name}: ${outcome}`);
}
