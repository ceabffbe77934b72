import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';

const ROOT = path.join(__dirname, '../../..');
const PROGRAM = `
  import * as tf from '@isotensor/core';
  import '@isotensor/backend-cpu';
  import '@isotensor/backend-webgl';
  console.warn = console.log;
  tf.setBackend('webgl').then(tf.ready).then(() => console.log(tf.getBackend()));`;

let folder;
beforeAll(() => {
  folder = mkdtempSync(path.join(tmpdir(), 'isotensor webgl '));
  const stdin = { contents: PROGRAM, resolveDir: ROOT };
  const outfile = path.join(folder, 'main.cjs');
  buildSync({ stdin, bundle: true, platform: 'node', tsconfig: `${ROOT}/tsconfig.json`, outfile });
});
afterAll(() => rmSync(folder, { recursive: true }));

const NO_CONTEXT = 'module.exports = () => null';

test.each([
  ['there is no package gl', undefined, {}, /needs the package gl: npm install gl@/],
  [
    'it is not built',
    "throw new Error('Could not locate the bindings file.')",
    {},
    /bindings.*npm rebuild gl/,
  ],
  ['it has only WebGL 1', 'module.exports = () => ({})', {}, /no WebGL 2: npm install gl@/],
  ['there is no driver', NO_CONTEXT, { DISPLAY: 'none' }, /libgl1-mesa-dri/],
  ...(process.platform === 'linux' ? [['there is no display', NO_CONTEXT, {}, /xvfb-run/]] : []),
])('when %s, the user is told what to install, and gets the CPU', (_, code, env, advice) => {
  if (code) {
    mkdirSync(path.join(folder, 'node_modules/gl'), { recursive: true });
    writeFileSync(path.join(folder, 'node_modules/gl/index.js'), code);
  }
  const output = execFileSync(process.execPath, [path.join(folder, 'main.cjs')], { encoding: 'utf8', env });
  expect(output.trim().split('\n')).toEqual([expect.stringMatching(advice), 'cpu']);
});
