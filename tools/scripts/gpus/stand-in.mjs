import { mkdirSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { root } from '../workspace.mjs';

/** Bundles the stand-in for the CUDA driver, and gives the path of the module. */
export function bundleStandIn() {
  const file = path.join(root, 'tools', 'dist', 'cuda-stand-in.cjs');
  const outfile = `${file}.${process.pid}`;
  mkdirSync(path.dirname(file), { recursive: true });
  createRequire(import.meta.url)('esbuild').buildSync({
    entryPoints: [path.join(root, 'tools', 'src', 'cuda-stand-in', 'libraries.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    target: 'node20',
  });
  // Another command may be reading the old one.
  renameSync(outfile, file);
  return file;
}
