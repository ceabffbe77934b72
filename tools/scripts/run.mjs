// Usage: run.mjs TOOL [ARGUMENT…]. Installs, builds, and runs tools/src/TOOL/main.ts on the built packages.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, install, prepareDemoAlone, root } from './workspace.mjs';

const [tool] = process.argv.splice(2, 1);
if (tool !== 'demo' || !prepareDemoAlone()) {
  install();
  build('bundle');
}

const { buildSync } = await import('esbuild');
const outfile = path.join(root, 'tools', 'dist', `${tool}.mjs`);
buildSync({
  entryPoints: [path.join(root, 'tools', 'src', tool, 'main.ts')],
  outfile,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  tsconfig: path.join(root, 'tsconfig.base.json'),
  target: 'node20',
});

// npm moves to the repository's root, but the user's paths are relative to where they stood.
process.chdir(process.env.INIT_CWD ?? process.cwd());
await import(pathToFileURL(outfile).href);
