import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';

export const root = path.join(__dirname, '../..');

/** Runs Node in the repository's root, where the packages' names lead to their builds. */
export function runOnBuiltPackages(args, options = {}) {
  if (!existsSync(path.join(root, 'packages/core/dist/index.cjs')))
    throw new Error('Run npm run build first.');
  return spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8', timeout: 100_000, ...options });
}

/** Bundles a program into tools/dist, where it finds the built packages, and gives its path. */
export function bundleProgram(entry, name) {
  const outfile = path.join(root, `tools/dist/${name}.mjs`);
  const tsconfig = path.join(root, 'tsconfig.base.json');
  buildSync({
    entryPoints: [entry],
    outfile,
    tsconfig,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  return outfile;
}
