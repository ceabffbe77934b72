// The checks of the manual must themselves fail when they should.
import { commandsToRun } from './commands';
import { matches } from './printed.mjs';
import { joinBlocks, withChecks } from './programs';
import { examplesIn, parsePage } from './sources';

test.each([
  ['[0, 0.7311]', 'Tensor\n    [0, 0.7310586]', true],
  ['[0, 0.7313]', 'Tensor\n    [0, 0.7310586]', false],
  ['2', '2.01', false],
  ['1.5e-7', '1.5e-6', false],
  ['[[1], [2]]', '[1, 2]', false],
  ['[1, 2]', '[1, 2, 3]', false],
  ['[1 - 2j]', '[1 + 2j]', false],
  ["3 'ones' …", '3 ones at main.js', true],
  ['[…, …]', '[0.3]', false],
  ['true', '', false],
])('%j for what prints as %j is %s', (said, printed, isRight) => {
  expect(matches(said, printed)).toBe(isRight);
});

test('blocks are found in lists, in quotes, behind tildes and by their indentation', () => {
  const page = '- a\n  ```ts\n  1\n  ```\n\n> ~~~js\n> 2\n> ~~~\n\n<!-- why -->\n\n    3\n';
  expect(parsePage('page.md', page).blocks).toMatchObject([
    { language: 'ts', code: '1', line: 3, note: undefined },
    { language: 'js', code: '2' },
    { language: '', code: '3', note: 'why' },
  ]);
});

test('examples are found after a tag and between fences', () => {
  const source =
    '/** @example a(); */\n/**\n * ```js\n * b();\n * ```\n * @example\n * c();\n * d();\n * @returns e\n */';
  const found = examplesIn('file.ts', source).map(({ line, code }) => `${line}: ${code}`);
  expect(found).toEqual(['1: a();', '4: b();', '7: c();\nd();']);
});

test('what prints must say what, and a second import begins a new program', () => {
  const block = (code) => ({ file: 'page.md', line: 1, code });
  expect(() => withChecks(block('f();\nif (x) {\n  x.print();\n}'))).toThrow('page.md:3 prints');
  const blocks = ["import * as tf from 'a';", "import { b } from 'b';", "const tf = require('a');"].map(
    block,
  );
  expect(joinBlocks(blocks).map(({ length }) => length)).toEqual([2, 1]);
});

test.each([
  'npm run absent',
  'npm install @isotensor/absent',
  'npm install gl@1',
  'npm test -- tools/test/absent',
  'make',
])('the command %j is refused', (code) => expect(() => commandsToRun({ code })).toThrow());
