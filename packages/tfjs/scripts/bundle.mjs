// Bundles this package with TensorFlow.js's layers and data, whose imports of its core are led to ours.
//
// As in our other packages, Node gets one CommonJS bundle with two doors. Here a door first looks for a copy
// of the package that is loaded already, under whatever alias. Bundlers get layers and data in files of their
// own, which they leave out where nothing uses them.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { BOUND, distOf, NOTICES, noticesOf, resolve } from './bound-packages.mjs';

const common = {
  bundle: true,
  target: 'es2022',
  tsconfig: 'tsconfig.json',
  metafile: true,
  legalComments: 'none',
};
const banner = { js: `/*! Holds parts of TensorFlow.js, by Google LLC and others: see dist/${NOTICES}. */` };
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const fitCheck = {
  inject: ['../../tools/scripts/check-fit.mjs'],
  define: { PACKAGE_NAME: JSON.stringify(manifest.name), PACKAGE_VERSION: JSON.stringify(manifest.version) },
};
const entryOf = (name) => path.join(distOf(name), 'index.js');

/** A plugin that gives the text of a module for each of some specifiers. */
const virtual = (modules) => ({
  name: 'virtual',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^.]/ }, ({ path, namespace }) =>
      path in modules && namespace !== 'virtual' ? { path, namespace: 'virtual' } : null,
    );
    onLoad({ filter: /./, namespace: 'virtual' }, ({ path }) => ({
      contents: modules[path],
      resolveDir: '.',
    }));
  },
});

/** What a module exports, read from the source so that no other package needs to be built first. */
async function exportsOf(entry) {
  const { metafile } = await build({
    ...common,
    entryPoints: [entry],
    tsconfig: '../../tsconfig.json',
    platform: 'node',
    format: 'esm',
    mainFields: ['module', 'main'],
    external: ['@tensorflow/tfjs-core', 'koffi'],
    write: false,
  });
  return Object.values(metafile.outputs)[0].exports;
}

// With the names spelt out, no module needs a copy of the namespace, made of getters at run time.
const core = `export { ${await exportsOf('../tfjs-core/src/index.ts')} } from '@isotensor/tfjs-core';`;
const bindings = {
  '@isotensor/tfjs-core': core,
  '@tensorflow/tfjs-core': core,
  '@tensorflow/tfjs-core/dist/register_all_gradients': '',
  seedrandom: `export { default as alea } from ${JSON.stringify(resolve('seedrandom/lib/alea.js'))};`,
};

/** A bound package whose code runs only in the first copy, since it registers classes as it loads. */
async function sharedAmongCopies(name) {
  const load = `() => require(${JSON.stringify(entryOf(name))})`;
  return `import { once } from './src/once';
    export const { ${await exportsOf(entryOf(name))} } = once('${name}', ${load});`;
}

async function bundleForNode() {
  const wholes = BOUND.map((name) => [
    `@tensorflow/${name}`,
    `export * from ${JSON.stringify(entryOf(name))};`,
  ]);
  const names = await exportsOf('src/index.node.ts');
  const node = { ...common, packages: 'external', platform: 'node', format: 'cjs' };
  const { metafile } = await build({
    ...node,
    stdin: { contents: `export { ${names} } from './src/index.node';`, resolveDir: '.' },
    outfile: 'dist/bundle.cjs',
    banner,
    plugins: [virtual({ ...bindings, ...Object.fromEntries(wholes) })],
  });
  // The copy turns the bundle's getters into plain properties.
  const door = `const { once } = require('./src/once');
    function load() {
      const bundle = require('./bundle.cjs');
      return Object.defineProperty({ ...bundle }, '__esModule', { value: true });
    }
    module.exports = once('package', load);`;
  const stdin = { contents: door, resolveDir: '.' };
  await build({ ...node, ...fitCheck, stdin, external: ['./bundle.cjs'], outfile: 'dist/index.node.cjs' });

  // TensorFlow.js is CommonJS in Node, so programs also import it as a default.
  const locals = names.map((name) => `${name}: $${name}`).join(', ');
  const exported = names.map((name) => `$${name} as ${name}`).join(', ');
  writeFileSync(
    'dist/index.node.mjs',
    `import tf from './index.node.cjs';\nconst { ${locals} } = tf;\nexport { ${exported} };\nexport default tf;\n`,
  );
  const types = `'./types/index.node.js'`;
  writeFileSync('dist/index.node.d.mts', `export * from ${types};\nexport * as default from ${types};\n`);
  return Object.keys(metafile.inputs).map((file) => path.resolve(file));
}

async function bundleForBrowsers() {
  const browser = { ...common, packages: 'external', platform: 'browser', format: 'esm' };
  rmSync('dist/esm', { recursive: true, force: true });
  const doors = {};
  for (const name of BOUND) {
    doors[`@tensorflow/${name}`] = `export { ${await exportsOf(entryOf(name))} } from './${name}.mjs';`;
    await build({
      ...browser,
      stdin: { contents: await sharedAmongCopies(name), resolveDir: '.' },
      outfile: `dist/esm/${name}.mjs`,
      banner,
      plugins: [virtual({ ...bindings, fs: '', string_decoder: '' })],
    });
  }
  await build({
    ...browser,
    ...fitCheck,
    entryPoints: ['src/index.ts'],
    outfile: 'dist/esm/index.mjs',
    external: BOUND.map((name) => `./${name}.mjs`),
    plugins: [virtual({ ...bindings, ...doors })],
  });
}

writeFileSync(`dist/${NOTICES}`, noticesOf(await bundleForNode()));
await bundleForBrowsers();
copyFileSync('../../LICENSE', 'LICENSE');
