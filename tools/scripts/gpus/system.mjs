// What the software GPUs need of the operating system, and how to get it.
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';

/** The Debian packages that each kind of test needs. Chromium's package also holds SwiftShader. */
const PACKAGES = {
  webgl: [
    ...['build-essential', 'pkg-config', 'libxi-dev', 'libxext-dev', 'libx11-dev', 'libglu1-mesa-dev'],
    ...['libglew-dev', 'xvfb', 'libgl1-mesa-dri', 'libegl1', 'libgles2'],
  ],
  webgpu: ['libvulkan1', 'chromium'],
  chromium: ['chromium'],
};

export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
}

export function findChromium() {
  const { ISOTENSOR_CHROMIUM: given } = process.env;
  if (given) return existsSync(given) ? given : undefined;
  return findProgram('chromium', 'chromium-browser', 'google-chrome');
}

/** The manifest of the Vulkan driver that Chromium ships. */
export function findSwiftShader() {
  const chromium = findChromium();
  const beside = chromium ? [path.dirname(realpathSync(chromium))] : [];
  return [...beside, '/usr/lib/chromium', '/usr/lib64/chromium-browser']
    .map((folder) => path.join(folder, 'vk_swiftshader_icd.json'))
    .find(existsSync);
}

/** Of the packages for these needs, those that are not installed. All of them, where there is no dpkg to ask. */
function missingPackages(needs) {
  const wanted = [...new Set(needs.flatMap((need) => PACKAGES[need]))];
  const format = '--showformat=${db:Status-Status} ${Package}\n';
  const lines = spawnSync('dpkg-query', ['--show', format, ...wanted], { encoding: 'utf8' }).stdout ?? '';
  const missing = wanted.filter((name) => !lines.split('\n').includes(`installed ${name}`));
  return findSwiftShader() ? missing.filter((name) => name !== 'chromium') : missing;
}

/** What to tell a user who lacks these. */
export function adviceFor(needs) {
  const missing = missingPackages(needs);
  const names = missing.length > 0 ? missing : [...new Set(needs.flatMap((need) => PACKAGES[need]))];
  const command = `sudo apt-get install --no-install-recommends ${names.join(' ')}`;
  return `Not set up: ${needs.join(', ')}. On Debian, run this and try again:\n  ${command}`;
}

/** What must come before a command to run it as root, or undefined where that would need a password. */
function asRoot() {
  if (process.getuid?.() === 0) return ['env'];
  return spawnSync('sudo', ['-n', 'true']).status === 0 ? ['sudo', '-n', 'env'] : undefined;
}

export function lacksPackages() {
  return Boolean(findProgram('apt-get')) && missingPackages(Object.keys(PACKAGES)).length > 0;
}

/** Installs what is missing, where this user may and ISOTENSOR_NO_APT is not set. */
export function installPackages() {
  const prefix = !process.env.ISOTENSOR_NO_APT && lacksPackages() && asRoot();
  if (!prefix) return;
  const missing = missingPackages(Object.keys(PACKAGES));
  console.error(`Installing ${missing.join(' ')}…`);
  const apt = (...args) =>
    spawnSync(prefix[0], [...prefix.slice(1), 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args], {
      encoding: 'utf8',
      stdio: ['ignore', 'ignore', 'pipe'],
    });
  apt('update');
  const { status, stderr } = apt('install', '--yes', '--no-install-recommends', ...missing);
  if (status !== 0) console.error(stderr);
}
