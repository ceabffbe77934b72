/** @seconds 220 */
// Releases the working tree to a registry on loopback, and installs from there as users will. The tests build on
// each other, in their order.
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { publishedPackages } from '../../src/release/packages';
import { Project } from '../../src/release/project';
import { Registry } from '../../src/release/registry';
import { Stage } from '../../src/release/stage';
import { root } from '../built';
import { movedApp, ONE_ENGINE, resultOf } from '../drop-in/projects';
import { canRun } from '../software-gpus';

jest.setTimeout(1_800_000);

let registry, stage, first, patch;
const projects = {};

beforeAll(async () => {
  registry = await Registry.start();
  stage = await Stage.create(registry);
});

afterAll(async () => {
  for (const each of [...Object.values(projects), stage]) each?.remove();
  await registry?.stop();
});

async function projectWith(key, ...names) {
  const project = (projects[key] = new Project(registry));
  await project.install(...names.map((name) => `@isotensor/${name}`));
  return project;
}

const oursIn = (project) =>
  Object.entries(project.installed()).filter(([place]) => place.includes('@isotensor/'));
const versionsIn = (project) => oursIn(project).map(([place, { version }]) => `${place} ${version}`);
const named = (version, ...names) => names.map((name) => `@isotensor/${name} ${version}`);
const nextMinor = (version) => version.replace(/\.(\d+)\.\d+$/, (_, minor) => `.${Number(minor) + 1}.0`);
const packumentOf = async (name) => (await fetch(registry.url + name)).json();

const compute = (project, backend) =>
  project.evaluate(`import * as tf from '@isotensor/core';
    import '@isotensor/backend-${backend}';
    await tf.ready();
    console.log(tf.getBackend(), String(await tf.matMul([[1, 2]], [[3], [4]]).data()));`);

/** The version that all of the stage's packages have, and that each of them asks of the others. */
function stagedVersion() {
  const isOpen = ({ name }) => /\/(kernels|graph)$/.test(name);
  const versions = publishedPackages(stage.cwd).flatMap(({ manifest }) => [
    manifest.version,
    ...Object.entries({
      ...manifest.dependencies,
      ...manifest.optionalDependencies,
      ...(!isOpen(manifest) && manifest.peerDependencies),
    })
      .filter(([name]) => name.startsWith('@isotensor/'))
      .map(([, range]) => range),
  ]);
  expect(new Set(versions)).toEqual(new Set([versions[0]]));
  const { packages } = JSON.parse(readFileSync(path.join(stage.cwd, 'package-lock.json'), 'utf8'));
  expect(packages['packages/core'].version).toBe(versions[0]);
  return versions[0];
}

async function release(version) {
  await stage.publish();
  const tags = (await stage.git('tag')).split('\n');
  for (const { manifest } of publishedPackages()) {
    expect((await packumentOf(manifest.name))['dist-tags']).toEqual({ latest: version });
    expect(tags).toContain(`${manifest.name}@${version}`);
  }
}

describe('a release', () => {
  test('refuses a package that names another registry', async () => {
    const file = path.join(stage.cwd, 'packages/core/package.json');
    const manifest = JSON.parse(readFileSync(file, 'utf8'));
    // Our own registry, so that nothing could get out even if the refusal broke.
    const publishConfig = { registry: registry.url };
    writeFileSync(file, JSON.stringify({ ...manifest, publishConfig }));
    await expect(stage.publish()).rejects.toThrow('@isotensor/core names a registry of its own');
    await stage.git('checkout', file);
  });

  test('takes every package to the next minor version, and publishes it', async () => {
    await stage.version('@isotensor/core', 'minor', 'A feature.');
    first = stagedVersion();
    const before = publishedPackages()[0].manifest.version;
    const asksForMajor = await stage
      .git('grep', '-c', ': major$', 'HEAD~', '--', '.changeset')
      .catch(() => '');
    expect(first).toBe(asksForMajor ? `${parseInt(before) + 1}.0.0` : nextMinor(before));
    await release(first);
  });

  describe.each([
    ['cpu', /^(koffi|@koromix\/)/],
    ['cuda', /^(koffi|@koromix\/)/],
    ['webgl', /^$/],
    ['webgpu', /^$/],
  ])('of core with the %s backend alone', (backend, allowed) => {
    test('brings nothing of the others, and no install script of ours', async () => {
      const project = await projectWith(backend, 'core', `backend-${backend}`);
      expect(versionsIn(project)).toEqual(named(first, `backend-${backend}`, 'core', 'kernels'));
      expect(oursIn(project).filter(([, { hasInstallScript }]) => hasInstallScript)).toEqual([]);
      const others = Object.keys(project.installed()).filter((place) => !place.startsWith('@isotensor/'));
      expect(others.filter((place) => !allowed.test(place))).toEqual([]);
    });

    (backend === 'cpu' || canRun(backend) ? test : test.skip)('computes', async () => {
      const project = projects[backend];
      // The user's own step in Node. `gl` would have to be compiled again.
      const peer = { webgl: 'gl', webgpu: 'webgpu' }[backend];
      if (peer) symlinkSync(path.join(root, 'node_modules', peer), project.path('node_modules', peer));
      expect(await compute(project, backend)).toBe(`${backend} 11`);
    });
  });

  test('of the command runs a model, and tells the released version', async () => {
    const project = await projectWith('cli', 'cli');
    expect(versionsIn(project)).toEqual(
      named(first, 'backend-cpu', 'cli', 'core', 'graph', 'kernels', 'models'),
    );
    await expectWorkingCommand(project, first);
  });

  test('of the drop-ins moves an app by the lines of the manual, onto one engine', async () => {
    const project = (projects.moved = movedApp(registry, 'overrides', {}));
    await project.install();
    expect(await resultOf(project, 'copies.mjs')).toEqual(ONE_ENGINE);
  });

  test('of the conformance suite judges an outside backend', async () => {
    const project = await projectWith('outside', 'core', 'kernels', 'conformance');
    cpSync(path.join(root, 'tools/examples/js-backend'), project.path('backend'), { recursive: true });
    const command = project.path('node_modules/.bin/isotensor-conformance');
    const args = ['backend/index.mjs', '--only', 'exp/', '--only', 'matMul/', '--runs', '2', '--json'];
    const { backend, cases } = JSON.parse(await project.run(command, ...args));
    expect(backend).toBe('js');
    expect(new Set(cases.map(({ status }) => status))).toEqual(new Set(['passed']));
  });
});

async function expectWorkingCommand(project, version) {
  const command = project.path('node_modules/.bin/isotensor');
  expect(await project.run(command, '--version')).toBe(version);
  const x = {
    name: 'x',
    op: 'Placeholder',
    attr: { dtype: { type: 'DT_FLOAT' }, shape: { shape: { dim: [{ size: 2 }] } } },
  };
  const modelTopology = { node: [x, { name: 'y', op: 'Square', input: ['x'] }] };
  project.write({ 'model.json': JSON.stringify({ modelTopology, weightsManifest: [] }), 'x.json': '[3, 4]' });
  await project.run(command, 'run', 'model.json', '--input', 'x=x.json', '--output-dir', 'out');
  const values = new Uint8Array(readFileSync(project.path('out/y.npy')).subarray(-8));
  expect([...new Float32Array(values.buffer)]).toEqual([9, 16]);
}

describe('a patch', () => {
  test('of one package is a patch of all, with a line in its changelog', async () => {
    await stage.version('@isotensor/backend-cpu', 'patch', 'A mended fault.');
    patch = stagedVersion();
    expect(patch).toBe(first.replace(/0$/, '1'));
    const changelog = readFileSync(path.join(stage.cwd, 'packages/backend-cpu/CHANGELOG.md'), 'utf8');
    expect(changelog.split(`## ${first}`)[0]).toContain('A mended fault.');
    await release(patch);
  });

  test('is reached by npm update', async () => {
    await projects.cli.run('npm', 'update', '--ignore-scripts', '--prefer-online');
    expect(new Set(oursIn(projects.cli).map(([, { version }]) => version))).toEqual(new Set([patch]));
    await expectWorkingCommand(projects.cli, patch);
  });

  test('is reached by installing the latest of each package', async () => {
    await projects.cpu.install('--prefer-online', '@isotensor/core@latest', '@isotensor/backend-cpu@latest');
    expect(versionsIn(projects.cpu)).toEqual(named(patch, 'backend-cpu', 'core', 'kernels'));
    expect(await compute(projects.cpu, 'cpu')).toBe('cpu 11');
  });

  test('is reached so by a project that has all of the packages', async () => {
    const names = publishedPackages().map(({ manifest }) => manifest.name);
    const direct = names.filter((name) => !/kernels|graph|tfjs-core/.test(name));
    const project = (projects.all = new Project(registry));
    for (const version of [first, patch])
      await project.install(
        '--package-lock-only',
        '--prefer-online',
        ...direct.map((name) => `${name}@${version}`),
      );
    expect(versionsIn(project)).toEqual(names.sort().map((name) => `${name} ${patch}`));
  });
});

describe('a mix of versions', () => {
  test('is refused by npm', async () => {
    const project = (projects.mixed = new Project(registry));
    const mix = [`@isotensor/core@${patch}`, `@isotensor/backend-cpu@${first}`];
    await expect(project.install(...mix)).rejects.toThrow('ERESOLVE');
  });

  test('is refused by the backend, where npm was overruled', async () => {
    await projects.cpu.install('--legacy-peer-deps', `@isotensor/backend-cpu@${first}`);
    await expect(compute(projects.cpu, 'cpu')).rejects.toThrow(
      `@isotensor/backend-cpu ${first} does not fit @isotensor/core ${patch}: they must have the same version. Run: npm install @isotensor/backend-cpu@${patch}`,
    );
  });

  test('that makes two copies of core is reported, and explains what then goes wrong', async () => {
    const project = await projectWith('twice', `core@${first}`, `kernels@${first}`, `cli@${patch}`);
    project.write({
      'app.cjs': `const tf = require('@isotensor/core');
        const inner = require('node:module').createRequire(require.resolve('@isotensor/cli'));
        inner('@isotensor/backend-cpu');
        for (const x of [1, inner('@isotensor/core').scalar(1)])
          try { tf.abs(x); } catch ({ message }) { console.log(message); }`,
    });
    const { stdout, stderr } = await project.attempt(process.execPath, 'app.cjs');
    expect(stderr).toMatch(
      new RegExp(`^Two copies of @isotensor/core .* ${first} at /.* and ${patch} at /.*\n$`),
    );
    expect(stdout.trim().split('\n')).toEqual([
      expect.stringMatching(/No backend is registered.* went to another copy of @isotensor\/core.*npm ls/),
      expect.stringMatching(/^abs: .* a tensor of another copy of @isotensor\/core.*npm ls/),
    ]);
  });
});

if (process.env.FULL_SIZE) {
  test('a later minor is a minor too', async () => {
    await stage.version('@isotensor/core', 'minor', 'Another feature.');
    expect(stagedVersion()).toBe(nextMinor(patch));
  });
}

test('an install from git gives the command, and installs none of the tools to get there', async () => {
  const project = (projects.git = new Project());
  project.env = { ...project.env, npm_config_logs_dir: project.path('logs') };
  await project.run('npm', 'install', '--no-audit', '--no-fund', `git+file://${stage.cwd}`);
  await expectWorkingCommand(project, stagedVersion());

  const logs = readdirSync(project.path('logs')).map((name) =>
    readFileSync(project.path('logs', name), 'utf8'),
  );
  const added = logs.join('').match(/(?<=silly ADD node_modules\/)\S+/g);
  expect(added).toContain('esbuild');
  expect(added.filter((name) => /^(gl|webgpu|nx|jest|onnxruntime-.*|@tensorflow\/.*)$/.test(name))).toEqual(
    [],
  );
});
