// A registry on loopback, and an npm that knows of no other.
import { fork } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { root } from '../repository';
import { outputOf } from './shell';
import type { Environment } from './shell';

const SCOPE = '@isotensor';

/** Throws unless the address is a port of this machine. */
export function checkLoopback(address: string): void {
  if (!/^http:\/\/127\.0\.0\.1:\d+\/$/.test(address))
    throw new Error(`A rehearsal publishes to loopback alone, and never to ${address}.`);
}

function configuration(folder: string, uplink: string): object {
  return {
    self_path: folder,
    storage: path.join(folder, 'storage'),
    uplinks: { configured: { url: uplink, maxage: '1h', timeout: '120s' } },
    packages: {
      // With no `proxy`, a request for our scope never leaves this machine.
      [`${SCOPE}/*`]: { access: '$all', publish: '$all' },
      '**': { access: '$all', proxy: 'configured' },
    },
    auth: { htpasswd: { file: path.join(folder, 'htpasswd'), max_users: -1 } },
    web: { enable: false },
    max_body_size: '50mb',
    log: { type: 'stdout', level: 'fatal' },
  };
}

/** A Verdaccio that holds our scope, and passes on other packages from the registry that npm is set up with. */
export class Registry {
  /** Gives npm its own settings and cache, so that it has no other registry's address and no user's token. */
  readonly env: Environment;

  private constructor(
    readonly url: string,
    private readonly folder: string,
    private readonly server: ChildProcess,
  ) {
    checkLoopback(url);
    const [user, global] = ['user.npmrc', 'global.npmrc'].map((name) => path.join(folder, name));
    // npm wants a token before it publishes, though this registry asks for none.
    const settings = [`${url.replace('http:', '')}:_authToken=none`, 'audit=false', 'fund=false'];
    writeFileSync(user, [...settings, 'update-notifier=false'].join('\n'));
    writeFileSync(global, '');
    this.env = {
      npm_config_userconfig: user,
      npm_config_globalconfig: global,
      npm_config_cache: path.join(folder, 'cache'),
      npm_config_registry: url,
      [`npm_config_${SCOPE}:registry`]: url,
      npm_config_noproxy: '127.0.0.1',
    };
  }

  static async start(): Promise<Registry> {
    const uplink = await outputOf('npm', ['config', 'get', 'registry'], { cwd: root });
    const folder = mkdtempSync(path.join(tmpdir(), 'isotensor-registry-'));
    const script = path.join(root, 'tools', 'scripts', 'verdaccio.mjs');
    const server = fork(script, [JSON.stringify(configuration(folder, uplink))], { execArgv: [] });
    const port = await new Promise((resolve, reject) =>
      server.once('message', resolve).once('exit', () => reject(new Error('Verdaccio did not start.'))),
    );
    return new Registry(`http://127.0.0.1:${port}/`, folder, server);
  }

  /** Publishes tarballs of `pack`. */
  async publish(tarballs: readonly string[]): Promise<void> {
    // On the command line, the address also overrules a package's own `publishConfig`.
    const here = [`--registry=${this.url}`, `--${SCOPE}:registry=${this.url}`];
    for (const tarball of tarballs)
      await outputOf('npm', ['publish', tarball, ...here], { cwd: this.folder, env: this.env });
  }

  async stop(): Promise<void> {
    if (this.server.kill()) await once(this.server, 'exit');
    rmSync(this.folder, { recursive: true, force: true });
  }
}
