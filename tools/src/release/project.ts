// A user's project, in a temporary folder that has nothing of the repository above it.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Registry } from './registry';
import { attempt, outputOf } from './shell';
import type { Environment, Outcome } from './shell';

export interface Installed {
  readonly version: string;
  readonly hasInstallScript?: boolean;
}

export class Project {
  readonly cwd = realpathSync(mkdtempSync(path.join(tmpdir(), 'isotensor-project-')));
  readonly env: Environment;

  /** Without a registry, npm keeps the user's settings and cache, and our packages must come as tarballs. */
  constructor(registry?: Registry, manifest: object = {}) {
    this.env = registry?.env ?? { npm_config_prefer_offline: 'true' };
    this.write({ 'package.json': JSON.stringify({ name: 'app', private: true, ...manifest }) });
  }

  path(...parts: string[]): string {
    return path.join(this.cwd, ...parts);
  }

  write(files: Readonly<Record<string, string | Uint8Array>>): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(path.dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
  }

  /** `npm install`, with these arguments. No install script runs: `installed` tells who has one. */
  install(...args: string[]): Promise<string> {
    return this.run('npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund', ...args);
  }

  /** What the lock file holds, by its place below node_modules: `a`, or `a/node_modules/b`. */
  installed(): Record<string, Installed> {
    const { packages } = JSON.parse(readFileSync(this.path('package-lock.json'), 'utf8'));
    return Object.fromEntries(
      Object.entries<Installed>(packages)
        .filter(([place]) => place.startsWith('node_modules/'))
        .map(([place, entry]) => [place.slice('node_modules/'.length), entry]),
    );
  }

  /** What a program prints here. Throws if it fails. */
  run(program: string, ...args: string[]): Promise<string> {
    return outputOf(program, args, this);
  }

  attempt(program: string, ...args: string[]): Promise<Outcome> {
    return attempt(program, args, this);
  }

  /** What the text of an ES module prints here. */
  evaluate(source: string): Promise<string> {
    return this.run(process.execPath, '--input-type=module', '--eval', source);
  }

  remove(): void {
    rmSync(this.cwd, { recursive: true, force: true });
  }
}
