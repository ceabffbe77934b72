import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import ts from 'typescript';
import { root } from './built';

const files = {
  all: path.join(root, 'packages/core/src/index.ts'),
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

/** A comment such as `// [1, 2.72]` is what the `print` before it must show, to the digits that it gives. */
function expectShown(tensor, comment) {
  const wanted = comment.match(/-?[\d.]+(e-?\d+)?|true|false|NaN|-?Infinity/g) ?? [];
  const outline = (text) => text.replace(/[^[\],]/g, '');
  expect(outline(JSON.stringify(tensor.arraySync()))).toBe(outline(comment));
  const shown = [...tensor.dataSync()].map((value, i) => {
    if (tensor.dtype === 'bool') return String(value === 1);
    const lastDigit = 10 ** -(wanted[i]?.split('.')[1]?.length ?? 5);
    return Math.abs(value - Number(wanted[i])) <= lastDigit ? wanted[i] : String(value);
  });
  expect(shown).toEqual(wanted);
}

const PRINT_WITH_NUMBERS = /\.print\(\); \/\/ ((?:[-[\]\d.e, ]|true|false|NaN|Infinity)+)$/gm;
const AsyncFunction = (async () => {}).constructor;

async function runExample(code) {
  const checked = code
    .replace(PRINT_WITH_NUMBERS, (_, comment) => `.print('${comment}');`)
    .replace(/^import .*/gm, '');
  const { outputText } = ts.transpileModule(checked, {
    compilerOptions: { target: ts.ScriptTarget.ES2022, moduleDetection: ts.ModuleDetectionKind.Legacy },
  });
  jest.spyOn(tf.Tensor.prototype, 'print').mockImplementation(function (comment) {
    if (typeof comment === 'string' && !comment.includes('...')) expectShown(this, comment);
    else expect(this.toString()).toMatch(/^Tensor/);
  });
  const scope = { ...tf, tf, console: { log() {} } };
  try {
    // The block lets an example name a constant as an op is named.
    await AsyncFunction(...Object.keys(scope), `{${outputText}\n}`)(...Object.values(scope));
  } finally {
    tf.disposeVariables();
    tf.disableDebugMode();
  }
}

describe('examples run, and print what they say', () => {
  beforeEach(() => jest.spyOn(console, 'log').mockImplementation(() => {}));
  afterEach(() => jest.restoreAllMocks());

  // One function may go by several names.
  const named = new Map(exportsOf(files.all).map(({ name, symbol }) => [symbol, name]));
  test.each([...named].flatMap(([symbol, name]) => examplesOf(symbol).map((code) => [name, code])))(
    '%s',
    (_, code) => runExample(code),
  );

  const blocksOf = (page) =>
    [...readFileSync(path.join(root, page), 'utf8').matchAll(/```ts\n(.*?)```/gs)].map(([, code], i) => [
      page,
      i + 1,
      code,
    ]);
  test.each(['README.md', 'docs/memory.md', 'docs/gradients.md'].flatMap(blocksOf))(
    '%s, block %d',
    (_page, _i, code) => runExample(code),
  );
});
