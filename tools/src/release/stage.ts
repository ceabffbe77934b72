// A copy of the working tree, in a git repository of its own, in which to make releases that count for nothing.
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import path from 'node:path';
import { root } from '../repository';
import { publishedPackages } from './packages';
import { checkLoopback } from './registry';
import type { Registry } from './registry';
import { outputOf } from './shell';
import type { Environment } from './shell';

const LEFT_OUT = /(^|\/)(\.git|\.nx|node_modules|test)$|^tools\/(dist|src|tfjs-suite)$/;

export class Stage {
  readonly cwd = realpathSync(mkdtempSync(path.join(tmpdir(), 'isotensor-stage-')));
  readonly env: Environment;

  private constructor(registry: Registry) {
    const PATH = [path.join(root, 'node_modules', '.bin'), process.env.PATH].join(path.delimiter);
    this.env = { ...registry.env, PATH, GIT_CONFIG_GLOBAL: devNull };
  }

  /** Copies the repository as it was last built. What it publishes goes to this registry. */
  static async create(registry: Registry): Promise<Stage> {
    const stage = new Stage(registry);
    const filter = (file: string): boolean => !LEFT_OUT.test(path.relative(root, file));
    cpSync(root, stage.cwd, { recursive: true, filter });
    await stage.git('init', '--initial-branch=main');
    await stage.git('config', 'user.name', 'rehearsal');
    await stage.git('config', 'user.email', 'rehearsal@localhost');
    await stage.commit('Start');
    stage.linkModules();
    return stage;
  }

  /** Lends the copy the repository's dependencies. The names of our packages lead to their copies. */
  private linkModules(): void {
    const [ours, theirs] = [this.cwd, root].map((folder) => path.join(folder, 'node_modules'));
    mkdirSync(path.join(ours, '@isotensor'), { recursive: true });
    for (const name of readdirSync(theirs).filter((each) => !/^(\.|@isotensor$)/.test(each)))
      symlinkSync(path.join(theirs, name), path.join(ours, name));
    for (const { folder, manifest } of publishedPackages(this.cwd))
      symlinkSync(path.join(this.cwd, folder), path.join(ours, manifest.name));
  }

  git(...args: string[]): Promise<string> {
    return outputOf('git', args, this);
  }

  private async commit(message: string): Promise<void> {
    await this.git('add', '--all');
    await this.git('commit', `--message=${message}`);
  }

  /** Adds a changeset for one package, and commits what `npm run release:version` makes of all that wait. */
  async version(name: string, bump: 'minor' | 'patch', summary: string): Promise<void> {
    const changeset = `---\n'${name}': ${bump}\n---\n\n${summary}\n`;
    writeFileSync(path.join(this.cwd, '.changeset', 'rehearsal.md'), changeset);
    await outputOf(process.execPath, ['tools/scripts/version.mjs'], this);
    await this.commit('Version');
  }

  /** Bundles again, since the code holds its version and the types do not, and has Changesets publish. */
  async publish(): Promise<void> {
    const packages = publishedPackages(this.cwd);
    for (const { manifest } of packages)
      if (/registry/.test(Object.keys(manifest.publishConfig ?? {}).join()))
        throw new Error(`${manifest.name} names a registry of its own, where a rehearsal must not publish.`);
    const settings = await outputOf('npm', ['config', 'get', 'registry', '@isotensor:registry'], this);
    for (const line of settings.split('\n')) checkLoopback(line.slice(line.indexOf('=') + 1));

    for (const { folder, manifest } of packages)
      await outputOf('sh', ['-c', manifest.scripts.bundle], { ...this, cwd: path.join(this.cwd, folder) });
    await outputOf('changeset', ['publish'], this);
  }

  remove(): void {
    rmSync(this.cwd, { recursive: true, force: true });
  }
}
