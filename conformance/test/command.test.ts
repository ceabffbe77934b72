// The built command, on subjects as a backend's author would write them.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const launcher = path.join(__dirname, '../bin/isotensor-conformance.mjs');
const folder = mkdtempSync(path.join(tmpdir(), 'conformance-'));

const FILES = {
  'sound.mjs': `import '@isotensor/backend-cpu'; console.log('starting'); export default 'cpu';`,
  'half built.mjs': `
    import * as tf from '@isotensor/core';
    import '@isotensor/backend-cpu';
    tf.registerBackend('<half>', tf.findBackendFactory('cpu'));
    for (const config of tf.getKernelsForBackend('cpu')) {
      if (config.kernelName === 'Ceil') continue;
      const { kernelFunc } = config.kernelName === 'Floor' ? tf.getKernel('Round', 'cpu') : config;
      tf.registerKernel({ ...config, backendName: '<half>', kernelFunc });
    }
    export default '<half>';`,
  'nameless.mjs': `export default 7;`,
  'unregistered.mjs': `export default 'nowhere';`,
  'throws.mjs': `throw new Error('no device');`,
  'expected.txt': '# Not written yet\r\nceil/\r\nfloor/  # rounds\r\nabs/\r\n',
  'other.json': '{"name": "not a report"}',
};

beforeAll(() => {
  symlinkSync(path.join(__dirname, '../../node_modules'), path.join(folder, 'node_modules'), 'junction');
  for (const [name, text] of Object.entries(FILES)) writeFileSync(path.join(folder, name), text);
});
afterAll(() => rmSync(folder, { recursive: true }));

const run = (...args) => spawnSync(process.execPath, [launcher, ...args], { cwd: folder, encoding: 'utf8' });
const only = (...ops) => ops.flatMap((op) => ['--only', `${op}/values/float32`]);

test('a sound backend passes, and its log does not spoil the JSON', () => {
  const { status, stdout } = run('sound.mjs', ...only('floor'), '--json', '--seed', '7', '--runs', '5');
  expect(JSON.parse(stdout)).toMatchObject({
    backend: 'cpu',
    seed: 7,
    runs: 5,
    ok: true,
    cases: [{ address: 'floor/values/float32', status: 'passed' }],
  });
  expect(status).toBe(0);
});

test('a wrong kernel is shown with a shrunk input and a command that replays it', () => {
  const { status, stdout } = run('half built.mjs', ...only('floor', 'abs'), '--seed', 'random');
  expect(status).toBe(1);
  expect(stdout).toMatch(/input: +floor\(float32\[\d?\] \{/);
  const [, flags] = /replay: npx isotensor-conformance 'half built.mjs' (.*)/.exec(stdout);
  const complaint = (text) => /WRONG floor\/values\/float32\n.*\n.*/.exec(text)[0];
  expect(complaint(run('half built.mjs', ...flags.split(' ')).stdout)).toBe(complaint(stdout));
});

test('a missing kernel is told apart from a wrong one, and does not conform', () => {
  const { status, stdout } = run('half built.mjs', ...only('ceil'));
  expect(stdout).toMatch(/MISSING for ceil\n.*'Ceil'/);
  expect(stdout).toContain('0 passed, 0 wrong, 1 missing');
  expect(status).toBe(1);
});

test('expected failures do not fail the run, and outdated ones are named', () => {
  const { status, stdout } = run(
    'half built.mjs',
    ...only('ceil', 'floor', 'abs'),
    '--expected',
    'expected.txt',
  );
  expect(stdout).toContain('1 passed, 0 wrong, 0 missing, 2 failed as expected');
  expect(stdout).toContain('PASSED, though expected to fail: abs/');
  expect(status).toBe(0);
});

test('the tables join a run with an earlier report, and names stay text', () => {
  writeFileSync(path.join(folder, 'cpu.json'), run('sound.mjs', ...only('ceil', 'floor'), '--json').stdout);
  run('cpu.json', 'half built.mjs', ...only('ceil', 'floor'), '--html', 'ops.html', '--markdown', 'ops.md');
  const [html, markdown] = ['ops.html', 'ops.md'].map((name) =>
    readFileSync(path.join(folder, name), 'utf8'),
  );
  expect(html).toContain('<th>cpu</th><th>&#60;half&#62;</th>');
  expect(html).not.toContain('<half>');
  expect(markdown).toMatch(/`ceil` .* exact \| ✓ \| missing \|\n.*`floor` .* ✓ \| wrong in 1 of 1 \|/);
});

test('shards share out the cases, and their reports join into one', () => {
  const flags = [...only('ceil', 'floor', 'abs'), '--json', '--runs', '1'];
  for (const index of [1, 2]) {
    writeFileSync(
      path.join(folder, `${index}.json`),
      run('sound.mjs', ...flags, '--shard', `${index}/2`).stdout,
    );
  }
  expect(JSON.parse(run('1.json', '--json').stdout).counts.passed).toBe(2);
  const { cases, counts, shard } = JSON.parse(run('1.json', '2.json', '--json').stdout);
  expect([cases.map(({ op }) => op).sort(), counts.passed, shard]).toEqual([
    ['abs', 'ceil', 'floor'],
    3,
    undefined,
  ]);
});

test.each([
  [['sound.mjs', '--shard', '3/2'], 'shard must be one of'],
  [[], 'Name a backend'],
  [['absent.mjs'], 'There is no file absent.mjs'],
  [['nameless.mjs'], 'export its name'],
  [['throws.mjs'], 'throws.mjs failed to load: no device'],
  [['unregistered.mjs', '--only', 'abs/'], "No backend is registered as 'nowhere'"],
  [['other.json'], 'other.json is not a report'],
  [['sound.mjs', '--only', 'nothing'], "No case's address starts with 'nothing'"],
  [['sound.mjs', '--runs', '0'], 'runs must be a whole number above 0'],
  [['sound.mjs', '--seed', 'x'], '--seed takes a whole number'],
  [['sound.mjs', '--html', 'absent/ops.html'], 'There is no folder'],
  [['sound.mjs', '--fast'], "Unknown option '--fast'"],
])('%j is refused', (args, message) => {
  const { status, stderr } = run(...args);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});
