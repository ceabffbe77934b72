import path from 'node:path';
import * as tf from '@isotensor/core';
import ts from 'typescript';
import { root } from './built';

const files = {
  ops: path.join(root, 'packages/core/src/ops/index.ts'),
  theirOps: path.join(path.dirname(require.resolve('@tensorflow/tfjs-core')), 'ops/ops.d.ts'),
};
const program = ts.createProgram(Object.values(files), {
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  module: ts.ModuleKind.ESNext,
  types: [],
});
const checker = program.getTypeChecker();

/** The functions that a module exports, also from inside its namespaces, by their dotted names. */
function functionsOf(symbols, prefix = '') {
  return symbols.flatMap((exported) => {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (!(symbol.flags & ts.SymbolFlags.Value) || symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Enum))
      return [];
    const type = checker.getTypeOfSymbol(symbol);
    if (type.getCallSignatures().length > 0) return [{ name: prefix + exported.name, symbol }];
    return !prefix && type.flags & ts.TypeFlags.Object
      ? functionsOf(type.getProperties(), `${exported.name}.`)
      : [];
  });
}

const exportsOf = (file) =>
  functionsOf(checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))));
const examplesOf = (symbol) =>
  symbol
    .getJsDocTags(checker)
    .filter(({ name }) => name === 'example')
    .map(({ text }) => ts.displayPartsToString(text));

test('every op of TensorFlow.js 4.22 exists', () => {
  // `op` is the wrapper that TensorFlow.js makes its own ops with.
  const names = exportsOf(files.theirOps)
    .map(({ name }) => name)
    .filter((name) => name !== 'op');
  expect(names.length).toBeGreaterThan(250);
  expect(
    names.filter((name) => typeof name.split('.').reduce((at, key) => at?.[key], tf) !== 'function'),
  ).toEqual([]);
});

test('every op has a doc comment with an example', () => {
  const ops = exportsOf(files.ops);
  const isDocumented = ({ symbol }) =>
    symbol.getDocumentationComment(checker).length > 0 && examplesOf(symbol).length > 0;
  expect(ops.length).toBeGreaterThan(250);
  expect(ops.filter((op) => !isDocumented(op)).map(({ name }) => name)).toEqual([]);
});
