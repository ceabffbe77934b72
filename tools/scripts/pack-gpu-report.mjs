// Usage: pack-gpu-report.mjs [FOLDER]. Packs the conformance suite and the benchmarks, with Node and all that they
// need, into an archive for a Linux machine that has a GPU and no network. Prints the archive's path.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { bundleStandIn } from './gpus/stand-in.mjs';
import { attempt, install, root } from './workspace.mjs';

const NAME = 'isotensor-gpu-report';
const MAX_BYTES = 50e6;
const PLATFORM = `linux-${process.arch}`;
const LAUNCHER = `#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
exec "$here/node" "$here/report.cjs" "$@"
`;

/** The packages with native code, which cannot be bundled, and the parts of each that run here. */
const NATIVE = {
  koffi: ['.'],
  [`@koromix/koffi-${PLATFORM}`]: ['.'],
  webgpu: ['package.json', 'index.js', 'LICENSE.md', `dist/${PLATFORM}`],
};

const outputOf = (command, ...args) =>
  spawnSync(command, args, { cwd: root, encoding: 'utf8' }).stdout?.trim();

function addNode(folder) {
  if (outputOf('ldd', process.execPath)?.includes('libnode'))
    throw new Error('This Node depends on shared libraries of its own. Pack with a build from nodejs.org.');
  cpSync(process.execPath, path.join(folder, 'node'), { dereference: true });
  // Only smaller for it, so a machine without binutils does without.
  attempt('strip', [path.join(folder, 'node')], { quiet: true });
  const licence = ['../../LICENSE', '../../share/doc/nodejs/LICENSE', '../../share/doc/node/LICENSE']
    .map((place) => path.join(process.execPath, place))
    .find(existsSync);
  if (licence) cpSync(licence, path.join(folder, 'licences', 'node'));
}

async function addProgram(folder) {
  const { buildSync } = await import('esbuild');
  const source = path.join(root, 'tools', 'src', 'gpu-report');
  const { metafile } = buildSync({
    absWorkingDir: root,
    entryPoints: [path.join(source, 'main.ts')],
    outfile: path.join(folder, 'report.cjs'),
    bundle: true,
    external: Object.keys(NATIVE),
    platform: 'node',
    target: 'node20',
    tsconfig: 'tsconfig.json',
    define: { 'import.meta.url': '__filename' },
    metafile: true,
  });
  cpSync(path.join(source, 'pytorch', 'serve.py'), path.join(folder, 'serve.py'));
  cpSync(bundleStandIn(), path.join(folder, 'cuda-stand-in.cjs'));
  writeFileSync(path.join(folder, 'run'), LAUNCHER, { mode: 0o755 });
  const commit = outputOf('git', 'describe', '--always', '--dirty') || 'unknown';
  writeFileSync(path.join(folder, 'version.txt'), `Isotensor at commit ${commit}`);

  const bundled = Object.keys(metafile.inputs).map(
    (file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0],
  );
  for (const home of new Set(bundled.map((each) => path.join(root, each ?? '.')))) {
    const name = home === path.resolve(root) ? 'isotensor' : path.basename(home);
    const licence = readdirSync(home).find((file) => /^licen[cs]e/i.test(file));
    if (licence) cpSync(path.join(home, licence), path.join(folder, 'licences', name));
  }
  for (const [name, parts] of Object.entries(NATIVE))
    for (const part of parts)
      cpSync(path.join(root, 'node_modules', name, part), path.join(folder, 'node_modules', name, part), {
        recursive: true,
      });
}

/** gzip is quick, and everywhere. xz is for a Node that is too large for it. */
function compress(parent, destination) {
  for (const [suffix, program] of Object.entries({ gz: 'gzip -3', xz: 'xz' })) {
    const archive = path.join(destination, `${NAME}.tar.${suffix}`);
    const options = ['--create', '-I', program, '--owner=0', '--group=0', '--file', archive];
    const failure = attempt('tar', [...options, '--directory', parent, NAME], { quiet: true });
    if (!failure && statSync(archive).size < MAX_BYTES) return archive;
    rmSync(archive, { force: true });
    if (failure) throw new Error(failure.output);
  }
  throw new Error(`The archive does not fit in ${MAX_BYTES / 1e6} MB.`);
}

const staging = mkdtempSync(path.join(tmpdir(), `${NAME}-`));
try {
  if (process.platform !== 'linux') throw new Error('The archive holds this Node, so pack it on Linux.');
  install();
  const given = process.argv[2];
  const destination = given
    ? path.resolve(process.env.INIT_CWD ?? '.', given)
    : path.join(root, 'tools', 'dist');
  mkdirSync(destination, { recursive: true });
  await addProgram(path.join(staging, NAME));
  addNode(path.join(staging, NAME));
  const archive = compress(staging, destination);
  console.error(
    `${(statSync(archive).size / 1e6).toFixed(1)} MB. Unpack it with tar -xf, and start ${NAME}/run.`,
  );
  console.log(archive);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(staging, { recursive: true });
}
