// What every entry script needs before anything is installed. Imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

const env = {
  ...process.env,
  NX_DAEMON: 'false',
  PATH: [path.join(root, 'node_modules', '.bin'), process.env.PATH].join(path.delimiter),
};

/** Runs a command in the repository's root, and ends this process if it fails. */
export function run(command, args, { quiet = false } = {}) {
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    cwd: root,
    env,
    stdio: quiet ? 'pipe' : 'inherit',
    encoding: 'utf8',
    // npm and the tools that it links are batch files on Windows.
    shell: process.platform === 'win32' && command !== process.execPath,
  });
  if (status === 0) return;
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  else if (quiet) console.error(stdout + stderr);
  process.exit(status ?? 1);
}

/** Installs the dependencies, unless this lock file has been installed already. */
export function install() {
  const stamp = path.join(root, 'node_modules', '.isotensor-lock');
  const lock = createHash('sha256')
    .update(readFileSync(path.join(root, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  console.error('Installing dependencies…');
  const command = existsSync(path.dirname(stamp)) ? ['install', '--no-save'] : ['ci'];
  run('npm', [...command, '--include=dev', '--no-audit', '--no-fund'], { quiet: true });
  writeFileSync(stamp, lock);
}

/** Builds the given Nx targets of every package. Nx skips what has not changed. */
export function build(...targets) {
  console.error('Building…');
  run('nx', ['run-many', `--targets=${targets.join(',')}`], { quiet: true });
}
