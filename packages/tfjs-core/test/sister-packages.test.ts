// TensorFlow.js's own packages, on the built drop-in.
import { buildSync } from 'esbuild';
import { makeProject } from './project';

let project;
beforeAll(() => (project = makeProject()));
afterAll(() => project.remove());

const trained = { learns: true, leaked: 0, change: 0 };
const REPORT = {
  backend: ['wasm', true],
  tiedGradient: [0.5, 0.5],
  convolutional: trained,
  recurrent: trained,
  graph: [[2, 4], [2, 4]], // prettier-ignore
};

test('their Node builds run on it, and their backends and gradients do no harm', () => {
  expect(project.run('apps/sisters.mjs')).toEqual(REPORT);
});

test('so do their ES builds, bundled for a browser', () => {
  buildSync({
    absWorkingDir: project.folder,
    entryPoints: ['apps/sisters.mjs'],
    outfile: 'bundle.cjs',
    bundle: true,
    preserveSymlinks: true,
    logLevel: 'error',
    // With this, the bundle takes itself to be in a Web Worker.
    banner: { js: 'globalThis.WorkerGlobalScope = class {};' },
  });
  expect(project.run('bundle.cjs')).toEqual(REPORT);
});

test('copies of the drop-in share one engine', () => {
  const facts = Object.entries(project.run('apps/copies.mjs'));
  expect(facts).toHaveLength(8);
  expect(facts.filter(([, holds]) => !holds)).toEqual([]);
});
