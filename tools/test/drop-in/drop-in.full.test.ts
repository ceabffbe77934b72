/** @seconds 100 */
// An app that installs the packed drop-ins by the lines of docs/migrating.md. `npm run check:drop-in` runs this.
import { copyFileSync, readFileSync } from 'node:fs';
import { differences, expectListedFailures } from '../backends/outside-suites';
import { testWithShared, TIME_LIMIT } from '../backends/process';
import { canRun } from '../software-gpus';
import { resultOfPage } from './in-chromium';
import { near } from './near';
import {
  addPhoto,
  movedApp,
  ONE_ENGINE,
  referenceApp,
  registryOfDropIns,
  resultOf,
  settingsOfManagers,
} from './projects';

jest.setTimeout(TIME_LIMIT);

const UPSCALER = { upscaler: '1.0.0', '@upscalerjs/default-model': '1.0.0' };
const libraries = { ...UPSCALER, nsfwjs: '4.4.0', buffer: '6.0.3', '@vladmandic/human': '3.3.6' };
const inChromium = canRun('chromium') ? test : test.skip;

let registry, app, reference;

beforeAll(async () => {
  registry = await registryOfDropIns();
  app = movedApp(registry, 'overrides', libraries);
  await app.install();
  reference = await referenceApp(libraries);
  [app, reference].forEach(addPhoto);
});

afterAll(async () => {
  [app, reference].forEach((project) => project?.remove());
  await registry?.stop();
});

test('no package of TensorFlow.js is installed, and core only once', () => {
  const places = Object.keys(app.installed());
  const nameAt = (place) =>
    JSON.parse(readFileSync(app.path('node_modules', place, 'package.json'), 'utf8')).name;
  const aliases = places.filter((place) => place.includes('@tensorflow/'));
  expect(new Set(aliases.map(nameAt))).toEqual(new Set(['@isotensor/tfjs', '@isotensor/tfjs-core']));
  expect(places.filter((place) => place.endsWith('@isotensor/core'))).toEqual(['@isotensor/core']);
});

test('every alias, imported or required, is one package on one engine, and warns of nothing', async () => {
  const { stdout, stderr } = await app.attempt(process.execPath, 'copies.mjs');
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual(ONE_ENGINE);
});

test.each([
  ['pnpm', 'pnpm', ['--package=pnpm@10', 'pnpm']],
  ['Yarn 1', 'resolutions', ['--package=yarn@1', 'yarn']],
  ['Yarn 4', 'resolutions', ['--package=@yarnpkg/cli-dist@4', 'yarn']],
])('the lines for %s move an app and its libraries too', async (_name, key, manager) => {
  const project = movedApp(registry, key, UPSCALER);
  project.write(settingsOfManagers(registry.url));
  try {
    const run = (...args) => project.run('npx', '--yes', ...manager, ...args);
    await run('install');
    expect(JSON.parse((await run('run', 'copies')).match(/^\{.*/m)[0])).toEqual(ONE_ENGINE);
  } finally {
    project.remove();
  }
});

testWithShared('tfjs-suite', "TensorFlow.js's tests of ops, runtime and io fail only where listed", () =>
  expectListedFailures('cpu', [app.path('subject.mjs')], Object.values(differences).flat(), 3811),
);

test('layers train, save, load and predict as on TensorFlow.js', async () => {
  const [ours, theirs] = [await resultOf(app, 'train.cjs'), await resultOf(reference, 'train.cjs')];
  expect(ours).toEqual(near(theirs, 1e-3));
  for (const { losses, predicted, predictedOnceLoaded, isOfThisCopy } of [ours.convolutional, ours.lstm]) {
    expect(losses.at(-1)).toBeLessThan(0.8 * losses[0]);
    expect({ predictedOnceLoaded, isOfThisCopy }).toEqual({
      predictedOnceLoaded: predicted,
      isOfThisCopy: true,
    });
  }
});

test('fit reports its epochs on a terminal, as that of tfjs-node does', async () => {
  const { stderr } = await app.attempt(process.execPath, 'progress.cjs');
  expect(stderr).toMatch(/^Epoch 1 \/ 1: \d+ ms, loss=1.00\n$/);
});

test('upscaler gives the pixels that it gives on TensorFlow.js', async () => {
  const theirs = await resultOf(reference, 'upscaler.cjs');
  expect(theirs.shape).toEqual([48, 64, 3]);
  expect(await resultOf(app, 'upscaler.cjs')).toEqual(near(theirs, 1e-5));
});

test('nsfwjs gives the probabilities that it gives on TensorFlow.js', async () => {
  const theirs = await resultOf(reference, 'nsfwjs.cjs');
  expect(Object.keys(theirs.MobileNetV2)).toHaveLength(5);
  expect(await resultOf(app, 'nsfwjs.cjs')).toEqual(near(theirs, 1e-4));
});

test('Human finds what it finds on TensorFlow.js, in each build that does not bundle that', async () => {
  const theirs = await resultOf(reference, 'human.cjs', 'human.node-wasm.js', 'wasm');
  expect([theirs.faces.length, theirs.bodies.length]).toEqual([1, 1]);
  // It rounds to whole pixels, of which the face has about 120 across.
  const expected = near(theirs, 0.011);
  expect(await resultOf(app, 'human.cjs', 'human.node-wasm.js', 'wasm')).toEqual(expected);
  expect(await resultOf(app, 'human.cjs', 'human.node.js', 'tensorflow')).toEqual(expected);
  expect(await resultOfPage(app, 'human-page')).toEqual(expected);
});

async function expectTypesToCheck(files, options) {
  const compilerOptions = { strict: true, noEmit: true, target: 'es2022', types: [], ...options };
  app.write({ 'tsconfig.json': JSON.stringify({ compilerOptions, files }) });
  const { status, stdout } = await app.attempt(process.execPath, require.resolve('typescript/bin/tsc'));
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
}

test('a TypeScript app type-checks, and so do our declarations', () => {
  for (const name of ['typed.mts', 'typed.cts']) copyFileSync(app.path('typed.ts'), app.path(name));
  return expectTypesToCheck(['typed.mts', 'typed.cts'], { module: 'node16', skipDefaultLibCheck: true });
});

test.each([
  ['bundler', { module: 'esnext' }],
  ['node10', { module: 'commonjs', ignoreDeprecations: '6.0' }],
])("it also does under %s resolution, with its libraries' declarations", (moduleResolution, options) =>
  expectTypesToCheck(['typed.ts', 'typed-libraries.ts'], {
    ...options,
    moduleResolution,
    skipLibCheck: true,
  }),
);

inChromium('a Vite build runs in Chromium, on each backend', async () => {
  expect(await resultOfPage(app, 'page')).toEqual({
    atOnce: [1, 4],
    lines: ['wasm', 'webgl', 'webgpu'].map((name) => [name, near(7, 1e-5)]),
  });
});
