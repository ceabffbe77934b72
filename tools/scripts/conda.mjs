// Programs that tests take from conda-forge, where micromamba is at hand.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from './gpus/system.mjs';
import { attempt } from './workspace.mjs';

const failed = new Set();

/** Installs packages into a folder, if it can. `what` names them to the user. */
export function installFromConda(what, prefix, packages) {
  if (failed.has(prefix) || !findProgram('micromamba')) return;
  console.error(`Installing ${what} from conda-forge…`);
  // Tests that run side by side may both get here, so the folder appears whole or not at all.
  const draft = `${prefix}.${process.pid}`;
  mkdirSync(path.dirname(prefix), { recursive: true });
  const options = ['--yes', '--prefix', draft, '--override-channels', '--channel', 'conda-forge'];
  const failure = attempt('micromamba', ['create', ...options, ...packages], { quiet: true });
  if (failure) {
    failed.add(prefix);
    console.error(failure.output);
  } else if (!existsSync(prefix)) renameSync(draft, prefix);
  rmSync(draft, { recursive: true, force: true });
}
