// Bundles the package in the current folder, for each entry of its `exports`. With `--bare` it needs esbuild
// alone, as an install from git does, and so leaves browsers out.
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
import { buildSync } from 'esbuild';
import { toCommonJs } from './to-commonjs.mjs';

const { name: packageName, version, exports } = JSON.parse(readFileSync('package.json', 'utf8'));
// An entry is named by the file that it leads to, since many subpaths, or a pattern, may lead to one.
const doors = Object.values(exports).flatMap((target) => (target.node ?? target).import?.default ?? []);
const names = [...new Set(doors.map((door) => door.replace(/^\.\/dist\/|(\.node)?\.mjs$/g, '')))];
const isDropIn = packageName.includes('/tfjs');
const isBare = process.argv.includes('--bare');
// The drop-ins hold code that the passes were not made for, such as functions that are called with `new`.
const takesPasses = !isDropIn && !isBare;
const shrink = takesPasses ? (await import('./shrink/index.mjs')).shrink : String;
const quicken = takesPasses ? (await import('./quicken.mjs')).quicken : String;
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

/** Jest's jsdom environment hides these two. Users' bundlers do not follow `module.require`. */
const TEXT_CODECS = `for (const name of ['TextEncoder', 'TextDecoder']) globalThis[name] ??= module.require('node:util')[name];`;

/** An entry's exports as a plain object. A namespace would have a getter for each, which V8 must compile to call. */
function entryObject(entry, i) {
  const properties = exportsOf(entry).map((name) => `${name}: module${i}.${name}`);
  return `import * as module${i} from '../src/${entry}';\nexport const entry${i} = { ${properties} };`;
}

/** Entries that many processes never load. They get files of their own, as does what is imported late. */
const APART = ['gpu'];

function bundleCommonJs(bundle, entries, platform) {
  const fileOf = (entry) => (APART.includes(entry) ? `${bundle}.${entry}` : bundle);
  const files = [...new Set(entries.map(fileOf))];
  mkdirSync('dist', { recursive: true });
  for (const file of files) {
    const objects = entries.map((entry, i) => (fileOf(entry) === file ? entryObject(entry, i) : ''));
    writeFileSync(`dist/${file}.entry.js`, objects.join('\n'));
  }
  const { outputFiles } = buildSync({
    ...shared,
    entryPoints: files.map((file) => ({ in: `dist/${file}.entry.js`, out: file })),
    platform,
    format: 'esm',
    splitting: true,
    outdir: 'dist',
    chunkNames: `${bundle}.[hash]`,
    outExtension: { '.js': '.cjs' },
    write: false,
  });
  for (const file of files) rmSync(`dist/${file}.entry.js`);
  const banner = packageName === '@isotensor/core' ? TEXT_CODECS : '';
  for (const file of outputFiles) writeFileSync(file.path, toCommonJs(quicken(file.text), banner));
  entries.forEach((entry, i) => {
    // A `require` inside of the export would read as a re-export, and make Node's `import` scan the whole bundle.
    const door = `const bundle = require('./${fileOf(entry)}.cjs');\nmodule.exports = bundle.entry${i};`;
    const mark = `Object.defineProperty(module.exports, '__esModule', { value: true });`;
    writeFileSync(`dist/${entry}.cjs`, `'use strict';\n${door}\n${mark}\n`);
  });
}

function bundleForBrowsers() {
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
    writeFileSync(file.path, shrink(file.text));
  }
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
if (!isBare) bundleForBrowsers();

// Jest's jsdom environment asks for CommonJS that is not meant for Node.
if (portable.some((entry) => !forNode.includes(entry))) bundleCommonJs('bundle.web', portable, 'browser');
bundleCommonJs('bundle', forNode, 'node');
forNode.forEach(writeImportDoor);
new Set([...portable, ...forNode]).forEach(writeImportTypes);

// npm packs a licence only from the package's own folder.
copyFileSync(new URL('../../LICENSE', import.meta.url), 'LICENSE');
