// What every entry script needs before anything is installed. Imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** The folders of the packages that are published, from the root. */
export const packageFolders = () => [
  ...readdirSync(path.join(root, 'packages')).map((name) => `packages/${name}`),
  'conformance',
];

const env = {
  ...process.env,
  NX_DAEMON: 'false',
  PATH: [path.join(root, 'node_modules', '.bin'), process.env.PATH].join(path.delimiter),
};

/** Runs a command in the repository's root. If it fails, gives its exit status and what it left unsaid. */
export function attempt(command, args, { quiet = false, cwd = root, env: extra } = {}) {
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    cwd,
    env: { ...env, ...extra },
    stdio: quiet ? 'pipe' : 'inherit',
    encoding: 'utf8',
    maxBuffer: Infinity,
    // npm and the tools that it links are batch files on Windows.
    shell: process.platform === 'win32' && command !== process.execPath,
  });
  if (status === 0) return undefined;
  const output = error ? `Could not run ${command}: ${error.message}` : quiet ? stdout + stderr : '';
  return { status: status ?? 1, output };
}

/** Runs a command in the repository's root, and ends this process if it fails. */
export function run(command, args, options) {
  const failure = attempt(command, args, options);
  if (!failure) return;
  if (failure.output) console.error(failure.output);
  process.exit(failure.status);
}

const INSTALL_FLAGS = ['--include=dev', '--no-audit', '--no-fund'];
const modules = path.join(root, 'node_modules');
const stamp = path.join(modules, '.isotensor-lock');
const readLock = () => readFileSync(path.join(root, 'package-lock.json'), 'utf8');
const readStamp = () => existsSync(stamp) && readFileSync(stamp, 'utf8');
const digest = (text) => createHash('sha256').update(text).digest('hex');

/** Whether npm's own record of what it installed has all that the lock file asks for, as after `npm ci`. */
function npmInstalled(lock) {
  const record = path.join(modules, '.package-lock.json');
  if (!existsSync(record)) return false;
  const { packages: present } = JSON.parse(readFileSync(record, 'utf8'));
  return Object.entries(JSON.parse(lock).packages).every(([folder, { version, optional }]) =>
    present[folder] ? present[folder].version === version : folder === '' || optional,
  );
}

export function isInstalled() {
  const lock = readLock();
  return readStamp() === digest(lock) || npmInstalled(lock);
}

/** Installs the dependencies, unless this lock file has been installed already. */
export function install() {
  if (isInstalled()) return;
  console.error('Installing dependencies…');
  const command = existsSync(modules) ? ['install', '--no-save'] : ['ci'];
  run('npm', [...command, ...INSTALL_FLAGS], { quiet: true });
  writeFileSync(stamp, digest(readLock()));
}

/** In a clone without the tools, installs only what the demo needs, and builds it. Tells whether it did. */
export function prepareDemoAlone() {
  if (existsSync(path.join(modules, 'nx'))) return false;
  const mark = `demo ${digest(readLock())}`;
  if (readStamp() !== mark) {
    console.error('Installing what the demo needs…');
    // Without the second flag, the GPU backends' optional peers would come along.
    const only = ['--workspace=tools/demo', '--legacy-peer-deps'];
    run('npm', ['install', '--no-save', ...only, ...INSTALL_FLAGS], { quiet: true });
    writeFileSync(stamp, mark);
  }
  console.error('Building…');
  run(process.execPath, [path.join(root, 'tools', 'scripts', 'bundle-command.mjs')], { quiet: true });
  return true;
}

/** Builds the given Nx targets of every package. Nx skips what has not changed. */
export function build(...targets) {
  console.error('Building…');
  run('nx', ['run-many', `--targets=${targets.join(',')}`], { quiet: true });
}
