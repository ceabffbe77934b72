import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { canRun } from '../../../tools/test/software-gpus';

const ROOT = path.join(__dirname, '../../..');

(canRun('webgpu') ? describe : describe.skip)('a Node program', () => {
  let folder;
  beforeAll(() => {
    folder = mkdtempSync(path.join(tmpdir(), 'isotensor webgpu #'));
    const outfile = path.join(folder, 'bare.cjs');
    // As a user's bundler might leave it, since the worker is made from the text of functions.
    const options = { bundle: true, minify: true, platform: 'node', external: ['webgpu'], outfile };
    buildSync({
      ...options,
      entryPoints: [path.join(__dirname, 'program.ts')],
      tsconfig: `${ROOT}/tsconfig.json`,
    });
    mkdirSync(path.join(folder, 'app'));
    copyFileSync(outfile, path.join(folder, 'app/main.cjs'));
    symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'app/node_modules'));
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  function run(scene, { file = 'app/main.cjs', env = {}, limit = 'unlimited' } = {}) {
    const command = [process.execPath, path.join(folder, file), JSON.stringify(scene)];
    const options = { encoding: 'utf8', timeout: 60_000, env: { ...process.env, ...env } };
    return spawnSync('sh', ['-c', `ulimit -d ${limit}; exec "$@"`, 'sh', ...command], options);
  }

  function resultOf(...args) {
    const { status, signal, stdout, stderr } = run(...args);
    expect({ status, signal, stderr }).toMatchObject({ status: 0, signal: null });
    return JSON.parse(stdout);
  }

  test('starts nothing by importing the package', () => {
    expect(resultOf(['imported'], { file: 'bare.cjs' })).toBe(true);
  });

  test('is told to install the webgpu package', () => {
    expect(resultOf(['started'], { file: 'bare.cjs' })).toEqual([
      false,
      expect.stringMatching(/npm install webgpu/),
    ]);
  });

  test('is told to install a driver', () => {
    const none = path.join(folder, 'none.json');
    const env = { VK_ICD_FILENAMES: none, VK_DRIVER_FILES: none };
    expect(resultOf(['started'], { env })).toEqual([
      false,
      expect.stringMatching(/no adapter\. Install the driver/),
    ]);
  });

  test('hands the options in ISOTENSOR_DAWN to Dawn', () => {
    const started = (adapter) =>
      resultOf(['started'], { env: { ISOTENSOR_DAWN: `backend=vulkan;adapter=${adapter}` } });
    expect(started('SwiftShader Device')).toEqual([true]);
    expect(started('No such GPU')).toEqual([
      false,
      expect.stringMatching(/Available adapters.*SwiftShader/s),
    ]);
  });

  test('lives until its data has come, and then ends', () => {
    expect(resultOf(['pendingRead'])).toEqual([-1, -2]);
  });

  test('ends cleanly with work that nobody reads', () => {
    expect(resultOf(['unreadWork'])).toEqual([2]);
  });

  test.each([
    ['exitWhileBusy', 7],
    ['throwWhileBusy', 1],
  ])('keeps its exit status while the device is busy: %s', (scene, status) => {
    expect(run([scene])).toMatchObject({ status, signal: null });
  });

  test('sees a lost device when the worker has been ended, and can start again', () => {
    const lost = expect.stringMatching(/was lost.*its worker stopped/);
    expect(resultOf(['endedWorker'])).toEqual({ pending: lost, later: lost, after: [-1, -2] });
  });

  test('keeps its tensors when the device has no memory for another', () => {
    const error = expect.stringMatching(/fill: .*out of memory/);
    expect(resultOf(['outOfMemory'], { limit: 900_000 })).toEqual({ error, kept: [-1, -2], tensors: 2 });
  });

  test('shares buffers with its own device, on which dataSync is refused', () => {
    const plays = [
      ['fromBuffer', 4, true],
      ['toBuffer', 3],
    ];
    expect(resultOf(['ownDevice', plays])).toEqual({
      results: [
        { isCopied: false, squares: [1, 4, 9, 16] },
        { values: [3, 2, 1], doubled: [6, 4, 2], isDestroyed: true },
      ],
      dataSync: expect.stringMatching(/Await data\(\)/),
      hasWorker: false,
    });
  });
});
