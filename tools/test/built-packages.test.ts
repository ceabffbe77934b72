import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { root, runOnBuiltPackages } from './built';

const entries = [
  ...readdirSync(path.join(root, 'packages')).map((name) => `packages/${name}`),
  'conformance',
].flatMap((folder) => {
  const { name, exports } = JSON.parse(readFileSync(path.join(root, folder, 'package.json'), 'utf8'));
  // Importing a command would run it.
  return Object.keys(exports)
    .filter((subpath) => !/\.json$|\/cli$/.test(subpath))
    .map((subpath) => name + subpath.slice(1));
});

function outputOf(source) {
  const prelude = `import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);`;
  const { status, stdout, stderr } = runOnBuiltPackages(['--input-type=module', '--eval', prelude + source]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout);
}

test.each(entries)('import and require of %s give the same objects', (entry) => {
  const differing = outputOf(`
    const [imported, required] = [await import('${entry}'), require('${entry}')];
    const names = Object.keys({ ...imported, ...required });
    console.log(JSON.stringify(names.filter((name) => imported[name] !== required[name])));`);
  expect(differing).toEqual([]);
});

test('a backend that is required serves a core that is imported', () => {
  const result = outputOf(`
    require('@isotensor/backend-cpu');
    const tf = await import('@isotensor/core');
    console.log(JSON.stringify(tf.tensor([1, 2]).add(require('@isotensor/core').scalar(1)).arraySync()));`);
  expect(result).toEqual([2, 3]);
});

test('a Jest with no configuration loads the packages and computes', () => {
  const project = mkdtempSync(path.join(tmpdir(), 'isotensor-'));
  try {
    symlinkSync(path.join(root, 'node_modules'), path.join(project, 'node_modules'), 'junction');
    writeFileSync(path.join(project, 'package.json'), '{}');
    writeFileSync(
      path.join(project, 'user.test.js'),
      `${entries.map((entry) => `require('${entry}');`).join('\n')}
      const tf = require('@isotensor/core');
      test('computes', async () => {
        expect(await tf.grad((x) => x.square())(new Float32Array([1, 2])).data()).toEqual(new Float32Array([2, 4]));
        expect(tf.matMul(tf.ones([256, 256]), tf.ones([256, 256])).dataSync()[0]).toBe(256);
      });`,
    );
    const { status, stderr } = runOnBuiltPackages([path.join(root, 'node_modules/jest/bin/jest.js')], {
      cwd: project,
    });
    expect(stderr).toMatch(/Tests: +1 passed, 1 total/);
    expect(status).toBe(0);
  } finally {
    rmSync(project, { recursive: true });
  }
});
