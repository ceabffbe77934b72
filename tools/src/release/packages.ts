// The packages that are published, and their tarballs.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../repository';
import { outputOf } from './shell';

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly exports: Readonly<Record<string, unknown>>;
  readonly scripts: Readonly<Record<string, string>>;
  readonly publishConfig?: Readonly<Record<string, unknown>>;
}

export interface Package {
  /** From the repository's root. */
  readonly folder: string;
  readonly manifest: Manifest;
}

export function publishedPackages(repository = root): Package[] {
  const folders = readdirSync(path.join(repository, 'packages')).map((name) => `packages/${name}`);
  return [...folders, 'conformance'].map((folder) => ({
    folder,
    manifest: JSON.parse(readFileSync(path.join(repository, folder, 'package.json'), 'utf8')),
  }));
}

/** Packs the packages, as they were last built, into a folder. Gives each tarball's path by its package's name. */
export async function pack(
  destination: string,
  packages = publishedPackages(),
): Promise<Record<string, string>> {
  const unbuilt = packages.find(({ folder }) => !existsSync(path.join(root, folder, 'dist')));
  if (unbuilt) throw new Error(`${unbuilt.manifest.name} is not built. Run npm run build first.`);
  mkdirSync(destination, { recursive: true });
  const workspaces = packages.map(({ folder }) => `--workspace=${folder}`);
  const args = ['pack', '--json', `--pack-destination=${destination}`, ...workspaces];
  const packed: { name: string; filename: string }[] = JSON.parse(await outputOf('npm', args, { cwd: root }));
  return Object.fromEntries(packed.map(({ name, filename }) => [name, path.join(destination, filename)]));
}
