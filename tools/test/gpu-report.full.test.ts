/** @seconds 15 */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { judgeGoals } from '../src/gpu-report/goals';
import { root } from './built';

(process.platform === 'linux' ? describe : describe.skip)('the archive, unpacked in an empty folder', () => {
  let folder, archive;
  beforeAll(() => {
    folder = mkdtempSync(path.join(tmpdir(), 'isotensor report #'));
    const script = path.join(root, 'tools/scripts/pack-gpu-report.mjs');
    archive = execFileSync(process.execPath, [script, folder], { encoding: 'utf8', stdio: 'pipe' }).trim();
    execFileSync('tar', ['-xf', archive], { cwd: folder });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  function run(args, variables) {
    const env = { PATH: '/usr/bin:/bin', ...variables };
    const result = spawnSync('isotensor-gpu-report/run', ['--quick', ...args], {
      cwd: folder,
      env,
      encoding: 'utf8',
    });
    return { ...result, report: readFileSync(path.join(folder, 'report.md'), 'utf8') };
  }

  test('is under 50 MB', () => expect(statSync(archive).size).toBeLessThan(50e6));

  test('runs to its report on the stand-in, and says that it was one', () => {
    const selection = ['--only', 'matMul/values/float32', '--workload', 'matmul'];
    const { status, stdout, report } = run(['--stand-in', '--python', 'no-such-python', ...selection]);
    expect(stdout).toMatch(/^NOT A REAL GPU/);
    expect(report).toMatch(/^# .*\n\n> \*\*NOT A REAL GPU/);
    expect(report).toMatch(/0.8 of cuBLAS \| matmul .* GFLOP\/s \| [\d.]+ \| not judged/);
    expect(report).toMatch(/PyTorch \| did not start: .*ENOENT/);
    // Whether or not it finds an adapter, Dawn must have been packed whole.
    expect(report).toMatch(/webgpu \| (started|.*found no adapter)/);
    for (const subject of ['cpu', 'cuda', 'cuda+cuBLAS'])
      expect(report).toContain(`| ${subject} | 1 | 1 | 0 | finished |`);
    expect(status).toBe(0);
  });

  test('keeps the rest when the process of one backend dies', () => {
    const driver = path.join(folder, 'dying-driver.cjs');
    writeFileSync(driver, "exports.openDriver = () => process.kill(process.pid, 'SIGKILL');");
    const args = ['--backends', 'cpu,cuda', '--only', 'abs/values/float32', '--workload', 'none'];
    const { status, report } = run(args, { ISOTENSOR_CUDA_DRIVER: driver });
    expect(report).toContain('CUDA DID NOT START');
    expect(report).toContain('| cuda | did not start: Its process ended with SIGKILL. |');
    expect(report).toContain('| cpu | 1 | 1 | 0 | finished |');
    expect(status).toBe(1);
  });
});

test('the goals are judged by what was measured on a real GPU', () => {
  const device = { name: 'GPU', isSoftware: false, bandwidth: 1e12 };
  const measurement = (goal, work, times) => ({
    trial: { name: goal, goal, work },
    outcomes: Object.fromEntries(
      Object.entries(times).map(([subject, milliseconds]) => [subject, { status: 'timed', milliseconds }]),
    ),
  });
  const starts = { cuda: { device }, 'cuda+cuBLAS': { device }, PyTorch: { device } };
  const measurements = [
    measurement('matmul', 1e10, { cuda: 2, 'cuda+cuBLAS': 1 }),
    measurement('bandwidth', 9e8, { cuda: 1 }),
    measurement('model', 0, { cuda: 4, 'cuda+cuBLAS': 2, PyTorch: 3 }),
  ];
  expect(judgeGoals({ starts, measurements }).map((row) => row.slice(2))).toEqual([
    ['5000 against 10000 GFLOP/s', '0.50', '**missed**'],
    ['900 of 1000 GB/s', '0.90', 'met'],
    ['2.00 ms (cuda+cuBLAS) against 3.00 ms', '1.50', 'met'],
  ]);
});
