// A project in which `@tensorflow/tfjs-core` is the built drop-in, as an alias makes it, beside the real packages.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { root, runOnBuiltPackages } from '../../../tools/test/built';

const installed = (name) => path.join(root, 'node_modules', name);
const SISTERS = [
  'layers',
  'converter',
  'data',
  'backend-cpu',
  'backend-wasm',
  'backend-webgl',
  'backend-webgpu',
];

/** Links keep their own paths here, so that what they import is looked up in the project. */
export function makeProject() {
  const folder = mkdtempSync(path.join(tmpdir(), 'isotensor-'));
  const links = {
    '@tensorflow/tfjs-core': installed('@isotensor/tfjs-core'),
    'second-copy': installed('@isotensor/tfjs-core'),
    ...Object.fromEntries(
      SISTERS.map((name) => [`@tensorflow/tfjs-${name}`, installed(`@tensorflow/tfjs-${name}`)]),
    ),
  };
  for (const name of readdirSync(installed('.'))) if (name !== '@tensorflow') links[name] = installed(name);
  mkdirSync(path.join(folder, 'node_modules/@tensorflow'), { recursive: true });
  for (const [name, target] of Object.entries(links)) {
    if (!name.startsWith('.')) symlinkSync(target, path.join(folder, 'node_modules', name), 'junction');
  }
  symlinkSync(path.join(__dirname, 'apps'), path.join(folder, 'apps'), 'junction');
  return {
    folder,
    /** What a program printed, as JSON. It must end well, and warn of nothing. */
    run(file, ...args) {
      const flags = ['--preserve-symlinks', '--preserve-symlinks-main'];
      const { status, stdout, stderr } = runOnBuiltPackages([...flags, path.join(folder, file), ...args], {
        maxBuffer: 2 ** 28,
      });
      expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
      return JSON.parse(stdout);
    },
    remove: () => rmSync(folder, { recursive: true }),
  };
}
