#!/usr/bin/env node
// The command of the repository itself, for those who install it from git.
import { existsSync } from 'node:fs';

const cli = new URL('../../node_modules/@isotensor/cli/', import.meta.url);
if (existsSync(new URL('dist', cli))) await import(new URL('bin/isotensor.mjs', cli));
else {
  console.error(
    'isotensor is not built. In a clone, run npm run build. From git, install it with scripts allowed.',
  );
  process.exitCode = 1;
}
