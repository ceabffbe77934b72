// The backend as users run it, through koffi, but on small libraries in C in place of NVIDIA's.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { root } from '../../../../tools/test/built';
import { includes, nvidiaFiles, scratchFolder } from './toolchain';

const files = nvidiaFiles('cuda.h', 'cublas_v2.h', 'libcuda.so');
const folder = scratchFolder();
const program = path.join(folder, 'program.cjs');

beforeAll(() => {
  const entryPoints = [path.join(__dirname, 'program.ts')];
  const tsconfig = path.join(root, 'tsconfig.json');
  buildSync({ entryPoints, outfile: program, bundle: true, platform: 'node', tsconfig });
});

function run(scene, libraries, variables = {}) {
  const env = { LD_LIBRARY_PATH: path.join(folder, libraries), ...variables };
  const output = execFileSync(process.execPath, [program, scene], { env, encoding: 'utf8', timeout: 60_000 });
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function compile(source, libraries, name, ...options) {
  mkdirSync(path.join(folder, libraries), { recursive: true });
  const output = ['-o', path.join(folder, libraries, name), path.join(__dirname, source)];
  execFileSync('cc', ['-shared', '-fPIC', '-Wall', '-Werror', ...includes(files), ...options, ...output]);
}

const hasNoDriver = process.platform === 'linux' && !['/proc/driver/nvidia', '/dev/dxg'].some(existsSync);

(hasNoDriver ? test : test.skip)(
  'with no driver, importing is harmless, and starting says what to install',
  () => {
    const failure = expect.stringMatching(/nvidia\.com\/drivers|nvidia-smi/);
    expect(run('start', 'none')).toEqual([{ loadsKoffiEarly: false, backend: 'cpu', failure }]);
  },
);

(files ? describe : describe.skip)('through koffi', () => {
  beforeAll(() => {
    compile('driver.c', 'ours', 'libcuda.so.1');
    compile('blas.c', 'ours', 'libcublas.so.13');
  });

  test('ready() prefers the GPU', () => {
    expect(run('start', 'ours')).toEqual([
      { loadsKoffiEarly: false, backend: 'cuda', name: 'Device 5 in C' },
    ]);
  });

  test("every symbol is found in NVIDIA's stub, which is then named as the trouble", () => {
    mkdirSync(path.join(folder, 'stub'));
    symlinkSync(files['libcuda.so'], path.join(folder, 'stub/libcuda.so.1'));
    expect(run('start', 'stub')[0].failure).toMatch(/STUB_LIBRARY.*LD_LIBRARY_PATH/);
  });

  test('a driver that lacks a symbol is too old', () => {
    compile('driver.c', 'old', 'libcuda.so.1', '-DcuDevicePrimaryCtxRelease_v2=cuDevicePrimaryCtxRelease_v1');
    expect(run('start', 'old')[0].failure).toMatch(/too old.*cuDevicePrimaryCtxRelease_v2.*release 450/);
  });

  test('values go to the device and back, and all is freed', () => {
    expect(run('copy', 'ours', { REPORT_LEAKS: '1' })).toEqual([
      [true, true],
      [true, true],
      { holders: 0, objects: 0 },
    ]);
  });

  test("a launch's grid and parameters arrive, and so do the compiler's log and sizes past 32 bits", () => {
    const [{ grid, block, buffer0, ...rest }, [refusal, shortage]] = run('launch', 'ours');
    // Each thread takes four elements.
    expect([grid, block, buffer0]).toEqual([
      [Math.ceil(100_001 / 4 / block[0]), 1, 1],
      [block[0], 1, 1],
      424242,
    ]);
    expect(Object.values(rest)).toEqual(expect.arrayContaining([100_001, -123456789, 0.375]));
    expect(refusal).toMatch(/INVALID_PTX[^]*ptxas says no$/);
    expect(shortage).toMatch(/6144.0 MiB are needed, and 5120.0 MiB of 24576.0 MiB are free/);
  });

  test('a column-major cuBLAS gives our row-major products, in TF32 only when asked', () => {
    const [onCpu, onCuda, ...fine] = run('multiply', 'ours');
    expect(onCuda).toEqual(onCpu);
    expect(fine).toEqual([[[1]], [[1 + 2 ** -12]]]);
  });

  test('worker threads share the GPU, and free what they held when they end', () => {
    // The library reports when it is unloaded, which must not happen with the first worker's end.
    const lines = run('workers', 'ours', { REPORT_LEAKS: '1' });
    expect(lines).toEqual([...Array(3).fill([1, 'cuda']), 1999, { holders: 0, objects: 0 }]);
  });
});
