// Bundles the isotensor command and all that it can load, with esbuild alone: for where Nx is not installed.
import path from 'node:path';
import { packageFolders, root, run } from './workspace.mjs';

const script = path.join(root, 'tools', 'scripts', 'bundle.mjs');
for (const folder of packageFolders().filter((each) => !/tfjs|conformance/.test(each)))
  run(process.execPath, [script, '--bare'], { cwd: path.join(root, folder) });
