// Bundles the package in the current folder, for each entry of its `exports`.
//
// In Node, `require` and `import` must reach one instance, and Jest reads only CommonJS. So the code is in one
// CommonJS bundle, and dist/NAME.cjs and dist/NAME.mjs are both doors to it. Browsers and bundlers get
// dist/esm/. An entry src/NAME.node.ts stands in for src/NAME.ts in Node: it alone may reach `node:` modules.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync, transformSync } from 'esbuild';
import { shrink } from './shrink.mjs';

const { name: packageName, version, exports } = JSON.parse(readFileSync('package.json', 'utf8'));
// An entry is named by the file that it leads to, since many subpaths, or a pattern, may lead to one.
const doors = Object.values(exports).flatMap((target) => (target.node ?? target).import?.default ?? []);
const names = [...new Set(doors.map((door) => door.replace(/^\.\/dist\/|(\.node)?\.mjs$/g, '')))];
const isDropIn = packageName.includes('/tfjs');
const hasSource = (entry) => existsSync(`src/${entry}.ts`);
const portable = names.filter(hasSource);
const forNode = names.map((name) => (hasSource(`${name}.node`) ? `${name}.node` : name));

const fitCheck = {
  inject: [fileURLToPath(new URL('check-fit.mjs', import.meta.url))],
  define: { PACKAGE_NAME: JSON.stringify(packageName), PACKAGE_VERSION: JSON.stringify(version) },
};
const shared = {
  bundle: true,
  packages: 'external',
  target: 'es2022',
  tsconfig: 'tsconfig.json',
  ...(packageName !== '@isotensor/core' && fitCheck),
};

function exportsOf(entry) {
  const options = { entryPoints: [`src/${entry}.ts`], format: 'esm', write: false, metafile: true };
  return Object.values(buildSync({ ...shared, ...options }).metafile.outputs)[0].exports;
}

/** What is imported late gets files of its own, which Node need not parse. esbuild splits only ES modules. */
function bundleInParts(stdin, platform, bundle) {
  const name = path.basename(bundle, '.cjs');
  const naming = {
    outdir: 'dist',
    entryNames: name,
    chunkNames: `${name}.[hash]`,
    outExtension: { '.js': '.cjs' },
  };
  const options = { ...shared, ...naming, stdin, platform, format: 'esm', splitting: true, write: false };
  for (const file of buildSync(options).outputFiles) {
    const { code } = transformSync(file.text, { format: 'cjs', supported: { 'dynamic-import': false } });
    // Each `import * as tf` would copy all of core's exports, to no end.
    const direct = code.replace(/__toESM\((require\("@isotensor\/[\w/-]+"\))\)/g, '$1');
    writeFileSync(file.path, `'use strict';\n${direct}`);
  }
}

/** Jest's jsdom environment hides these two. Users' bundlers do not follow `module.require`. */
const TEXT_CODECS = `'use strict';
for (const name of ['TextEncoder', 'TextDecoder']) globalThis[name] ??= module.require('node:util')[name];`;

function bundleCommonJs(bundle, entries, platform) {
  const contents = entries.map((entry, i) => `export * as entry${i} from './src/${entry}';`).join('\n');
  const stdin = { contents, resolveDir: '.' };
  const banner = packageName === '@isotensor/core' ? { js: TEXT_CODECS } : {};
  if (packageName === '@isotensor/models') bundleInParts(stdin, platform, bundle);
  else buildSync({ ...shared, stdin, platform, banner, format: 'cjs', outfile: `dist/${bundle}` });
  entries.forEach((entry, i) => {
    // The copy turns the bundle's getters into plain properties. A `require` inside of it would read as a
    // re-export, and make Node's `import` scan the whole bundle for names.
    const door = `const bundle = require('./${bundle}');\nmodule.exports = { ...bundle.entry${i} };`;
    const mark = `Object.defineProperty(module.exports, '__esModule', { value: true });`;
    writeFileSync(`dist/${entry}.cjs`, `'use strict';\n${door}\n${mark}\n`);
  });
}

function writeImportDoor(entry) {
  const names = exportsOf(entry);
  const locals = names.map((name) => `${name}: $${name}`).join(', ');
  const exported = names.map((name) => `$${name} as ${name}`).join(', ');
  const door = `import entry from './${entry}.cjs';\nconst { ${locals} } = entry;\nexport { ${exported} };\n`;
  // TensorFlow.js is CommonJS in Node, so its programs may import it as a default.
  writeFileSync(`dist/${entry}.mjs`, door + (isDropIn ? 'export default entry;\n' : ''));
}

function writeImportTypes(entry) {
  const types = `from './types/${entry}.js';\n`;
  writeFileSync(`dist/${entry}.d.mts`, `export * ${types}${isDropIn ? `export * as default ${types}` : ''}`);
}

// The names of chunks change with their content.
for (const file of existsSync('dist') ? readdirSync('dist') : []) {
  if (/^(esm$|bundle\.)/.test(file)) rmSync(`dist/${file}`, { recursive: true });
}
const { outputFiles } = buildSync({
  ...shared,
  entryPoints: portable.map((entry) => `src/${entry}.ts`),
  platform: 'browser',
  format: 'esm',
  splitting: true,
  outdir: 'dist/esm',
  outExtension: { '.js': '.mjs' },
  write: false,
});
for (const file of outputFiles) {
  mkdirSync(path.dirname(file.path), { recursive: true });
  // The drop-ins have functions that are called with `new`.
  writeFileSync(file.path, isDropIn ? file.text : shrink(file.text));
}

// Jest's jsdom environment asks for CommonJS that is not meant for Node.
if (portable.some((entry) => !forNode.includes(entry))) bundleCommonJs('bundle.web.cjs', portable, 'browser');
bundleCommonJs('bundle.cjs', forNode, 'node');
forNode.forEach(writeImportDoor);
new Set([...portable, ...forNode]).forEach(writeImportTypes);

// npm packs a licence only from the package's own folder.
copyFileSync(new URL('../../LICENSE', import.meta.url), 'LICENSE');
