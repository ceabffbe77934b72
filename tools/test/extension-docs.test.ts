// Follows the pages on extending Isotensor, on models and on compiling as a reader would, in a project of their own.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { root, runOnBuiltPackages } from './built';

let project;

beforeEach(() => {
  project = mkdtempSync(path.join(tmpdir(), 'isotensor-'));
  mkdirSync(path.join(project, 'node_modules/.bin'), { recursive: true });
  for (const [target, link] of [
    ['node_modules/@isotensor', 'node_modules/@isotensor'],
    ['node_modules/@vladmandic', 'node_modules/@vladmandic'],
    ['conformance/bin/isotensor-conformance.mjs', 'node_modules/.bin/isotensor-conformance'],
  ]) {
    symlinkSync(path.join(root, target), path.join(project, link));
  }
  cpSync(path.join(root, 'tools/examples'), path.join(project, 'tools/examples'), { recursive: true });
  writeFileSync(path.join(project, 'package.json'), '{}');
});

afterEach(() => rmSync(project, { recursive: true }));

function blocksOf(page) {
  const text = readFileSync(path.join(root, 'docs', page), 'utf8');
  return [...text.matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, code]) => ({ language, code }));
}

/** Turns each comment that says what is printed into an assertion. */
function withAssertions(code) {
  const checked = code
    .replace(/^(.+)\.print\(\); \/\/ (.+)$/gm, 'helpers.expectArraysClose($1.arraySync(), $2, 1e-4);')
    .replace(/^console\.log\((.+)\); \/\/ (.+)$/gm, 'assert.deepEqual($1, $2);');
  expect(checked).not.toMatch(/\.print\(|console\.log/);
  return `import assert from 'node:assert/strict'; import { test_util as helpers } from '@isotensor/core';\n${checked}`;
}

test.each(['extending.md', 'models.md', 'compiling.md'])(
  'the blocks of %s run as one program, and print what they say',
  (page) => {
    const blocks = blocksOf(page);
    expect(new Set(blocks.map(({ language }) => language))).toEqual(new Set(['ts']));
    const program = withAssertions(blocks.map(({ code }) => code).join('\n'));
    writeFileSync(path.join(project, 'page.mjs'), transformSync(program, { loader: 'ts' }).code);
    const { status, stderr } = runOnBuiltPackages(['page.mjs'], { cwd: project });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  },
);

test('the files of writing-a-backend.md pass the commands that follow them', () => {
  const unused = new Set();
  for (const { language, code } of blocksOf('writing-a-backend.md')) {
    if (language === 'sh') {
      const env = { ...process.env, npm_config_offline: 'true' };
      const { status, stdout, stderr } = spawnSync(code, {
        shell: true,
        cwd: project,
        encoding: 'utf8',
        env,
      });
      expect(status === 0 ? stdout : code + stdout + stderr).toMatch(/^\w+: \d+ passed, 0 wrong, 0 missing/);
      for (const word of code.split(/\s/)) unused.delete(word);
    } else {
      // Every other block is a file, which its first line names.
      const [, name] = code.match(/^(?:\/\/|#) (\S+)\n/);
      writeFileSync(path.join(project, name), language === 'js' ? withAssertions(code) : code);
      unused.add(name);
    }
  }
  expect([...unused]).toEqual([]);
});
