// The drop-in has every name that TensorFlow.js exports, as a value and as a type.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import * as tf from '@isotensor/tfjs-core';
import ts from 'typescript';
import { makeProject } from './project';
import { real } from './real';

function valuesOf(namespace, prefix = '') {
  return Object.entries(namespace).flatMap(([name, value]) => {
    if (['ENV', 'train', 'OptimizerConstructors'].includes(name)) return name;
    if (typeof value === 'object') return valuesOf(value, `${prefix}${name}.`);
    return `${prefix}${name}: ${typeof value === 'function' ? 'function' : value}`;
  });
}

test('the values are the same, in the namespaces too', () => {
  expect(valuesOf(tf).sort()).toEqual(valuesOf(real).sort());
});

test.each(['Tensor', 'Variable', 'TensorBuffer', 'KernelBackend', 'DataStorage'])(
  '%s has the same methods',
  (name) => {
    const methods = Object.getOwnPropertyNames(real[name].prototype);
    expect(methods.filter((method) => !(method in tf[name].prototype))).toEqual([]);
  },
);

test('so have train and OptimizerConstructors', () => {
  const makers = Object.keys(real.train).sort();
  for (const ours of [tf.train, tf.OptimizerConstructors]) expect(Object.keys(ours).sort()).toEqual(makers);
});

describe('through the compiler', () => {
  const IMPORTS = {
    ours: '@tensorflow/tfjs-core',
    real: path.join(path.dirname(require.resolve('@tensorflow/tfjs-core')), 'index'),
    deep: '@tensorflow/tfjs-core/dist/ops/ops_for_converter',
    layers: '@tensorflow/tfjs-layers',
    converter: '@tensorflow/tfjs-converter',
    data: '@tensorflow/tfjs-data',
  };
  let project, program, entry;

  beforeAll(() => {
    project = makeProject();
    const file = path.join(project.folder, 'entry.ts');
    const lines = Object.entries(IMPORTS).map(
      ([name, from]) => `export * as ${name} from ${JSON.stringify(from)};`,
    );
    writeFileSync(file, lines.join('\n'));
    // With null checks, the declarations of tfjs-layers contradict themselves.
    const json = {
      strictNullChecks: false,
      module: 'esnext',
      target: 'es2022',
      preserveSymlinks: true,
      types: [],
    };
    program = ts.createProgram([file], ts.convertCompilerOptionsFromJson(json, project.folder).options);
    entry = program.getSourceFile(file);
  });
  afterAll(() => project.remove());

  test('every type is there, in the namespaces too', () => {
    const checker = program.getTypeChecker();
    const resolved = (symbol) =>
      symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const typesOf = (module, prefix = '') =>
      checker.getExportsOfModule(resolved(module)).flatMap((symbol) => {
        const { flags } = resolved(symbol);
        if (flags & ts.SymbolFlags.Type) return prefix + symbol.name;
        return flags & ts.SymbolFlags.ValueModule ? typesOf(symbol, `${prefix}${symbol.name}.`) : [];
      });
    const modules = checker.getExportsOfModule(checker.getSymbolAtLocation(entry));
    const [ours, theirs] = ['ours', 'real'].map((wanted) =>
      typesOf(modules.find(({ name }) => name === wanted)),
    );
    expect(theirs.length).toBeGreaterThan(300);
    expect(theirs.filter((name) => !ours.includes(name))).toEqual([]);
  });

  test("the drop-in's declarations check, and so do those of its sister packages on them", () => {
    const checked = program
      .getSourceFiles()
      .filter(({ fileName }) => /isotensor-\w+\/(entry|.*@tensorflow)/.test(fileName));
    const complaints = checked
      .flatMap((file) => program.getSemanticDiagnostics(file))
      .map(
        ({ file, messageText }) =>
          `${file.fileName.split('@tensorflow').at(-1)}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
      );
    expect(checked.length).toBeGreaterThan(100);
    expect(complaints).toEqual([]);
  });
});
