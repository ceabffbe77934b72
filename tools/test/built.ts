import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

export const root = path.join(__dirname, '../..');

/** Runs Node in the repository's root, where the packages' names lead to their builds. */
export function runOnBuiltPackages(args, options = {}) {
  if (!existsSync(path.join(root, 'packages/core/dist/index.cjs')))
    throw new Error('Run npm run build first.');
  return spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8', timeout: 100_000, ...options });
}
