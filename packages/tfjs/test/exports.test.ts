import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { evaluate } from './built';

const dist = path.join(__dirname, '../dist');
const typesOf = (name) => require.resolve(`@tensorflow/tfjs-${name}/dist/index.d.ts`);

/** `@tensorflow/tfjs` is all of these and `data` and `version`, to which tfjs-node adds `node`. */
const UNION = ['core', 'layers', 'converter', 'backend-cpu', 'backend-webgl'];
const OUR_TYPES = path.join(dist, 'types/index.node.d.ts');

const program = ts.createProgram([OUR_TYPES, ...[...UNION, 'data', 'backend-wasm'].map(typesOf)], {
  module: ts.ModuleKind.Node16,
  noLib: true,
  types: [],
});
const checker = program.getTypeChecker();
const resolved = (symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
const exportsOf = (file) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
const namesWith = (meaning, symbols) =>
  symbols.filter((symbol) => resolved(symbol).flags & meaning).map(({ name }) => name);

const theirs = [...UNION, 'backend-wasm'].map(typesOf).flatMap(exportsOf);
const values = [...namesWith(ts.SymbolFlags.Value, theirs), 'data', 'version', 'node'];

test('every value and type of tfjs, tfjs-node and the wasm backend is declared', () => {
  const ours = exportsOf(OUR_TYPES);
  expect(values.length).toBeGreaterThan(500);
  expect(namesWith(ts.SymbolFlags.Value, ours)).toEqual(expect.arrayContaining(values));
  const types = new Set(namesWith(ts.SymbolFlags.Type, ours));
  expect(namesWith(ts.SymbolFlags.Type, theirs).filter((name) => !types.has(name))).toEqual([]);
});

test('every value of theirs is there at run time', () => {
  const { names, data, version } = evaluate(
    'return { names: Object.keys(tf).filter((name) => tf[name] !== undefined), data: Object.keys(tf.data), version: tf.version }',
  );
  expect(values.filter((name) => !names.includes(name))).toEqual([]);
  expect(data.sort()).toEqual(namesWith(ts.SymbolFlags.Value, exportsOf(typesOf('data'))).sort());
  expect(version).toMatchObject({ tfjs: '4.22.0', 'tfjs-core': '4.22.0', 'tfjs-node': '4.22.0' });
});

test('nothing in the build imports a package of TensorFlow.js', () => {
  const imports = /^[^*\n]*(from |import ?\(?|require\()['"]@tensorflow\//m;
  const code = readdirSync(dist, { recursive: true }).filter((file) => /\.[cm]?[jt]s$/.test(file));
  expect(code).toContain(path.join('esm', 'tfjs-layers.mjs'));
  expect(code.filter((file) => imports.test(readFileSync(path.join(dist, file), 'utf8')))).toEqual([]);
});

test('the notices of what is bundled ship with it', () => {
  const notices = readFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  const holders = ['Google LLC', 'CodeSmith LLC', 'Johannes Baagøe'];
  for (const text of [...holders, 'Permission is hereby granted', 'TERMS AND CONDITIONS FOR USE'])
    expect(notices).toContain(text);
});
