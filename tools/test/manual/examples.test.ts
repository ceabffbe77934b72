/** @seconds 110 */
// Follows every page and every doc comment as a reader would. docs/contributing.md has the rules.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { Chromium } from '../../src/browser/chromium';
import { runOnBuiltPackages } from '../built';
import { canRun } from '../software-gpus';
import { commandsToRun } from './commands';
import { joinBlocks, needsBrowser, scopeOf, toProgram, typeErrors } from './programs';
import { makeProject, makeWorkspace } from './project';
import { docExamples, pages, read } from './sources';

const workspace = makeWorkspace();
let chromium;

afterAll(async () => {
  await (await chromium)?.close();
  rmSync(workspace, { recursive: true });
});

const isScript = ({ language }) => ['ts', 'js'].includes(language);
const fileNameOf = ({ code }) => code.match(/^(?:\/\/|#) ([\w.-]+\.\w+)\n/)?.[1];
const textOf = (blocks) => blocks.map(({ code }) => code).join('\n');
const squeezed = (text) => text.replace(/\s/g, '');

/** Each way to excuse a block, and what must hold for it. */
const NOTES = [
  [/^not run: \w+ \w+ \w/, () => true],
  [/^tested by (\S+)/, ({ file }, test) => read(test).includes(path.basename(file))],
  [/^quoted from (\S+)/, ({ code }, source) => squeezed(read(source)).includes(squeezed(code))],
];
const noteOf = ({ note = '' }) => NOTES.find(([pattern]) => pattern.test(note));

/** The API reference shows the doc comments' examples, which run as such. */
const isCopy = ({ file, code }) =>
  file.startsWith('docs/api/') && docExamples.some((each) => each.code === code);

const ownBlocks = ({ blocks }) => blocks.filter((block) => !noteOf(block) && !isCopy(block));
const programsOf = (page) =>
  joinBlocks(ownBlocks(page).filter((block) => isScript(block) && !fileNameOf(block)));

function testFor(blocks) {
  const text = textOf(blocks);
  const needs = needsBrowser(text)
    ? ['chromium']
    : (text.match(/(?<=backend[- ])(webgpu|webgl|cuda)/g) ?? []);
  return [...new Set(needs)].every(canRun) ? test : test.skip;
}

/** An example may use `require`, and declare tests as it would in Jest. */
const IN_NODE = {
  before: `import { createRequire } from 'node:module';
    const [require, declaredTests] = [createRequire(import.meta.url), []];
    Object.assign(globalThis, { describe: (_, body) => body(), it: (_, body) => declaredTests.push(body) });`,
  after: 'for (const body of declaredTests) await body();',
};

async function runProgram(project, blocks) {
  const { code } = transformSync(toProgram(blocks), { loader: 'ts', target: 'es2022' });
  if (needsBrowser(textOf(blocks))) {
    project.write('page.mjs', `${code}\nexport default () => {};`);
    const browser = await (chromium ??= Chromium.launch());
    return browser.run(path.join(project.folder, 'page.mjs'), { packages: 'built' });
  }
  project.write('program.mjs', IN_NODE.before + code + IN_NODE.after);
  expect(project.run('node program.mjs')).toBe('');
}

/** A block whose first line names a file is written, and a later block must use it. */
async function follow(page) {
  const project = makeProject(workspace);
  const programs = programsOf(page);
  const blocks = ownBlocks(page);
  for (const [i, block] of blocks.entries()) {
    const name = fileNameOf(block);
    if (name) {
      expect(textOf(blocks.slice(i + 1))).toContain(name);
      project.write(name, isScript(block) ? toProgram([block]) : block.code);
    } else if (isScript(block)) {
      const ending = programs.find((program) => program.at(-1) === block);
      if (ending) await runProgram(project, ending);
    } else if (block.language === 'sh') commandsToRun(block).forEach(project.run);
    else if (block.language === 'json')
      JSON.parse(block.code.startsWith('"') ? `{${block.code}}` : block.code);
    else if (block.language !== 'text')
      throw new Error(
        `Nothing runs the '${block.language}' at ${block.file}:${block.line}. Put a note before it.`,
      );
  }
}

describe('the examples of', () => {
  for (const page of pages.filter((each) => ownBlocks(each).length > 0))
    testFor(ownBlocks(page))(page.file, () => follow(page));
});

test('each note that excuses a block is true', () => {
  const untrue = pages
    .flatMap(({ blocks }) => blocks.filter(noteOf))
    .filter((block) => {
      const [pattern, holds] = noteOf(block);
      return !holds(block, block.note.match(pattern)[1]);
    });
  expect(untrue.map(({ file, line, note }) => `${file}:${line}: ${note}`)).toEqual([]);
});

const packageOf = ({ file }) => JSON.parse(read(file.replace(/src\/.*/, 'package.json'))).name;
const documented = [...new Set(docExamples.map(packageOf))];
const listExports = `JSON.stringify(Object.fromEntries(${JSON.stringify(documented)}.map((name) => [name, Object.keys(require(name))])))`;
const exportsByPackage = JSON.parse(runOnBuiltPackages(['--print', listExports]).stdout);

/** One program for a package's examples, and one for each that needs a browser. */
const docPrograms = documented.flatMap((name) => {
  const own = docExamples.filter((example) => packageOf(example) === name);
  const groups = own.filter(({ code }) => needsBrowser(code)).map((example) => [example]);
  const enclosed = (example) => [
    { code: 'try {' },
    example,
    {
      code: `} catch (cause) { throw new Error('In ${example.file}:${example.line}', { cause }); } tf.disposeVariables();`,
    },
  ];
  return [own.filter(({ code }) => !needsBrowser(code)), ...groups]
    .filter((group) => group.length > 0)
    .map((group) => ({
      title: group.length > 1 ? name : `${group[0].file}:${group[0].line}`,
      blocks: [{ code: scopeOf(name, exportsByPackage) }, ...group.flatMap(enclosed)],
    }));
});

describe('the examples in the doc comments of', () => {
  for (const { title, blocks } of docPrograms)
    testFor(blocks)(title, () => runProgram(makeProject(workspace), blocks));
});

test('every example in TypeScript passes a strict type check', () => {
  const typed = pages
    .flatMap(programsOf)
    .filter((blocks) => blocks.some(({ language }) => language === 'ts'));
  expect(typed.length).toBeGreaterThan(10);
  expect(docExamples.length).toBeGreaterThan(300);
  expect(typeErrors(workspace, [...typed, ...docPrograms.map(({ blocks }) => blocks)])).toEqual([]);
});
