import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../../../tools/test/built';

/** NVIDIA's files by name, or `undefined` where the tests that need them are skipped. */
export function nvidiaFiles(...names) {
  const script = `import { canUseNvidia, requireNvidia } from './tools/scripts/gpus/nvidia.mjs';
    const names = ${JSON.stringify(names)};
    if (canUseNvidia(...names)) console.log(JSON.stringify(names.map((name) => [name, requireNvidia(name)])));`;
  const options = { cwd: root, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] };
  const found = execFileSync(process.execPath, ['--input-type=module', '--eval', script], options);
  return found ? Object.fromEntries(JSON.parse(found)) : undefined;
}

/** A folder for this file's tests, from which the installed packages can be found. */
export function scratchFolder() {
  mkdirSync(path.join(root, 'tools/dist'), { recursive: true });
  const folder = mkdtempSync(path.join(root, 'tools/dist/cuda-test-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

export const includes = (files) => ['cublas_v2.h', 'cuda.h'].map((name) => `-I${path.dirname(files[name])}`);
