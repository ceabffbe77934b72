// An app that was moved by the lines of docs/migrating.md, and the same app on TensorFlow.js.
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { decode } from 'jpeg-js';
import { pack, publishedPackages } from '../../src/release/packages';
import { Project } from '../../src/release/project';
import { Registry } from '../../src/release/registry';
import { root } from '../built';

/** What copies.mjs prints where all the aliases share one engine. */
export const ONE_ENGINE = {
  differing: [],
  made: 3,
  backends: { wasm: [4, 9], tensorflow: [4, 9], cpu: [4, 9] },
};

/** The block of JSON in the page that has this key. */
function documented(key) {
  const page = readFileSync(path.join(root, 'docs/migrating.md'), 'utf8');
  const blocks = [...page.matchAll(/```json\n([^`]*)```/g)].map(([, json]) => JSON.parse(json));
  return blocks.find((block) => key in block);
}

export async function registryOfDropIns() {
  const [registry, scratch] = [await Registry.start(), new Project()];
  const needed = publishedPackages().filter(({ folder }) => !/cli|cuda|conformance/.test(folder));
  try {
    await registry.publish(Object.values(await pack(scratch.cwd, needed)));
    return registry;
  } catch (error) {
    await registry.stop();
    throw error;
  } finally {
    scratch.remove();
  }
}

function withApp(project) {
  cpSync(path.join(__dirname, 'app'), project.cwd, { recursive: true });
  return project;
}

/** Not yet installed. `key` is where its package manager looks for overrides. */
export function movedApp(registry, key, libraries) {
  const dependencies = { ...documented('dependencies').dependencies, ...libraries };
  return withApp(
    new Project(registry, { dependencies, ...documented(key), scripts: { copies: 'node copies.mjs' } }),
  );
}

/** Files that keep pnpm and Yarn to one registry and to the project's folder, and from running install scripts. */
export const settingsOfManagers = (registry) => ({
  '.npmrc': 'ignore-scripts=true\nstore-dir=.store\ncache-dir=.cache\nstate-dir=.cache',
  '.yarnrc': `registry "${registry}"\nignore-scripts true\ndisable-self-update-check true\ncache-folder ".cache"`,
  '.yarnrc.yml': JSON.stringify({
    npmRegistryServer: registry,
    unsafeHttpWhitelist: ['127.0.0.1'],
    // Yarn holds back a version that is only minutes old.
    npmPreapprovedPackages: ['@isotensor/*'],
    globalFolder: '.cache',
    enableScripts: false,
    enableTelemetry: false,
    enableImmutableInstalls: false,
  }),
});

export async function referenceApp(libraries) {
  const real = ['tfjs', 'tfjs-backend-wasm'].map((name) => [`@tensorflow/${name}`, '4.22.0']);
  const project = withApp(
    new Project(undefined, { dependencies: { ...Object.fromEntries(real), ...libraries } }),
  );
  await project.install('--legacy-peer-deps');
  const inPlaceOfNode = readFileSync(path.join(__dirname, 'tfjs-node-without-binary.cjs'));
  project.write({ 'node_modules/@tensorflow/tfjs-node/index.js': inPlaceOfNode });
  return project;
}

/** Leaves Human's own sample of a person as pixels, so that no decoder comes between the two apps. */
export function addPhoto(project) {
  const samples = readFileSync(path.join(root, 'node_modules/@vladmandic/human/src/sample.ts'), 'utf8');
  const jpeg = Buffer.from(samples.match(/const body = `([^`]*)`/)[1], 'base64');
  const { height, width, data } = decode(jpeg, { formatAsRGBA: false, useTArray: true });
  project.write({ 'photo.json': JSON.stringify([height, width, 3]), 'photo.rgb': data });
}

/** What a program of the app prints. */
export async function resultOf(project, ...args) {
  const lines = (await project.run(process.execPath, ...args)).split('\n');
  return JSON.parse(lines.at(-1));
}
