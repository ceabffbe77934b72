import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { root } from './built';
import { canRun } from './software-gpus';

const command = path.join(root, 'tools/software-gpu');
const outside = {
  ...process.env,
  ISOTENSOR_SOFTWARE_GPU: undefined,
  ISOTENSOR_NO_APT: '1',
  DISPLAY: undefined,
};

const run = (args, env = {}) =>
  spawnSync(process.execPath, [command, ...args], {
    cwd: tmpdir(),
    encoding: 'utf8',
    env: { ...outside, ...env },
  });
const isServed = (display) => existsSync(`/tmp/.X11-unix/X${display.trim().slice(1)}`);

(canRun('webgl') ? describe : describe.skip)('tools/software-gpu', () => {
  test('passes on arguments, folder and exit status, and ends its display', () => {
    const { status, stdout, stderr } = run(['sh', '-c', 'echo "$1|$PWD|$DISPLAY"; exit 7', 'sh', 'a  $b']);
    const [argument, folder, display] = stdout.split('|');
    expect({ status, stderr, argument, folder }).toEqual({
      status: 7,
      stderr: '',
      argument: 'a  $b',
      folder: tmpdir(),
    });
    expect(display).toMatch(/^:\d+\n$/);
    expect(isServed(display)).toBe(false);
  });

  test('nests on one display', () => {
    const { stdout } = run(['sh', '-c', 'printenv DISPLAY; "$0" printenv DISPLAY', command]);
    expect(stdout).toMatch(/^(:\d+\n)\1$/);
  });

  test.each([
    ['SIGTERM', [9, null]],
    ['SIGKILL', [null, 'SIGKILL']],
  ])('leaves no display behind after %s', async (signal, ending) => {
    const script = 'trap "exit 9" TERM; echo $DISPLAY; while kill -0 $PPID; do sleep 0.1; done';
    const wrapper = spawn(command, ['sh', '-c', script], { env: outside });
    const display = String(await once(wrapper.stdout, 'data'));
    expect(isServed(display)).toBe(true);
    wrapper.kill(signal);
    expect(await once(wrapper, 'exit')).toEqual(ending);
    while (isServed(display)) await sleep(50);
  });

  test('ends by the signal that ended its command', () => {
    expect(run(['sh', '-c', 'kill -TERM $$']).signal).toBe('SIGTERM');
  });

  test('says so when there is no such command', () => {
    expect(run(['no-such-command'])).toMatchObject({
      status: 127,
      stderr: expect.stringContaining('no-such-command'),
    });
  });

  test('names the packages that it lacks, and runs the command all the same', () => {
    const folder = mkdtempSync(path.join(tmpdir(), 'isotensor-'));
    symlinkSync(process.execPath, path.join(folder, 'node'));
    const { stdout, stderr } = run(['node', '-p', 'process.env.ISOTENSOR_NOT_SET_UP'], {
      PATH: folder,
      ISOTENSOR_CHROMIUM: '',
    });
    rmSync(folder, { recursive: true });
    expect(stdout).toMatch(/^webgl,.*chromium\n$/);
    expect(stderr).toMatch(/sudo apt-get install .*xvfb/);
  });
});
