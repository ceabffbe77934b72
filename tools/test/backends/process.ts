// Each run has a process of its own, on the built packages, so that a crash in a driver is one failure.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { root, runOnBuiltPackages } from '../built';

export const TIME_LIMIT = process.env.FULL_SIZE ? 7_200_000 : 900_000;
export const shared = path.join(root, '../shared');

/** Gives what Node printed. It must end with one of `statuses`. */
export function runOn(backend, args, { statuses = [0], env = {} } = {}) {
  const { status, signal, stdout, stderr } = runOnBuiltPackages(args, {
    env: { ...process.env, BACKEND: backend, ...env },
    timeout: TIME_LIMIT,
    maxBuffer: 2 ** 28,
  });
  if (statuses.includes(status)) return stdout;
  throw new Error(`The run ended with ${signal ?? status}.\n${stdout.slice(-3000)}\n${stderr.slice(-3000)}`);
}

/** Declares a test that needs a folder of ../shared. */
export function testWithShared(folder, name, body) {
  const canRun = existsSync(path.join(shared, folder)) || process.env.REQUIRE_SHARED;
  if (!canRun) console.warn(`"${name}" is skipped: ../shared/${folder} is missing.`);
  (canRun ? test : test.skip)(name, body, TIME_LIMIT);
}
