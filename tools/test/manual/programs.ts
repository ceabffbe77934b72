// Makes programs of code blocks, with a check around each statement that prints.
import ts from 'typescript';

const BROWSER_NAMES = /\b(document|navigator|OffscreenCanvas|GPUDevice|WebGL2RenderingContext)\b/;

export const needsBrowser = (code) => BROWSER_NAMES.test(code.replace(/\/\/.*$/gm, ''));

const parse = (code) => ts.createSourceFile('block.ts', code, ts.ScriptTarget.Latest, true);

function printingStatements(node, found = new Set()) {
  if (ts.isCallExpression(node) && /(^|\.)print$|^console\.log$/.test(node.expression.getText()))
    found.add(ts.findAncestor(node, ({ parent }) => ts.isBlock(parent) || ts.isSourceFile(parent)));
  ts.forEachChild(node, (child) => void printingStatements(child, found));
  return found;
}

/** The block's code with its checks, on the same lines, and the places that it must reach. */
export function withChecks({ file, line, code }) {
  const source = parse(code);
  const places = [];
  let checked = code;
  for (const statement of [...printingStatements(source)].reverse()) {
    const [start, end] = [statement.getStart(), statement.getEnd()];
    const place = `${file}:${line + source.getLineAndCharacterOfPosition(end).line}`;
    const [, said] = code.slice(end).match(/^ *\/\/ (.+)/) ?? [];
    if (!said) throw new Error(`${place} prints, and needs a comment that says what.`);
    const check = `;printed.heard(${JSON.stringify(place)}, ${JSON.stringify(said)});`;
    checked = `${checked.slice(0, start)}printed.listen();${checked.slice(start, end)}${check}${checked.slice(end)}`;
    places.push(place);
  }
  return { checked, places };
}

/** The names that a block imports or requires. */
function importedNames({ code }) {
  const clauses = code.matchAll(/^import ([^;']*) from |^const ([^=]*) = require\(/gm);
  return [...clauses].flatMap(([, imported, required]) =>
    (imported ?? required).match(/\b(?!as\b|type\b)\w+/g),
  );
}

/** A page's blocks continue each other, until one imports a name again. */
export function joinBlocks(blocks) {
  const programs = [];
  for (const block of blocks) {
    const taken = programs.at(-1)?.flatMap(importedNames);
    if (!taken || importedNames(block).some((name) => taken.includes(name))) programs.push([]);
    programs.at(-1).push(block);
  }
  return programs;
}

/** An example of a doc comment sees `tf`, and by their bare names the exports of core and of its own package. */
export function scopeOf(own, exports) {
  const fromCore = exports['@isotensor/core'].filter((name) => !exports[own].includes(name));
  return [
    `import * as tf from '${own.includes('tfjs') ? own : '@isotensor/core'}';`,
    `import '@isotensor/backend-cpu';`,
    `import { ${fromCore} } from '@isotensor/core';`,
    `import { ${exports[own].filter((name) => name !== 'default')} } from '${own}';`,
  ].join(' ');
}

/** Blocks that are only the glue between examples have no `file`. */
export function toProgram(blocks) {
  const parts = blocks.map((block) => (block.file ? withChecks(block) : { checked: block.code, places: [] }));
  const finish = `printed.finish(${JSON.stringify(parts.flatMap(({ places }) => places))});`;
  return [`import * as printed from './printed.mjs';`, ...parts.map(({ checked }) => checked), finish].join(
    '\n',
  );
}

/** What a strict project would say of these programs, by the places in their pages. */
export function typeErrors(folder, programs) {
  const texts = new Map(
    programs.map((blocks, i) => [`${folder}/typed-${i}.mts`, blocks.map(({ code }) => code).join('\n')]),
  );
  const options = {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ESNext,
    types: ['node', '@webgpu/types'],
  };
  const host = ts.createCompilerHost(options);
  Object.assign(host, {
    readFile: (file) => texts.get(file) ?? ts.sys.readFile(file),
    getCurrentDirectory: () => folder,
  });
  const program = ts.createProgram([...texts.keys()], options, host);
  return [...texts.keys()].flatMap((name, i) => {
    const source = program.getSourceFile(name);
    const places = programs[i].flatMap(({ file, line, code }) =>
      code.split('\n').map((_, n) => `${file}:${line + n}`),
    );
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
      ({ start, messageText }) =>
        `${places[source.getLineAndCharacterOfPosition(start).line]}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
  });
}
